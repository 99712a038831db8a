"""A product page's table of specifications."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from webominer.miner.detail.subject import AROUND, Subject
from webominer.miner.fields.captions import MARKS
from webominer.page.objects import Separator

_NAME_THEN_VALUE = re.compile(r"([^:：]{2,40})[:：] ?(.+)")
_SPECIFICATION_CLASS = re.compile(r"spec(?!ial)|attribut|characteri|propert|param|feature|data-?sheet|detail", re.I)
_MOST_ROWS = 300
_LARGEST_ROW = 15


def read_specifications(subject: Subject) -> dict[str, str]:
    """Names and their values, from tables, definition lists and lists whose class says what they are."""
    facts: dict[str, str] = {}
    for holder in _holders(subject):
        pairs = list(islice(_pairs(subject, holder), _MOST_ROWS))
        if len(pairs) >= 2 and (holder.tag in ("tbody", "dl") or len(pairs) >= 0.75 * len(holder.children)):
            for name, value in pairs:
                facts.setdefault(name, value)
        if len(facts) >= _MOST_ROWS:
            subject.content.limit_reached(f"{_MOST_ROWS} or more rows of specifications", loses_products=False)
            break
    return facts


def _holders(subject: Subject) -> Iterator[Separator]:
    around = AROUND & ~subject.heading.element.flags
    captioned = {at + 1 for at in subject.said.get("specifications", ())}
    for element in subject.content.separators[subject.objects[subject.window.start].parent.index :]:
        if len(element.children) < 2 or element.start == element.end or element.flags & around:
            continue
        is_named = (
            element.tag in ("tbody", "dl")
            or not captioned.isdisjoint((element.start, element.start + 1))
            or _SPECIFICATION_CLASS.search(element.classes + element.parent.classes)
        )
        if is_named and subject.is_own(element.start):
            yield element


def _pairs(subject: Subject, holder: Separator) -> Iterator[tuple[str, str]]:
    text = subject.content.text
    for cells in _rows(subject, holder):
        first, last = cells[0], cells[-1]
        if last.end - first.start > _LARGEST_ROW or first.start == first.end or first.tag == last.tag == "th":
            continue
        if len(cells) == 2 and first.end - first.start <= 2 and not subject.objects[first.start].parent.link:
            name, value = text(first), text(last)
        elif first.tag != "tr" and (found := _NAME_THEN_VALUE.fullmatch(text(first))):
            name, value = found.groups()
        else:
            continue
        name, value = name.strip(MARKS), value.strip(MARKS)
        if 1 < len(name) <= 60 and 0 < len(value) <= 500 and not name[0].isdigit():
            yield name, value


def _rows(subject: Subject, holder: Separator) -> Iterator[list[Separator]]:
    """A name and a value, or one element that holds both."""
    if terms := [[name, value] for name, value in pairwise(holder.children) if (name.tag, value.tag) == ("dt", "dd")]:
        yield from terms
        return
    for row in holder.children:
        cells = row.children
        if len(cells) == 4 and row.tag == "tr" and subject.content.text(cells[2]).endswith(":"):
            yield from (cells[:2], cells[2:])
        else:
            yield cells if len(cells) == 2 else [row]
