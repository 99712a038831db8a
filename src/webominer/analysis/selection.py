"""Filters as SQL: the offers that a question is about, on the terms that held at its time."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, Date, FromClause, Select, and_, case, func, or_, select

from webominer.analysis.conversion import Conversion
from webominer.analysis.descriptions import Description, Test
from webominer.analysis.filters import Filters, listed, read_amount
from webominer.analysis.places.gazetteer import resolve
from webominer.analysis.places.shops import locations
from webominer.errors import UsageError
from webominer.warehouse.schema.core import company, observation, offer, period
from webominer.warehouse.shops import find as find_shop
from webominer.warehouse.times import When, moment

DEFAULT_KM = 50.0

Query = Select[*tuple[Any, ...]]


class Selection:
    """With `since`, it also holds the offers that have gone since then."""

    def __init__(self, connection: Connection, filters: Filters, since: When | None = None) -> None:
        self.connection, self.filters = connection, filters
        self.at = moment(filters.as_of, end_of_day=True) if filters.as_of else None
        self.since = moment(since) if since else None
        if self.since and self.at and self.since > self.at:
            raise UsageError(f"the period starts on {self.since:%Y-%m-%d}, after its end")
        self.conversion = Conversion(connection, filters.currency) if filters.currency else None
        self.description = Description(connection, filters)
        self.distances: dict[int, float] = {}
        self._warnings = self.description.warnings
        self.terms = period.alias("terms") if self.at else offer
        self.source: FromClause = offer.join(self.terms, self._in_force(self.at)) if self.at else offer
        self.gone: Test = func.coalesce(self.terms.c.valid_to <= self.at, False) if self.at else offer.c.gone
        self._of_offers = [*self._listed(), *self._shops(), *self._stock()]
        self._of_offers += self._prices()

    def select(self, *columns: Any, described: Iterable[Test] | None = None) -> Query:
        """`described` replaces the tests of what the product is, and keeps those of where and how it is sold."""
        tests = self.description.tests if described is None else described
        return select(*columns).select_from(self.source).where(*tests, *self._of_offers)

    @cached_property
    def shop_names(self) -> dict[int, str]:
        return dict(self.connection.execute(select(company.c.id, company.c.name)).all())

    @cached_property
    def price(self) -> ColumnElement[Any]:
        """The price by which to filter and sort: converted if that was asked for, and NULL if not to be trusted."""
        price: ColumnElement[Any] = self.terms.c.price
        if self.conversion:
            priced = self.select(self.terms.c.currency).where(price.is_not(None)).distinct()
            if self.at:
                codes = self.connection.scalars(priced)
                occurring = [(code, self.at.date()) for code in codes]
            else:
                pairs = priced.add_columns(func.date(offer.c.last_seen, type_=Date))
                occurring = [(code, day) for code, day in self.connection.execute(pairs) if day]
            price = self.conversion.in_sql(price, self.terms.c.currency, offer.c.last_seen, occurring)
        return case((self.terms.c.flag.is_distinct_from("hundredfold"), price))

    @property
    def is_on_sale(self) -> Test:
        return func.coalesce(self.terms.c.old_price > self.terms.c.price, False)

    def observed(self, name: str) -> ColumnElement[Any]:
        """An offer's `rating`, `review_count` or `last_seen` at the question's time."""
        if not self.at:
            return offer.c[name]
        value = observation.c["at" if name == "last_seen" else name]
        seen = select(value).where(observation.c.offer_id == offer.c.id, observation.c.at <= self.at)
        return seen.where(value.is_not(None)).order_by(observation.c.at.desc()).limit(1).scalar_subquery()

    def day_of(self, last_seen: datetime | None) -> date:
        """The day whose exchange rate applies to a price."""
        return (self.at or last_seen or datetime.now()).date()

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    @property
    def warnings(self) -> list[str]:
        return self._warnings + (self.conversion.warnings() if self.conversion else [])

    def _in_force(self, at: datetime) -> Test:
        latest = select(func.max(period.c.valid_from)).where(period.c.offer_id == offer.c.id, period.c.valid_from <= at)
        return and_(self.terms.c.offer_id == offer.c.id, self.terms.c.valid_from == latest.scalar_subquery())

    def _listed(self) -> list[Test]:
        if self.filters.include_gone:
            return []
        if self.at:
            return [or_(self.terms.c.valid_to.is_(None), self.terms.c.valid_to > (self.since or self.at))]
        return [or_(~offer.c.gone, offer.c.last_seen >= self.since) if self.since else ~offer.c.gone]

    def _shops(self) -> list[Test]:
        tests: list[Test] = []
        if names := listed(self.filters.shop):
            tests.append(offer.c.company_id.in_([shop_id(self.connection, name) for name in names]))
        if self.filters.near:
            tests.append(offer.c.company_id.in_(self._near(self.filters.near)))
        elif self.filters.within is not None:
            raise UsageError("a distance needs a place: add --near, as in --near Toronto --within 25")
        return tests

    def _near(self, text: str) -> list[int]:
        centre, doubt = resolve(text)
        self.distances = {id: centre.distance_km(place) for id, place in locations(self.connection).items()}
        self._warnings += [doubt] if doubt else []
        if unplaced := sorted(name for id, name in self.shop_names.items() if id not in self.distances):
            some = ", ".join(unplaced[:3]) + (f" and {len(unplaced) - 3} more" if len(unplaced) > 3 else "")
            self.warn(f"left out for want of a location: {some}; set one with `webominer shops SHOP --location PLACE`")
        reach = read_amount("the distance", self.filters.within)
        return [id for id, km in self.distances.items() if km <= (DEFAULT_KM if reach is None else reach)]

    def _stock(self) -> list[Test]:
        tests: list[Test] = []
        if self.filters.in_stock is not None:
            # Most listings mark only what is not in stock.
            in_stock = func.coalesce(self.terms.c.availability, "InStock") == "InStock"
            tests.append(in_stock if self.filters.in_stock else ~in_stock)
        if self.filters.on_sale is not None:
            tests.append(self.is_on_sale if self.filters.on_sale else ~self.is_on_sale)
        return tests

    def _prices(self) -> list[Test]:
        low = read_amount("the lowest price", self.filters.min_price)
        high = read_amount("the highest price", self.filters.max_price)
        if low is not None and high is not None and low > high:
            raise UsageError(f"the lowest price, {low}, is above the highest, {high}")
        if low is None and high is None:
            return []
        if not self.conversion:
            priced = self.select(self.terms.c.currency).where(self.terms.c.price.is_not(None)).distinct()
            if len(codes := self.connection.scalars(priced).all()) > 1:
                self.warn(f"the price limit is in each offer's own currency ({named(codes)}); --currency converts")
        return [self.price.between(low or 0, high) if high is not None else self.price >= low]


def named(currencies: Iterable[str | None]) -> str:
    return ", ".join(sorted(code or "unknown" for code in currencies))


def shop_id(connection: Connection, name: str) -> int:
    if (named := find_shop(connection, name)) is not None:
        return named
    shops = connection.execute(select(company.c.id, company.c.name, company.c.host)).all()
    wanted = name.strip().casefold().removeprefix("www.")
    alike = [it.id for it in shops if wanted in (it.name.casefold(), it.host)]
    partial = [it.id for it in shops if wanted in it.name.casefold()]
    if len(found := alike or partial) == 1:
        return int(found[0])
    if found:
        raise UsageError(f"{name!r} may be any of {', '.join(it.name for it in shops if it.id in found[:8])}")
    raise UsageError(f"there is no shop {name!r}; `webominer shops` lists them")
