"""One table, from its headings to its entries."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice

from webominer import addresses, limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.rows import Row, Table, as_text
from webominer.sources.catalogue import shop_systems
from webominer.sources.catalogue.amounts import written
from webominer.sources.catalogue.entries import Entry, EntryReader
from webominer.sources.catalogue.layout import NAMES, Record, apply_choices, choose_columns, find_headings, listed
from webominer.sources.catalogue.options import Options
from webominer.sources.catalogue.price_column import choose_price, find_net_amounts
from webominer.sources.catalogue.records import records
from webominer.sources.catalogue.report import ColumnReport, SheetReport
from webominer.sources.catalogue.wide_tables import find_price_columns

_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 100_000
_WEAK_FIELDS = (("valid_from", "date"), ("seller", "shop"), ("source", "shop"))


class NoCatalogueError(WebominerError):
    """A table that does not list products."""


class Sheet:
    def __init__(self, table: Table, options: Options, is_for_matching: bool) -> None:
        self.name, self.is_hidden, self._rows = table.name, table.is_hidden, table.rows
        self.layout = find_headings(_top(table.rows), options, is_for_matching)

    @property
    def has_prices(self) -> bool:
        return "price" in self.layout.places or bool(self.layout.price_columns)

    def choose_columns(self, format: str | None) -> None:
        layout, is_for_matching = self.layout, self.layout.is_for_matching
        if not layout.headings:
            raise NoCatalogueError("it is empty")
        if format:
            layout.format = format
        else:
            shop_systems.recognise(layout)
        apply_choices(layout)
        if is_for_matching and layout.format == "table" and (position := layout.position("id")) is not None:
            layout.places["sku"] = position
        if layout.format != shop_systems.OWN:
            choose_columns(layout)
            if layout.format == "table" and not is_for_matching:
                find_price_columns(layout)
            elif "rival" not in layout.chosen:
                for name in {"shop", "date", "valid_from"} - layout.chosen:
                    layout.places.pop(name, None)
            if not any(day for _, day in layout.price_columns.values()):
                try:
                    choose_price(layout)
                except WebominerError:
                    if not is_for_matching:
                        raise
            find_net_amounts(layout)
        if layout.places.keys().isdisjoint(NAMES):
            raise NoCatalogueError(
                "no line names a title column; put headings such as id, title, gtin and price above the rows, "
                f"or choose among {listed(layout.headings)} with --column title=HEADING"
            )
        if not self.has_prices and not is_for_matching and "price" not in layout.chosen:
            self._check_needs_no_price()

    def _check_needs_no_price(self) -> None:
        """A list of costs or of products is a catalogue too. One whose price was not found is not."""
        layout = self.layout
        amounts = [at for at in layout.unused() if any(written(cell).values for cell in layout.cells(at)[:20])]
        is_of_products = layout.places.keys() & {"gtin", "brand", "mpn", "cost", "min_advertised_price"}
        if amounts or not (is_of_products or ({"sku", "title"} <= layout.places.keys() and not layout.unused())):
            choices = listed([layout.headings[at] for at in amounts] or layout.headings)
            raise NoCatalogueError(
                f"no column is headed as a selling price; choose among {choices} with --column price=HEADING"
            )
        layout.note("no column is headed price")

    def entries(self, at: datetime, room: int, left_out: Counter[str]) -> list[Entry]:
        """The rows that are no offers are counted in `left_out`, by their reason."""
        layout = self.layout
        found = list(islice(records(layout, chain(layout.sample, self._rows)), room + 1))
        if len(found) > room:
            raise LimitError(f"it has more than the limit of {limits.CATALOGUE_ROWS:,} rows; split it")
        found = shop_systems.rewritten(layout.format, found)
        self._find_hidden_dimensions(found)
        has_cells = any(record.keys() & {"price", "sale_price", "regular_price", "cost"} for record in found)
        entries = list(EntryReader(layout, found, at).entries(left_out))
        needs_cells = not layout.is_for_matching and layout.format == "table" and "price" in layout.places
        if entries and needs_cells and not has_cells:
            heading = layout.headings[layout.places["price"]]
            if self.name:  # only a workbook can hide its prices
                raise WebominerError(f"the column {heading!r} is empty; if it holds formulas, open and save the file")
            layout.notes.insert(0, f"the column {heading!r} is empty, so the products have no prices")
        return entries

    def _find_hidden_dimensions(self, found: list[Record]) -> None:
        """If products repeat, "Seller" is the shop and "Valid from" the date. Otherwise they only describe a row."""
        places = self.layout.places
        if self.layout.format == shop_systems.OWN:
            self._shops_from_addresses(found)
        if self.layout.format != "table":
            return
        is_vendor = "brand" in places and self.layout.headings[places["brand"]].lower() == "vendor"
        for weak, name in (*_WEAK_FIELDS, *[("brand", "shop")] * is_vendor):
            if weak in places and name not in places and name not in self.layout.chosen and _varies(found, weak):
                places[name] = places.pop(weak)
                for record in found:
                    if weak in record:
                        record[name] = record.pop(weak)
                    record["has"] = record["has"] and places.keys()
        places.pop("valid_from", None)
        places.pop("source", None)
        if "date" in places or _varies(found, "url"):
            self._shops_from_addresses(found)

    def _shops_from_addresses(self, found: list[Record]) -> None:
        if "shop" in self.layout.places or "shop" in self.layout.chosen or self.layout.price_columns:
            return
        hosts = [addresses.shop_name(as_text(record.get("url", ""))) for record in found]
        if all(hosts) and len(set(hosts)) > 1:
            for record, host in zip(found, hosts, strict=True):
                record["shop"] = host

    def report(self, ignored: str | None = None) -> SheetReport:
        used = {} if ignored else self.layout.used()
        columns = [
            ColumnReport(heading, used.get(at), _examples(self.layout.sample, at))
            for at, heading in enumerate(self.layout.headings)
            if heading
        ]
        return SheetReport(self.name, columns, ignored)


def _top(rows: Iterator[Row]) -> list[Row]:
    top, size = [], 0
    for row in islice(rows, _SAMPLE_ROWS):
        if len(row.cells) > limits.CATALOGUE_COLUMNS:
            raise LimitError(f"line {row.number} has more than the limit of {limits.CATALOGUE_COLUMNS:,} columns")
        top.append(row)
        if (size := size + len(row.cells)) > _SAMPLE_CELLS:
            break
    return top


def _examples(sample: list[Row], position: int) -> list[str]:
    cells = (row.cells[position] for row in sample[:50] if position < len(row.cells))
    return list(dict.fromkeys(as_text(cell)[:60] for cell in cells if cell != ""))[:3]


def _varies(found: list[Record], name: str) -> bool:
    """Whether some product has rows with different cells in this column."""
    seen: dict[object, object] = {}
    for record in found:
        product = (record.get("shop"), record.get("sku") or record.get("gtin") or record.get("title"))
        if name in record and seen.setdefault(product, record[name]) != record[name]:
            return True
    return False
