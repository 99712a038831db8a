"""Header, body and foot: by landmarks, else by the page's names for them, else by series of five sibling links."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter

from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator
from webominer.page.tree import Spans

SERIES = 5
_HEADER_NAME = re.compile(
    r"(?:^|\s)(?:site|page|main|global)?[-_]?(?:header|masthead)(?:[-_]?(?:wrap|cont)\w*)?(?:$|\s)", re.I
)
_FOOT_NAME = re.compile(r"(?:^|\s)(?:site|page|main|global)?[-_]?footer(?:[-_]?(?:wrap|cont)\w*)?(?:$|\s)", re.I)
_START = attrgetter("start")
_SHALLOW = 6


class Zones:
    """The body is `objects[start:end]`. It always holds the page's products."""

    def __init__(self, content: Content, product_spans: Spans = ()) -> None:
        size, boxes = len(content.objects), content.separators
        main = next(
            ((box.start, box.end) for box in content.notable if box.flags & flag.MAIN and box.start < box.end), None
        )
        first = min((start for start, _ in product_spans), default=size)
        last = max((end for _, end in product_spans), default=0)
        # A landmark may be long. A series counts, as in the paper, only in its own half of the page.
        top, bottom = min(first, size - 1), max(last, 1)
        above = [box for box in boxes[: bisect_right(boxes, size / 2, key=_START)] if box.start < box.end <= top]
        after = boxes[bisect_left(boxes, bottom, key=_START) :]
        below = [box for box in reversed(after) if box.start < box.end >= size / 2]
        header = _landmark(above, flag.HEADER, _HEADER_NAME)
        foot = _landmark(below, flag.FOOT, _FOOT_NAME)
        if header is None and main is None:
            header = next((box for box in above if box.end <= size / 2 and _is_series(box)), None)
        if foot is None and main is None:
            foot = next((box for box in below if box.start >= size / 2 and _is_series(box)), None)
        self.start = header.end if header else min(main[0], first) if main else 0
        self.end = max(self.start, foot.start if foot else max(main[1], last) if main else size)

    def of(self, index: int) -> str:
        return "header" if index < self.start else "foot" if index >= self.end else "body"


def _landmark(boxes: list[Separator], landmark: int, name: re.Pattern[str]) -> Separator | None:
    free = flag.MAIN | flag.DIALOG | flag.HIDDEN | flag.ASIDE
    marked = (box for box in boxes if box.flags & (landmark | free) == landmark and not box.parent.flags & landmark)
    shallow = (box for box in boxes if 1 < box.depth <= _SHALLOW and not box.flags & free)
    named = (box for box in shallow if name.search(f"{box.classes} {box.element.attr('id')}"))
    return next(marked, None) or next(named, None)


def _is_series(box: Separator) -> bool:
    """Links side by side, bare or each in a wrapper such as `<li>`."""
    items = (child.children[0] if len(child.children) == 1 and not child.link else child for child in box.children)
    return len(box.children) >= SERIES and sum(item.link is item or item.tag == "area" for item in items) >= SERIES
