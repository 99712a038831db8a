"""A row's price, old price, shipping and cost."""

import re
from datetime import datetime
from decimal import Context, Decimal
from functools import cache
from typing import Any

from webominer import addresses
from webominer.errors import WebominerError
from webominer.formats.rows import as_text
from webominer.miner.words import meanings
from webominer.sources.catalogue import cells
from webominer.sources.catalogue.amounts import AmountColumn, UnclearError, has_figure, number, rounded, written
from webominer.sources.catalogue.currencies import currencies_named
from webominer.sources.catalogue.date_columns import DateColumns
from webominer.sources.catalogue.layout import MOST_TAX, Layout, Record
from webominer.sources.catalogue.row_currencies import other_currency, price_currency
from webominer.sources.catalogue.shop_systems import OWN
from webominer.tuples import Product, Provenance

_PRICES = ("price", "sale_price")
_AMOUNTS = (*_PRICES, "regular_price", "old_price", "unit_price", "shipping", "cost", "min_advertised_price")
_ODD_TAX_RATES = frozenset(map(Decimal, ("2.1", "2.6", "3.8", "4.8", "7.7", "8.1")))
# Google Merchant's form of shipping costs, such as "DE::Standard:4.95 EUR,AT:::9.00 EUR": each country and price.
_SERVICE = re.compile(
    r"(?:^|,)\s*([A-Z]{2})?:(?:[^:]*:){0,6}?\s*(\d[\d.,]*? ?[A-Z]{3}|[A-Z]{3} ?\d[\d.]*|\d+\.\d\d)(?=[:,]|$)"
)


@cache
def stated(is_net: bool = False, rule: str = "") -> Provenance:
    return Provenance(source="catalogue", version=0, is_net=is_net, rule=rule)


class RowPrices:
    def __init__(self, layout: Layout, records: list[Record], dates: DateColumns) -> None:
        self._layout, self._dates, self._tell = layout, dates, layout.tell
        self._amounts = {name: AmountColumn(it[name] for it in records if name in it) for name in _AMOUNTS}
        marks = {mark for column in self._amounts.values() for mark in column.marks}
        for column in self._amounts.values():
            column.marks = column.marks or marks or ({"."} if layout.format == OWN else set())
        self._dearer_sales = self._sales = 0

    def check_sales(self) -> None:
        """Some lists call the cost "Price" and the selling price "Sale price"."""
        if self._layout.format == "table" and 2 * self._dearer_sales > self._sales:
            price, sale = (self._layout.headings[self._layout.places.get(name, 0)] for name in _PRICES)
            raise WebominerError(f"{sale!r} is mostly above {price!r}; choose the price with --column 'price={sale}'")

    def fill(self, record: Record, product: Product, at: datetime) -> None:
        currency = product.currency = price_currency(self._layout, record)
        price, sale, regular, old = (self._selling_amount(record, name, currency) for name in _AMOUNTS[:4])
        price = price or regular
        if sale and price:
            self._sales += 1
            self._dearer_sales += sale > price
        if sale and (not price or sale < price) and self._dates.is_sale_on(record, at):
            is_recommended = "list" in self._layout.heading_of("price").marks and self._layout.format == "table"
            price, regular = sale, regular if is_recommended else price
        product.price = price
        product.old_price = next((one for one in (regular, old) if one and (not price or one > price)), None)
        product.unit_price = self._amount(record, "unit_price", currency)
        if "shipping" in record:
            product.shipping = self._shipping(record, product)

    def provenance(self, record: Record) -> Provenance:
        """Adding the tax, or another typed rate, is another way of reading, and so no change of price."""
        if not self._adds_tax(record, "price"):
            return stated(is_net=self._is_net(record, "price"))
        return stated(rule="tax" if "vat" in record["has"] else f"tax {self._layout.tax_rate:.3f}")

    def _is_net(self, record: Record, name: str) -> bool:
        if "column" in record:
            return "net" in self._layout.heading(record["column"]).marks
        return name in self._layout.net or record.get("flag") == "net"

    def _adds_tax(self, record: Record, name: str) -> bool:
        return ("vat" in record["has"] or self._layout.tax_rate is not None) and self._is_net(record, name)

    def _tax_rate(self, record: Record) -> Decimal | None:
        if "vat" not in record["has"]:
            return self._layout.tax_rate
        rate = number(record.get("vat"))
        rate = rate * 100 if rate and rate < 1 else rate
        # The column may hold the tax as an amount, or a key such as 1 or 2 into a table of rates.
        if rate is None or rate > MOST_TAX or rate in (1, 2) or (rate * 2 % 1 and rate not in _ODD_TAX_RATES):
            self._tell(record, "vat", "is not a tax rate; to store net prices, use --column vat=", is_fatal=True)
            return None
        return rate

    def private(self, record: Record, product: Product) -> dict[str, Any] | None:
        """The row's part of the `own_offer` table. An empty cell clears what an earlier file said."""
        if "shop" in record and "rival" in self._layout.heading_of("price").marks:
            return None  # the user's own cost, beside a rival's price
        private: dict[str, Any] = {"import_keys": record["import_keys"]} if "import_keys" in record else {}
        if "cost" in record or "cost" in record["has"]:
            other = other_currency(self._layout, record, "cost", product.currency)
            private |= {"cost": self._amount(record, "cost", product.currency) or None, "cost_currency": other}
            if other and len(currencies_named(other)) != 1:
                self._tell(record, "cost", f"is in {other}, which may be several currencies, so it was left out")
                private |= {"cost": None, "cost_currency": None}
        if "min_advertised_price" in record["has"]:
            private["min_advertised_price"] = self._amount(record, "min_advertised_price", product.currency) or None
        return private or None

    def _selling_amount(self, record: Record, name: str, currency: str | None) -> Decimal | None:
        if not (amount := self._amount(record, name, currency)):
            return None
        if name != "price" and (other := other_currency(self._layout, record, name, currency)):
            self._tell(record, name, f"is in {other} and the price in {currency}", is_fatal=name in _PRICES)
            return None
        if self._adds_tax(record, name):
            rate = self._tax_rate(record)
            return None if rate is None else rounded(amount * (1 + rate / 100), currency)
        # A formula's result, such as 39.8983.
        is_computed = isinstance(record[name], float) and amount > 1 and amount * 1000 % 1
        return rounded(amount, currency) if is_computed else amount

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
        heading = self._layout.heading(record["column"]) if "column" in record else self._layout.heading_of(name)
        if "cents" in heading.marks:
            amount = amount.scaleb(-2)
        if name == "shipping" or "price_per" not in record:
            return amount
        pieces = number(cells.count(record["price_per"])) or 1
        if pieces in (2, 3, 4):  # ERP systems also use these as codes for 10, 100 and 1,000
            self._tell(record, "price_per", "may be a number of pieces or a code, so such rows have no price")
            return None
        return Context(prec=8).divide(amount, pieces) if pieces > 4 else amount

    def _shipping(self, record: Record, product: Product) -> Decimal | None:
        text = as_text(record["shipping"])
        if not has_figure(text) and "free" in meanings(text):
            return Decimal(0)
        if services := ":" in text and _SERVICE.findall(text[:5000]):
            return _cheapest(services, product)
        if other := other_currency(self._layout, record, "shipping", product.currency):
            self._tell(record, "shipping", f"is in {other} and the price in {product.currency}, so it was left out")
            return None
        return self._amount(record, "shipping", product.currency)


def _cheapest(offered: list[tuple[str, str]], product: Product) -> Decimal | None:
    """In the product's currency, to the country of its address or else the first that is listed."""
    costs: dict[str, list[Decimal]] = {}
    for country, price in offered:
        values, sign = written(price)
        if values and (not sign or product.currency in (None, *currencies_named(sign))):
            costs.setdefault(country, []).append(min(values.values()))
    home = addresses.host(product.url or "").rpartition(".")[2].upper().replace("UK", "GB")
    return min(costs.get(home) or next(iter(costs.values()), ()), default=None)
