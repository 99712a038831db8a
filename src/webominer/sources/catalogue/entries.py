"""From a record's cells to a product, with its shop and time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from webominer import addresses
from webominer.formats.rows import as_text
from webominer.sources.catalogue import cells
from webominer.sources.catalogue.amounts import has_figure, number
from webominer.sources.catalogue.date_columns import DateColumns
from webominer.sources.catalogue.layout import NAMES, Layout, Record
from webominer.sources.catalogue.row_prices import RowPrices, stated
from webominer.sources.catalogue.shop_systems import NOT_ON_SALE, OWN
from webominer.tuples import Product, Provenance

_TEXTS = ("title", "sku", "brand", "mpn", "seller", "unit", "url", "description")


@dataclass(slots=True)
class Entry:
    """What one row says of one offer."""

    product: Product
    line: int = 0
    shop: str | None = None
    at: datetime | None = None
    id: str | None = None
    """The exporting system's own number, which tells apart rows that have no SKU."""
    is_seen: bool = True
    """False for a row that says only that the offer is gone."""
    gone_at: datetime | None = None
    private: dict[str, Any] | None = None
    """Its columns of the `own_offer` table."""
    is_rivals: bool = False
    """Whether it is from a rival's column, which lists only the products that the user compares."""
    how: Provenance = field(default_factory=stated)


class EntryReader:
    def __init__(self, layout: Layout, records: list[Record], at: datetime) -> None:
        self._layout, self._records, self._at, self._tell = layout, records, at, layout.tell
        self._dates = DateColumns(layout, records)
        self._prices = RowPrices(layout, records, self._dates)

    def entries(self, left_out: Counter[str]) -> Iterator[Entry]:
        """Empties the list of records as it goes, to save memory."""
        self._records.reverse()
        while self._records:
            record = self._records.pop()
            if reason := record.get("left_out") or self._why_no_offer(record):
                left_out[reason] += 1
            elif entry := self._entry(record):
                yield entry
        if not self._layout.is_for_matching:
            self._prices.check_sales()

    def _why_no_offer(self, record: Record) -> str | None:
        for name in ("status", "published"):
            if name in record:
                if (is_on_sale := cells.is_on_sale(record[name])) is False:
                    return NOT_ON_SALE
                if is_on_sale is None:
                    self._tell(record, name, "is not understood as a status, so such rows were loaded")
        if cells.is_true(record.get("archived")):
            return NOT_ON_SALE
        if "least_quantity" in record and (number(record["least_quantity"]) or 0) > 1:
            return "prices for larger quantities"
        return None

    def _entry(self, record: Record) -> Entry | None:
        lacking = [name for name in ("shop", "date") if name in self._layout.places and name not in record]
        if lacking or record.keys().isdisjoint(NAMES):
            self._layout.note(f"line {record['line']} has no {[*lacking, 'title'][0]} and was left out")
            return None
        at = self._dates.time(record, "date") if "date" in record else None
        if at and at > datetime.now(UTC) + timedelta(days=1):
            self._tell(record, "date", "is in the future, so its rows were left out")
            return None
        product = self._product(record)
        self._prices.fill(record, product, at or self._at)
        entry = Entry(product, record["line"], at=at, private=self._prices.private(record, product))
        entry.how = self._prices.provenance(record)
        if "shop" in record:
            entry.shop, entry.is_rivals = _shop_name(as_text(record["shop"])), not record["has"]
        if "id" in record:
            entry.id = as_text(record["id"])
        if record.get("gone") and at:
            entry.is_seen = self._layout.headings[self._layout.places["date"]] == "last_seen"
            entry.gone_at = at + timedelta(seconds=entry.is_seen)
        elif "until" in record:
            entry.gone_at = self._dates.time(record, "until")
        return entry

    def _product(self, record: Record) -> Product:
        product = Product(confidence=1.0, price_is_from=bool(cells.is_true(record.get("price_is_from"))))
        for name in _TEXTS:
            if name in record:
                setattr(product, name, as_text(record[name]))
        if product.mpn and not product.title and "title" not in record["has"]:
            product.title = " ".join(filter(None, (product.brand, product.mpn)))
        if self._layout.format != OWN:
            product.title = product.title and cells.without_markup(product.title)
            product.description = cells.without_markup(product.description or "") or None
        if "image" in record:
            product.image = cells.first_address(as_text(record["image"]))
        if "gtin" in record:
            product.gtin = self._gtin(record)
        if "condition" in record:
            product.condition = cells.condition(as_text(record["condition"]))
            if not product.condition:
                self._tell(record, "condition", "is not understood as a condition, so it counts as new")
        if rating := number(record.get("rating")):
            product.rating = float(rating) if rating <= 5 else None
        if (count := number(record.get("review_count"))) is not None:
            product.review_count = int(count)
        product.availability = self._availability(record)
        return product

    def _gtin(self, record: Record) -> str | None:
        code = cells.gtin(as_text(record["gtin"]))
        if re.fullmatch(r"\d+[Xx]?", code):
            return code if code.strip("0") else None
        is_cut = re.search(r"\d[eE]\+\d", code)
        cause = "a GTIN that a spreadsheet cut short; format that column as text" if is_cut else "not a GTIN"
        self._tell(record, "gtin", f"is {cause}")
        return None

    def _availability(self, record: Record) -> str | None:
        if (is_sold_out := cells.is_true(record.get("sold_out"))) is not None:
            return "OutOfStock" if is_sold_out else "InStock"
        for name in ("availability", "stock"):
            if name in record:
                if state := cells.availability(record[name]):
                    return state
                self._tell(record, name, "is not understood as in or out of stock, so the stock is unknown")
        price = record.get("price", 0)
        return "OutOfStock" if not has_figure(price) and cells.availability(price) == "OutOfStock" else None


def _shop_name(text: str) -> str:
    is_address = re.match(r"https?://|www\.", text)
    return (addresses.shop_name(text if "//" in text else f"//{text}") if is_address else text)[:200]
