"""What tables add: a heading over each column, and records that run down a column instead of along a row."""

from webominer.miner.blocks.layout import Layout
from webominer.page.objects import Separator

_MOST_ROWS_OF_A_RECORD = 4
_MOST_COLUMNS = 30


def column_of(element: Separator, row: Separator) -> int:
    while element.depth > row.depth + 1:
        element = element.parent
    return row.children.index(element) if element.parent is row and len(row.children) <= _MOST_COLUMNS else 0


def column_heading(layout: Layout, element: Separator) -> str:
    """The text over the element's cell, in a first row that has no amounts."""
    row = row_around(element)
    if row is None or len(row.children) < 2:
        return ""
    first = next((each for each in row.parent.parent.children if each.tag not in ("caption", "colgroup")), row)
    heading = next((each for each in first.children[:3] if len(each.children) == len(row.children)), None)
    if heading is None or layout.amount_count(heading.start, heading.end):
        return ""
    cell = heading.children[column_of(element, row)]
    is_plain = cell.end - cell.start <= 4 and not layout.image_count(cell.start, cell.end)
    return layout.content.text(cell)[:70] if is_plain else ""


def gather_columns(layout: Layout) -> bool:
    """Where a row of pictures, a row of names and a row of prices make a grid, move each column into its top cell.

    A block is a slice, so a record's objects must be adjacent. True when the document has changed.
    """
    rows = dict.fromkeys(row for amount in layout.amounts if (row := row_around(layout.objects[amount.start].parent)))
    places = {row: at for body in {row.parent for row in rows} for at, row in enumerate(body.children)}
    has_changed = False
    for row in rows:
        cells = _filled(row)
        if len(cells) < 2 or not all(layout.amount_count(cell.start, cell.end) for cell in cells):
            continue
        above = row.parent.children[max(0, places[row] - _MOST_ROWS_OF_A_RECORD) : places[row]]
        parts = _parts_above(layout, above, len(cells))
        pictured = (at for x in cells if layout.image_count(x.start, x.end) for at in range(x.start, x.end))
        if parts and not any(layout.is_name[at] and layout.objects[at].parent.link for at in pictured):
            for top, *others in zip(*parts, cells, strict=True):
                for cell in others:
                    cell.element.tag = "div"
                    top.element.append(cell.element)
            has_changed = True
    return has_changed


def _parts_above(layout: Layout, above: list[Separator], columns: int) -> list[list[Separator]]:
    """The rows' cells, from a row of pictures down; none when the rows are anything else."""
    parts: list[list[Separator]] = []
    for row in reversed(above):
        cells = _filled(row)
        if len(cells) != columns or layout.amount_count(row.start, row.end):
            break
        parts.insert(0, cells)
        if all(layout.image_count(cell.start, cell.end) for cell in cells):
            return parts
    return []


def _filled(row: Separator) -> list[Separator]:
    return [cell for cell in row.children if cell.end > cell.start]


def row_around(element: Separator) -> Separator | None:
    for _ in range(6):
        if element.tag == "tr":
            return element
        element = element.parent
    return None
