"""A product page's table of specifications."""

from webominer.miner.detail.subject import Subject
from webominer.miner.fields.captions import MARKS
from webominer.miner.regions.structures import data_rows

_MOST_ROWS = 300


def read_specifications(subject: Subject) -> dict[str, str]:
    """Names and their values, from the tables, definition lists and rows of two cells that are the product's own."""
    facts: dict[str, str] = {}
    captioned = {at + step for at in subject.said.get("specifications", ()) for step in (0, 1)}
    boxes = subject.content.separators[subject.objects[subject.window.start].parent.index :]
    for _, rows in data_rows(subject.content, boxes, lambda box: subject.is_own(box.start), captioned):
        pairs = [[cell.text.strip(MARKS) for cell in row] for row in rows if len(row) == 2 and not row[1].is_head]
        for name, value in pairs if len(pairs) > 1 else ():
            if len(facts) == _MOST_ROWS:
                subject.content.limit_reached(f"more than {_MOST_ROWS} rows of specifications", loses_products=False)
                return facts
            if 1 < len(name) <= 60 and 0 < len(value) <= 500 and not name[0].isdigit():
                facts.setdefault(name, value)
    return facts
