"""Filters as SQL: the offers that a question is about, on the terms that held at its time."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Date, Select, case, func, literal, or_, select

from webominer.analysis.amounts import Typed, read_price
from webominer.analysis.places.nearby import shops_near
from webominer.analysis.questions.filters import Filters, listed
from webominer.analysis.questions.product_filters import Description
from webominer.analysis.rates.conversion import Conversion
from webominer.analysis.rates.currencies import limit_currency
from webominer.errors import UsageError
from webominer.warehouse import shops
from webominer.warehouse.competition import Offers, Test, is_believed, is_in_stock
from webominer.warehouse.history.flags import BELIEVED, NET
from webominer.warehouse.schema.core import offer
from webominer.warehouse.times import When, moment

Query = Select[*tuple[Any, ...]]
ADD_TAX = "for a catalogue, load it again with the rate (`load --column vat=19%`)"


class Price(NamedTuple):
    amount: Any
    currency: str | None


class Selection(Offers):
    """With `since`, it also holds the offers that have gone since then."""

    def __init__(self, connection: Connection, filters: Filters, since: When | None = None) -> None:
        super().__init__(moment(filters.as_of, end_of_day=True) if filters.as_of else None)
        self.connection, self.filters = connection, filters
        self.since = moment(since) if since else None
        if self.since and self.at and self.since > self.at:
            raise UsageError(f"the period starts on {self.since:%Y-%m-%d}, after its end")
        self.conversion = Conversion(connection, filters.currency) if filters.currency else None
        self.description = Description(connection, filters)
        self.distances: dict[int, float | None] = {}
        self.flagged: set[tuple[str, str]] = set()
        """The shops and flags of the rows that were given out."""
        self._warnings = self.description.warnings
        self._of_offers = [*self._listed(), *self._shops(), *self._stock()]
        self._of_offers += self._prices()

    def select(self, *columns: Any, described: Iterable[Test] | None = None) -> Query:
        """`described` replaces the tests of what the product is, and keeps those of where and how it is sold."""
        tests = self.description.tests if described is None else described
        return select(*columns).select_from(self.source).where(*tests, *self._of_offers)

    @cached_property
    def shop_names(self) -> dict[int, str]:
        return shops.names(self.connection)

    @cached_property
    def price(self) -> ColumnElement[Any]:
        """The price by which to filter and sort: converted if that was asked for, and NULL if it is doubtful."""
        price: ColumnElement[Any] = self.terms.c.price
        if self.conversion:
            price = self.conversion.in_sql(price, self.terms.c.currency, offer.c.last_seen, self._currencies_and_days)
        return case((is_believed(self.terms), price))

    def day_of(self, last_seen: datetime | None) -> date:
        """The day whose exchange rate applies to a price."""
        return (self.at or last_seen or datetime.now(UTC)).date()

    def converted(self, amount: Decimal | None, currency: str | None, last_seen: datetime | None) -> Decimal | None:
        """None if no currency was chosen, or there is no rate."""
        return self.conversion.convert(amount, currency, self.day_of(last_seen)) if self.conversion else None

    def comparable(self, amount: Any, currency: str | None, last_seen: datetime | None) -> Price:
        """Converted where that is possible, and else as it is."""
        converted = self.converted(amount, currency, last_seen)
        if self.conversion and converted is not None:
            return Price(converted, self.conversion.currency)
        return Price(amount, currency)

    def currency_for(self, *limits: Typed) -> str | None:
        """The currency in which to read price limits. A warning names it if the user did not."""
        offered = set() if self.conversion else {code for code, _ in self._currencies_and_days}
        currency, remark = limit_currency(self.connection, limits, offered, self.filters.currency)
        if remark:
            self.warn(remark)
        if currency and not self.conversion and offered - {currency}:
            self.conversion = Conversion(self.connection, currency)
        return currency

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.append(message)

    @property
    def warnings(self) -> list[str]:
        warnings = self._warnings + (self.conversion.warnings() if self.conversion else [])
        if doubted := ", ".join(sorted({shop for shop, flag in self.flagged if flag not in BELIEVED})):
            warnings.append(f"some prices at {doubted} may be misread, so they are flagged and do not compete")
        if net := ", ".join(sorted(shop for shop, flag in self.flagged if flag == NET)):
            warnings.append(f"some prices at {net} are without tax, so they compete only with such prices; {ADD_TAX}")
        return warnings

    @cached_property
    def _currencies_and_days(self) -> list[tuple[str | None, date]]:
        """Of the prices, with the day whose rate applies. It is asked for before a price limit is applied."""
        day = literal(self.at.date()) if self.at else func.date(offer.c.last_seen, type_=Date)
        currency = func.nullif(self.terms.c.currency, "")  # for the bare column, SQLite would go through its index
        query = self.select(currency, day).where(self.terms.c.price.is_not(None)).distinct()
        return [(code, day) for code, day in self.connection.execute(query)]

    def _listed(self) -> list[Test]:
        if self.filters.include_gone:
            return []
        if self.at:
            return [or_(self.terms.c.valid_to.is_(None), self.terms.c.valid_to > (self.since or self.at))]
        return [or_(~offer.c.gone, offer.c.last_seen >= self.since) if self.since else ~offer.c.gone]

    def _shops(self) -> list[Test]:
        tests: list[Test] = []
        if names := listed(self.filters.shop):
            tests.append(offer.c.company_id.in_([shops.require(self.connection, name) for name in names]))
        if self.filters.near:
            self.distances, remarks = shops_near(self.connection, self.filters.near, self.filters.within)
            self._warnings += remarks
            tests.append(offer.c.company_id.in_(list(self.distances)))
        elif self.filters.within is not None:
            raise UsageError("a distance needs a place to be measured from (`--near Toronto --within 25`)")
        return tests

    def _stock(self) -> list[Test]:
        tests: list[Test] = []
        if self.filters.in_stock is not None:
            tests.append(is_in_stock(self.terms) if self.filters.in_stock else ~is_in_stock(self.terms))
        if self.filters.on_sale is not None:
            is_on_sale = func.coalesce(self.terms.c.old_price > self.terms.c.price, False)
            tests.append(is_on_sale if self.filters.on_sale else ~is_on_sale)
        return tests

    def _prices(self) -> list[Test]:
        low = read_price("the lowest price", self.filters.min_price)
        high = read_price("the highest price", self.filters.max_price)
        if low and high and low.amount > high.amount:
            raise UsageError(f"the lowest price, {low.amount}, is above the highest, {high.amount}")
        if not low and not high:
            return []
        self.currency_for(*filter(None, (low, high)))
        least = low.amount if low else 0
        return [self.price.between(least, high.amount) if high else self.price >= least]
