"""Header, body and foot: by landmarks, else by the page's names for them, else by series of five sibling links."""

import re
from collections.abc import Sequence

from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator

SERIES = 5
_HEADER_NAME = re.compile(
    r"(?:^|\s)(?:site|page|main|global)?[-_]?(?:header|masthead)(?:[-_]?(?:wrap|cont)\w*)?(?:$|\s)", re.I
)
_FOOT_NAME = re.compile(r"(?:^|\s)(?:site|page|main|global)?[-_]?footer(?:[-_]?(?:wrap|cont)\w*)?(?:$|\s)", re.I)
_SHALLOW = 6


class Zones:
    """The body is `objects[start:end]`. It always holds the page's products."""

    def __init__(self, content: Content, product_spans: Sequence[tuple[int, int]] = ()) -> None:
        size = len(content.objects)
        boxes = [box for box in content.separators if box.start < box.end]
        main = next(((box.start, box.end) for box in boxes if box.flags & flag.MAIN), None)
        first = min((start for start, _ in product_spans), default=size)
        last = max((end for _, end in product_spans), default=0)
        # A landmark may be long. A series counts, as in the paper, only in its own half of the page.
        above = [box for box in boxes if box.end <= first and box.end < size and box.start <= size * 0.5]
        below = [box for box in boxes if box.start >= last and box.start > 0 and box.end >= size * 0.5]
        header = _landmark(above, flag.HEADER, _HEADER_NAME)
        foot = _landmark(below[::-1], flag.FOOT, _FOOT_NAME)
        if header is None and main is None:
            header = next((box for box in above if box.end <= size * 0.5 and _is_series(box)), None)
        if foot is None and main is None:
            foot = next((box for box in below[::-1] if box.start >= size * 0.5 and _is_series(box)), None)
        self.start = header.end if header else min(main[0], first) if main else 0
        self.end = max(self.start, foot.start if foot else max(main[1], last) if main else size)

    def of(self, index: int) -> str:
        return "header" if index < self.start else "foot" if index >= self.end else "body"


def _landmark(boxes: list[Separator], landmark: int, name: re.Pattern[str]) -> Separator | None:
    free = flag.MAIN | flag.DIALOG | flag.HIDDEN | flag.ASIDE
    marked = (box for box in boxes if box.flags & (landmark | free) == landmark and not box.parent.flags & landmark)
    named = (
        box
        for box in boxes
        if 1 < box.depth <= _SHALLOW and not box.flags & free and name.search(f"{box.classes} {box.element.attr('id')}")
    )
    return next(marked, None) or next(named, None)


def _is_series(box: Separator) -> bool:
    """Links side by side, bare or each in a wrapper such as `<li>`."""
    if len(box.children) < SERIES:
        return False
    items = (child.children[0] if len(child.children) == 1 and not child.link else child for child in box.children)
    return sum(item.link is item or item.tag == "area" for item in items) >= SERIES
