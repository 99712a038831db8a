"""Groups of sibling blocks that look alike, in which records of any type may stand."""

from collections.abc import Iterator

from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator

Record = tuple[Separator, ...]
"""One element, or a `<dt>` with its `<dd>`s."""

_LARGEST_RECORD = 300
_NOT_RECORDS = flag.OPTION | flag.NOSCRIPT | flag.HEADER | flag.FOOT | flag.NAVIGATION


def find_groups(content: Content) -> Iterator[list[Record]]:
    """Records with the same tags from the root down and the same first class, also under different headings."""
    groups: dict[tuple[int, str], list[Record]] = {}
    for box in content.separators:
        if box.flags & _NOT_RECORDS:
            continue
        for record in _records(box):
            if 0 < record[-1].end - record[0].start <= _LARGEST_RECORD:
                groups.setdefault((record[0].path, _first_class(record[0])), []).append(record)
    return (sorted(group, key=lambda record: record[0].start) for group in groups.values())


def _records(box: Separator) -> list[Record]:
    records: list[Record] = []
    for child in box.children:
        if child.tag == "dd" and records:
            records[-1] += (child,)
        else:
            records.append((child,))
    return records


def _first_class(separator: Separator) -> str:
    """Stripes and numbers differ from one record to the next."""
    stable = (name for name in separator.classes.split() if name not in ("odd", "even", "first", "last", "alt"))
    return next(stable, "").rstrip("0123456789")
