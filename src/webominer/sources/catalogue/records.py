"""The rows under the headings, as records that hold a cell for each field."""

from collections.abc import Iterable, Iterator

from webominer.errors import WebominerError
from webominer.formats.rows import Row, as_text
from webominer.sources.catalogue.cells import tidy
from webominer.sources.catalogue.layout import Layout, Record
from webominer.sources.catalogue.vocabulary import meaning

_OF_TODAY = ("availability", "stock", "sale_price", "old_price")
_OF_THE_PRODUCT = "line title sku gtin mpn brand condition currency date valid_from clock".split()


def records(layout: Layout, rows: Iterable[Row]) -> Iterator[Record]:
    places, width, has = list(layout.places.items()), len(layout.headings), frozenset(layout.places)
    first = next(filter(None, layout.headings), "")
    for row in rows:
        cells, size = row.cells, len(row.cells)
        record: Record = {name: cell for name, at in places if at < size and (cell := tidy(cells[at])) is not None}
        if not record or _is_aside(row, record, layout) or (first in cells and row.texts() == layout.headings):
            continue
        if size > width:
            raise WebominerError(
                f"line {row.number} has {size} cells under {width} headings; "
                "put quotation marks around a cell that holds the separator"
            )
        for at in layout.more_title:
            if at < size and (more := tidy(cells[at])) is not None:
                title = as_text(record.get("title", ""))
                record["title"] = title if title.endswith(f" {as_text(more)}") else f"{title} {as_text(more)}".strip()
        record["line"], record["has"] = row.number, has
        for name in ("price", "cost"):
            if sign := row.signs.get(layout.places.get(name, -1)):
                record[f"{name}_sign"] = sign
        if "price" in record or not layout.price_columns:
            yield record
        yield from _spread(layout, row, record)


def _is_aside(row: Row, record: Record, layout: Layout) -> bool:
    """A comment, a total, or a note or section title in a single cell."""
    first = next(cell for cell in row.cells if cell != "")
    if isinstance(first, str):
        is_named = "title" in record and ("sku" in record or record["title"] != first)
        if first.startswith("# ") or (not is_named and meaning(first) == "total"):
            return True
    is_alone = len(row.cells) - row.cells.count("") == 1
    is_product = "title" in record and not layout.price_columns and not layout.places.keys() & {"sku", "gtin"}
    return is_alone and len(layout.places) > 1 and not (is_product and len(layout.places) == 2)


def _spread(layout: Layout, row: Row, record: Record) -> Iterator[Record]:
    """A record for each rival's or day's price in the row."""
    for position, (shop, day) in layout.price_columns.items():
        places = {"price": position, **layout.beside.get(position, {})}
        own = {name: cell for name, at in places.items() if at < len(row.cells) and (cell := tidy(row.cells[at]))}
        if not own.keys() & {"price", "availability"}:
            continue
        if shop:
            shared = {name: record[name] for name in _OF_THE_PRODUCT if name in record} | {"shop": shop, "has": ()}
        else:
            shared = {name: cell for name, cell in record.items() if name not in _OF_TODAY} | {"date": day}
        sign = row.signs.get(position) or layout.heading(position).currency
        yield shared | own | {"price_sign": sign, "column": position}
