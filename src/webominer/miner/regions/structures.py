"""Tables of data and specification lists, whether written as `<table>`, `<dl>` or rows of two cells."""

import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from webominer.miner.regions.survey import Step, Survey
from webominer.miner.regions.tuples import Structure
from webominer.page import objects as flag
from webominer.page.content import Content, join_texts
from webominer.page.objects import FormObject, Separator, StructureObject, TextObject
from webominer.page.tree import shown_text, texts_in, upwards

_SPECIFICATION = re.compile(r"spec(?!ial)|attribut|propert|c[h]?ara[ck]teris|techni|data-?sheet|param|detail", re.I)
_NAME_AND_VALUE = re.compile(r"([^:：]{2,40}?) ?(?:: |：)(.+)")
_LONGEST_NAME = 80
_LONGEST_VALUE = 600
_AROUND = flag.HEADER | flag.FOOT | flag.NAVIGATION


class Cell(NamedTuple):
    start: int
    text: str
    is_head: bool = False


def find_structures(survey: Survey) -> Iterator[Structure]:
    for box, rows in data_rows(survey.content, survey.content.separators, survey.is_free):
        if found := _accept(survey, box, rows):
            survey.claimed.add(box.start, box.end)
            yield found


def data_rows(
    content: Content, boxes: list[Separator], is_free: Callable[[Separator], bool], captioned: Container[int] = ()
) -> Iterator[tuple[Separator, list[list[Cell]]]]:
    """The boxes that hold rows of data. `captioned` are the places that a heading calls specifications."""
    every = content.separators
    # Most elements are ruled out here: they hold fewer than two texts, have one child, or are a menu's.
    for box in [each for each in boxes if each.end - each.start > 1 and each.index_end - each.index > 2]:
        if type(box) is StructureObject:
            read = _table_rows if box.tag == "table" else _definition_rows
            rows = read(content, box) if is_free(box) and _holds_data(content, box) else []
        elif not (box.flags & _AROUND or box.link or every[box.index + 1].index_end == box.index_end) and is_free(box):
            rows = _paired_rows(content, box, box.start in captioned)
            rows = rows if rows and _holds_data(content, box) else []
        else:
            continue
        if rows:
            yield box, _tidied([row for row in rows if len(row) > 1 and any(cell.text for cell in row)])


def _holds_data(content: Content, box: Separator) -> bool:
    """A table that lays out a menu, a form or other tables holds none."""
    leaves = content.objects[box.start : box.end]
    texts = [leaf for leaf in leaves if type(leaf) is TextObject]
    if len(texts) < 2 or sum(text.parent.link is not None for text in texts) * 2 > len(texts):
        return False
    fields = sum(type(leaf) is FormObject and leaf.parent.tag != "button" for leaf in leaves)
    return fields * 8 <= len(texts) and box.element.select_one("table table" if box.tag == "table" else "table") is None


def _parts(box: Separator, *tags: str) -> list[Separator]:
    """The children with these tags, also where a wrapper such as `<tbody>` stands between."""
    return [
        each for part in box.children for each in ([part] if part.tag in tags else part.children) if each.tag in tags
    ]


def _table_rows(content: Content, table: Separator) -> list[list[Cell]]:
    rows = ([cell for cell in row.children if cell.tag in ("td", "th")] for row in _parts(table, "tr"))
    return [
        [
            Cell(cell.start, shown_text(content, cell), cell.tag == "th" or cell.parent.parent.tag == "thead")
            for cell in row
        ]
        for row in rows
    ]


def _definition_rows(content: Content, definitions: Separator) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for cell in _parts(definitions, "dt", "dd"):
        if cell.tag == "dt":
            rows.append([Cell(cell.start, shown_text(content, cell))])
        elif rows:
            earlier = [rows[-1].pop().text] if len(rows[-1]) > 1 else []
            rows[-1].append(Cell(cell.start, ", ".join([*earlier, shown_text(content, cell)])))
    return rows


def _paired_rows(content: Content, box: Separator, is_named: bool) -> list[list[Cell]]:
    """Rows that read "Name: value" or, where the page calls them specifications, that have two parts."""
    children = box.children
    first, last = children[0], children[-1]
    are_alike = last.path in (first.path, children[1].path)
    if box.end - box.start > 6 * len(children) or not are_alike or last.link or last.start == last.end:
        return []
    is_named = is_named or any(_names_specification(outer.classes) for outer in upwards(last, 3))
    rows, misses = [], 0
    for row in children:
        if cells := _two_cells(content, row, is_named):
            rows.append(cells)
        elif row.start < row.end and (misses := misses + 1) > 1 + len(rows) // 3:
            return []
    return rows if len(rows) > 2 or (is_named and not misses) else []


def _two_cells(content: Content, row: Separator, is_named: bool) -> list[Cell] | None:
    texts = texts_in(content, row.start, row.end)
    if not texts or texts[0][1].parent.link:
        return None
    index, name = texts[0]
    if (":" in name.text or "：" in name.text or (len(texts) > 1 and texts[1][1].text[0] in ":：")) and (
        found := _NAME_AND_VALUE.fullmatch(shown_text(content, row))
    ):
        return [Cell(index, found[1]), Cell(texts[-1][0], found[2].strip())]
    if is_named and 1 < len(texts) <= 4 and not name.flags & flag.BUTTON:
        return [Cell(index, name.text), Cell(texts[1][0], join_texts([text for _, text in texts[1:]]))]
    return None


@lru_cache(maxsize=5_000)
def _names_specification(classes: str) -> bool:
    return _SPECIFICATION.search(classes) is not None


def _accept(survey: Survey, box: Separator, rows: list[list[Cell]]) -> Structure | None:
    columns = rows.pop(0) if rows and all(cell.is_head or not cell.text for cell in rows[0]) else []
    named = (row for row in rows if len(row[0].text) <= _LONGEST_NAME and any(map(str.isalnum, row[0].text)))
    fit = [row for row in named if 0 < max(len(cell.text) for cell in row[1:]) <= _LONGEST_VALUE]
    if len({row[0].text for row in fit}) < max(survey.minimums["structure"], len(rows) / 2):
        return None
    steps = [*_caption(survey.content, box), *((cell.start, "column", cell.text) for cell in columns)]
    steps += [(cell.start, "value" if at else "name", cell.text) for row in fit for at, cell in enumerate(row)]
    found = Structure(rows=[], zone=survey.zones.of(box.start))
    for _, role, text in survey.accept("structure", steps, box.start, box.end):
        if role == "name":
            found.rows.append([text.rstrip(":： ")])
        elif role == "value" and found.rows:
            found.rows[-1].append(text.lstrip(":： "))
        elif role == "column":
            found.columns.append(text)
        elif role == "caption":
            found.caption = text
    return found if found.rows else None


def _tidied(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Spacer columns go, and a row that holds two pairs of name and value becomes two."""
    filled = {at for row in rows for at, cell in enumerate(row) if cell.text.strip(":： ")}
    tidy = []
    for row in ([cell for at, cell in enumerate(row) if at in filled] for row in rows):
        is_paired = len(row) == 4 and all(
            name.text.endswith((":", "：")) or (name.is_head and not value.is_head)
            for name, value in (row[:2], row[2:])
        )
        tidy += [row[:2], row[2:]] if is_paired else [row]
    return [row for row in tidy if len(row) > 1]


def _caption(content: Content, box: Separator) -> list[Step]:
    if box.children and box.children[0].tag == "caption":
        return [(box.start, "caption", shown_text(content, box.children[0]))]
    before = content.objects[box.start - 1] if box.start else None
    return (
        [(box.start - 1, "caption", before.text)] if type(before) is TextObject and before.flags & flag.HEADING else []
    )
