"""From a record's cells to a product, with its shop and time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from webominer import addresses
from webominer.errors import WebominerError
from webominer.formats.rows import as_text
from webominer.miner.words import meanings
from webominer.sources.catalogue import cells
from webominer.sources.catalogue.amounts import AmountColumn, UnclearError, has_figure, rounded, written
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.date_columns import DateColumns
from webominer.sources.catalogue.layout import NAMES, Layout
from webominer.sources.catalogue.options import Options
from webominer.sources.catalogue.shop_systems import NOT_ON_SALE, OWN, Record
from webominer.tuples import Product

_PRICES = ("price", "sale_price")
_AMOUNTS = (*_PRICES, "regular_price", "old_price", "unit_price", "shipping", "cost", "min_advertised_price")
_TEXTS = ("title", "sku", "brand", "mpn", "seller", "unit", "url", "description")
_DELIVERY = re.compile(
    r"(?:^|,)\s*([A-Z]{2})?:(?:[^:]*:){0,6}?\s*(\d[\d.,]*? ?[A-Z]{3}|[A-Z]{3} ?\d[\d.]*|\d+\.\d\d)(?=[:,]|$)"
)
_ODD_TAX_RATES = frozenset(map(Decimal, ("2.1", "2.6", "3.8", "4.8", "7.7", "8.1")))
_MOST_PROBLEMS = 1000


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


class EntryReader:
    def __init__(self, layout: Layout, records: list[Record], options: Options, at: datetime, strict: bool) -> None:
        """Unless `strict`, a price that is not understood is left out, and does not refuse the file."""
        self.problems: list[str] = []
        self.left_out: Counter[str] = Counter()
        self._layout, self._records, self._at, self._strict = layout, records, at, strict
        self._currency = options.currency
        self._usual_currency = options.remembered.currency if options.remembered else None
        self._dates = DateColumns(layout, records, options)
        self._amounts = {name: AmountColumn(it[name] for it in records if name in it) for name in _AMOUNTS}
        marks = {mark for column in self._amounts.values() for mark in column.marks}
        if layout.format == OWN:
            marks = marks or {"."}
        for column in self._amounts.values():
            column.marks = column.marks or marks
        self._headings = {name: layout.heading(position) for name, position in layout.places.items()}
        self._has_rivals_prices = "price" in self._headings and "rival" in self._headings["price"].marks
        self._dearer_sales = self._sales = 0
        self._told: set[tuple[str, object]] = set()

    def entries(self) -> Iterator[Entry]:
        """Empties the list of records as it goes, to save memory."""
        self._records.reverse()
        while self._records:
            record = self._records.pop()
            if reason := record.get("left_out") or self._why_no_offer(record):
                self.left_out[reason] += 1
            elif entry := self._entry(record):
                yield entry
        if self._layout.format == "table" and 2 * self._dearer_sales > self._sales and self._strict:
            sale, price = (self._layout.headings[self._layout.places[name]] for name in _PRICES[::-1])
            raise WebominerError(f"{sale!r} is mostly above {price!r}; choose the price with --column 'price={sale}'")

    def _tell(self, record: Record, name: str, problem: str, is_fatal: bool = False) -> None:
        cell = record.get(name, "")
        message = f"line {record['line']}: {as_text(cell)[:60]!r} {problem}"
        if is_fatal and self._strict:
            raise WebominerError(message)
        if (name, cell) not in self._told and len(self.problems) < _MOST_PROBLEMS:
            self._told.add((name, cell))
            self.problems.append(message)

    def _why_no_offer(self, record: Record) -> str | None:
        for name in ("status", "published"):
            if name in record:
                if (is_on_sale := cells.is_on_sale(record[name])) is False:
                    return NOT_ON_SALE
                if is_on_sale is None:
                    self._tell(record, name, "is not understood as a status, so such rows were loaded")
        if cells.is_true(record.get("archived")):
            return NOT_ON_SALE
        if "least_quantity" in record and min(written(record["least_quantity"]).values.values(), default=0) > 1:
            return "prices for larger quantities"
        return None

    def _entry(self, record: Record) -> Entry | None:
        lacking = [name for name in ("shop", "date") if name in self._layout.places and name not in record]
        if lacking or record.keys().isdisjoint(NAMES):
            if len(self.problems) < _MOST_PROBLEMS:
                self.problems.append(f"line {record['line']} has no {[*lacking, 'title'][0]} and was left out")
            return None
        at = self._dates.time(record, "date") if "date" in record else None
        if at and at > datetime.now(UTC) + timedelta(days=1):
            self._tell(record, "date", "is in the future, so its rows were left out")
            return None
        product = self._product(record)
        self._price(record, product, at or self._at)
        entry = Entry(product, record["line"], at=at, private=self._private(record, product))
        if entry.private and "shop" in record and self._has_rivals_prices:
            entry.private = None  # the user's own cost, beside a rival's price
        entry.is_rivals = "column" in record and "shop" in record and not record["has"]
        if "shop" in record:
            shop = as_text(record["shop"])[:200]
            entry.shop = (
                addresses.shop_name(shop if "//" in shop else f"//{shop}")
                if re.match(r"https?://|www\.", shop)
                else shop
            )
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
            product.gtin = cells.gtin(as_text(record["gtin"]))
            if re.search(r"\d[eE]\+\d", product.gtin):
                self._tell(record, "gtin", "is a GTIN that a spreadsheet cut short; format that column as text")
                product.gtin = None
            elif not re.fullmatch(r"\d+[Xx]?", product.gtin) and self._layout.format != OWN:
                self._tell(record, "gtin", "is not a GTIN, and was left out")
                product.gtin = None
            elif not product.gtin.strip("0"):
                product.gtin = None
        if "condition" in record:
            product.condition = cells.condition(as_text(record["condition"]))
            if not product.condition:
                self._tell(record, "condition", "is not understood as a condition, so it counts as new")
        if rating := self._number(record, "rating"):
            product.rating = float(rating) if rating <= 5 else None
        if (count := self._number(record, "review_count")) is not None:
            product.review_count = int(count)
        product.availability = self._availability(record)
        return product

    def _availability(self, record: Record) -> str | None:
        if (is_sold_out := cells.is_true(record.get("sold_out"))) is not None:
            return "OutOfStock" if is_sold_out else "InStock"
        for name in ("availability", "stock"):
            if name in record:
                if state := cells.availability(record[name]):
                    return state
                self._tell(record, name, "is not understood as in or out of stock, so the stock is unknown")
        if (
            "price" in record
            and not has_figure(record["price"])
            and cells.availability(record["price"]) == "OutOfStock"
        ):
            return "OutOfStock"
        return None

    def _number(self, record: Record, name: str) -> Decimal | None:
        if name not in record:
            return None
        cell = record[name]
        values = written(cell.rstrip("% ") if isinstance(cell, str) else cell).values
        return (max if name != "rating" else min)(values.values(), default=None)

    def _price(self, record: Record, product: Product, at: datetime) -> None:
        currency = product.currency = self._currency_of(record)
        price, sale, regular, old = (self._selling_amount(record, name, currency) for name in _AMOUNTS[:4])
        price = price or regular
        if sale and price:
            self._sales += 1
            self._dearer_sales += sale > price
        if sale and (not price or sale < price) and self._dates.is_sale_on(record, at):
            is_recommended = "list" in self._headings["price"].marks and self._layout.format == "table"
            price, regular = sale, regular if is_recommended else price
        product.price = price
        product.old_price = next((one for one in (regular, old) if one and (not price or one > price)), None)
        product.unit_price = self._amount(record, "unit_price", currency)
        if "shipping" in record:
            product.shipping = self._shipping(record, product)

    def _selling_amount(self, record: Record, name: str, currency: str | None) -> Decimal | None:
        if not (amount := self._amount(record, name, currency)):
            return None
        if name != "price" and (other := self._other_currency(record, name, currency)):
            self._tell(record, name, f"is in {other} and the price in {currency}", is_fatal=name in _PRICES)
            return None
        if "vat" in record["has"]:
            rate = self._number(record, "vat")
            rate = rate * 100 if rate and rate < 1 else rate
            # The column may hold the tax as an amount, or a key such as 1 or 2 into a table of rates.
            if rate is None or rate > 30 or rate in (1, 2) or (rate * 2 % 1 and rate not in _ODD_TAX_RATES):
                self._tell(record, "vat", "is not a tax rate; to store net prices, use --column vat=", is_fatal=True)
                return None
            return rounded(amount * (1 + rate / 100), currency)
        # A formula's result, such as 39.8983.
        return (
            rounded(amount, currency)
            if isinstance(record[name], float) and amount > 1 and amount * 1000 % 1
            else amount
        )

    def _amount(self, record: Record, name: str, currency: str | None) -> Decimal | None:
        if name not in record:
            return None
        cell = record[name]
        if not has_figure(cell):
            if name != "price" or cells.availability(cell) != "OutOfStock":
                self._tell(record, name, f"is no amount, so such rows have no {name.replace('_', ' ')}")
            return None
        try:
            amount = self._amounts[name].read(cell, currency)
        except UnclearError as error:
            self._tell(record, name, str(error), is_fatal=name in _PRICES)
            return None
        heading = self._layout.heading(record["column"]) if "column" in record else self._headings.get(name)
        if heading and "cents" in heading.marks:
            amount = amount.scaleb(-2)
        if name != "shipping" and (pieces := self._number(record, "price_per")) and pieces in (10, 100, 1000):
            amount /= pieces
        return amount

    def _signs(self, record: Record, name: str) -> list[str]:
        """What the amount itself, else its number format or heading, says of its currency."""
        heading = None if "column" in record else self._headings.get(name)
        signs = (
            name in record and written(record[name]).sign,
            record.get(f"{name}_sign"),
            heading and heading.currency,
        )
        return [sign for sign in signs if sign]

    def _other_currency(self, record: Record, name: str, currency: str | None) -> str | None:
        sign = next(iter(self._signs(record, name)), "")
        codes = currencies_named(sign)
        return None if not codes or not currency or currency in codes else codes[0] if len(codes) == 1 else sign

    def _currency_of(self, record: Record) -> str | None:
        """What a row names is never replaced by what the user gave for rows that name none."""
        name = "price" if "price" in record or "sale_price" not in record else "sale_price"
        said = self._signs(record, name)
        if "currency" in record:
            # A whole column is often formatted alike, whatever each row's currency.
            said = [as_text(record["currency"]), *([sign] if (sign := written(record.get(name, "")).sign) else [])]
        if not said:
            return self._currency or self._usual_currency
        codes = currencies_named(said[0])
        for sign in said[1:]:
            fitting = tuple(code for code in codes if code in currencies_named(sign))
            if codes and not fitting and "currency" in record:
                self._tell(record, name, f"is not in the row's currency, {said[0]}", is_fatal=True)
            codes = fitting or codes
        if len(codes) == 1:
            return codes[0]
        if given := next((code for code in (self._currency, self._usual_currency) if code in codes), None):
            return given
        shown = {"line": record["line"], "currency": said[0]}
        if not codes:
            self._tell(shown, "currency", "is not understood as a currency; write a code such as EUR", is_fatal=True)
        elif self._currency:
            self._tell(shown, "currency", f"cannot be {self._currency}, the currency that was given", is_fatal=True)
        else:
            self._tell(shown, "currency", f"may be {' or '.join(codes[:3])}; give --currency to compare these prices")
        return None

    def _shipping(self, record: Record, product: Product) -> Decimal | None:
        """Of Google's list of countries and services, the cheapest service to the shop's own country."""
        text = as_text(record["shipping"])
        if not has_figure(text) and "free" in meanings(text):
            return Decimal(0)
        if ":" not in text or not (services := _DELIVERY.findall(text[:5000])):
            if other := self._other_currency(record, "shipping", product.currency):
                self._tell(record, "shipping", f"is in {other} and the price in {product.currency}, so it was left out")
                return None
            return self._amount(record, "shipping", product.currency)
        costs: dict[str, list[Decimal]] = {}
        for country, price in services:
            values, sign = written(price)
            if values and (not sign or product.currency in (None, *currencies_named(sign))):
                costs.setdefault(country, []).append(min(values.values()))
        home = addresses.host(product.url or "").rpartition(".")[2].upper().replace("UK", "GB")
        return min(costs.get(home) or next(iter(costs.values()), ()), default=None)

    def _private(self, record: Record, product: Product) -> dict[str, Any] | None:
        """A column that is there with an empty cell clears what an earlier file said."""
        private: dict[str, Any] = {"import_keys": record["import_keys"]} if "import_keys" in record else {}
        if "cost" in record or "cost" in record["has"]:
            other = self._other_currency(record, "cost", product.currency)
            private |= {"cost": self._amount(record, "cost", product.currency) or None, "cost_currency": other}
            if other and len(currencies_named(other)) != 1:
                self._tell(record, "cost", f"is in {other}, which may be several currencies, so it was left out")
                private |= {"cost": None, "cost_currency": None}
        if "min_advertised_price" in record["has"]:
            private["min_advertised_price"] = self._amount(record, "min_advertised_price", product.currency) or None
        return private or None
