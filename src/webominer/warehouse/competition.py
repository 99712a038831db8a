"""The one rule for which offers compete. It is SQL, so that the views and the Python API share it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Exists,
    FromClause,
    and_,
    case,
    exists,
    func,
    literal,
    literal_column,
    or_,
    select,
    type_coerce,
)

from webominer.warehouse.history.flags import BELIEVED, NET
from webominer.warehouse.schema.columns import Instant, Money
from webominer.warehouse.schema.core import observation, offer, period
from webominer.warehouse.schema.matching import offer_match
from webominer.warehouse.sql_times import shifted

Test = ColumnElement[bool]

_ZERO = literal_column("0", Money())

STALE_AFTER = timedelta(days=30)
"""A price is stale when another offer of its product was seen this much later."""

LAST_PRICE_HOLDS = timedelta(days=1)
"""In figures over time, how long the last price seen is taken to hold."""


class Exclusion(StrEnum):
    """Why an offer does not compete. The first that applies is given."""

    GONE = "gone"
    NO_PRICE = "no price"
    FAILED_AUDIT = "failed audit"
    DOUBTFUL = "doubtful price"
    STALE = "stale price"
    SOLD_OUT = "sold out"
    WITHOUT_TAX = "price without tax"
    PRE_ORDER = "pre-order"
    FROM_PRICE = "from price"


def is_believed(terms: FromClause) -> Test:
    """Of a row of `offer` or `period`."""
    return or_(terms.c.flag.is_(None), terms.c.flag.in_(BELIEVED))


def is_net(terms: FromClause) -> Test:
    return func.coalesce(terms.c.flag, "") == NET


def is_in_stock(terms: FromClause) -> Test:
    """Most listings mark only what is not in stock."""
    return func.coalesce(terms.c.availability, "InStock") == "InStock"


def _has_price(terms: FromClause) -> Test:
    """Shops write 0 for "ask us"."""
    return func.coalesce(terms.c.price, _ZERO) > _ZERO


def _can_be_ordered(terms: FromClause) -> Test:
    return and_(_has_price(terms), is_believed(terms), func.coalesce(terms.c.availability, "") != "OutOfStock")


def _rank(terms: FromClause) -> ColumnElement[int]:
    """Of a product's offers that can be ordered, only those of the lowest rank compete.

    A price with tax comes before one without. Then a firm price comes before a pre-order or a "from" price.
    """
    return case((is_net(terms), 2), else_=0) + case((is_in_stock(terms) & ~terms.c.price_is_from, 0), else_=1)


def total_price(terms: FromClause) -> ColumnElement[Any]:
    """The price with shipping, where that is known."""
    return type_coerce(terms.c.price + func.coalesce(terms.c.shipping, _ZERO), Money())


class Offers:
    """The offers, on the terms that hold now or held at a time."""

    def __init__(self, at: datetime | None = None, table: FromClause = offer) -> None:
        self.at, self.table = at, table
        self.terms: FromClause = period.alias() if at else table
        self.source: FromClause = table.join(self.terms, self._in_force(at)) if at else table
        self.gone: Test = func.coalesce(self.terms.c.valid_to <= at, False) if at else table.c.gone

    def observed(self, name: str) -> ColumnElement[Any]:
        """An offer's `rating`, `review_count` or `last_seen` at that time."""
        if not self.at:
            return self.table.c[name]
        seen = observation.alias()
        value = seen.c["at" if name == "last_seen" else name]
        query = select(value).where(seen.c.offer_id == self.table.c.id, seen.c.at <= self.at, value.is_not(None))
        return query.order_by(seen.c.at.desc()).limit(1).correlate_except(seen).scalar_subquery()

    def exclusion(self, waived: Collection[Exclusion] = ()) -> ColumnElement[Any]:
        """The text of an `Exclusion`, or NULL for an offer that competes."""
        return self._exclusion(waived) if self.at else _exclusion_now(frozenset(waived))

    def _exclusion(self, waived: Collection[Exclusion]) -> ColumnElement[Any]:
        terms, other = self.terms, self._others()
        is_fresh = _can_be_ordered(other.terms) & ~other._is_stale()
        is_outranked = self._product_has(other, is_fresh, _rank(other.terms) < _rank(terms))
        tests = {
            Exclusion.GONE: self.gone,
            Exclusion.NO_PRICE: ~_has_price(terms),
            Exclusion.FAILED_AUDIT: terms.c.flag == "audit",
            Exclusion.DOUBTFUL: ~is_believed(terms),
            Exclusion.STALE: self._is_stale(),
            Exclusion.SOLD_OUT: terms.c.availability == "OutOfStock",
            Exclusion.WITHOUT_TAX: is_net(terms) & self._product_has(other, is_fresh, ~is_net(other.terms)),
            Exclusion.PRE_ORDER: (terms.c.availability == "PreOrder") & is_outranked,
            Exclusion.FROM_PRICE: terms.c.price_is_from & is_outranked,
        }
        return case(*((test, reason.value) for reason, test in tests.items() if reason not in waived))

    def _is_stale(self) -> Test:
        limit, other, every = shifted(self.observed("last_seen"), STALE_AFTER), self._others(), offer.alias()
        newest = literal(self.at, Instant()) if self.at else select(func.max(every.c.last_seen)).scalar_subquery()
        # The first test spares recent offers the search for a fresher one.
        return and_(limit <= newest, self._product_has(other, other.observed("last_seen") >= limit))

    def _others(self) -> "Offers":
        return Offers(self.at, offer.alias())

    def _product_has(self, other: "Offers", *tests: Test) -> Exists:
        return _exists_in_product(self.table, other.source, other.table.c.id, ~other.gone, *tests)

    def _in_force(self, at: datetime) -> Test:
        each = period.alias()
        latest = select(func.max(each.c.valid_from)).where(each.c.offer_id == self.table.c.id, each.c.valid_from <= at)
        return and_(
            self.terms.c.offer_id == self.table.c.id,
            self.terms.c.valid_from == latest.correlate_except(each).scalar_subquery(),
        )


@cache
def _exclusion_now(waived: frozenset[Exclusion]) -> ColumnElement[Any]:
    """Building the expression takes longer than a small question does."""
    return Offers()._exclusion(waived)


@cache
def competed() -> Test:
    """The rule for a row of `period` that is joined to its `offer`. The caller decides how long an old price holds."""
    other, its_offer = period.alias(), offer.alias()
    meanwhile = (
        func.coalesce(other.c.valid_to, shifted(its_offer.c.last_seen, STALE_AFTER)) > period.c.valid_from,
        or_(period.c.valid_to.is_(None), period.c.valid_to > other.c.valid_from),
    )
    source = other.join(its_offer, its_offer.c.id == other.c.offer_id)
    is_better = _can_be_ordered(other) & (_rank(other) < _rank(period))
    is_outranked = _exists_in_product(offer, source, other.c.offer_id, is_better, *meanwhile)
    # Figures over time set early prices against later ones, so a later price with tax also rules a net price out.
    lasts = or_(other.c.valid_to.is_(None), other.c.valid_to > period.c.valid_from)
    is_gross = _can_be_ordered(other) & ~is_net(other) & lasts
    turns_gross = exists().where(other.c.offer_id == offer.c.id, is_gross).correlate_except(other)
    meets_gross = is_net(period) & (turns_gross | _exists_in_product(offer, other, other.c.offer_id, is_gross))
    return _can_be_ordered(period) & ((_rank(period) == 0) | ~(is_outranked | meets_gross))


def _exists_in_product(table: FromClause, source: FromClause, offer_id: ColumnElement[Any], *tests: Test) -> Exists:
    """Whether another offer of the same product has a row in `source` that passes the tests."""
    own, mate = offer_match.alias(), offer_match.alias()
    mates = own.join(mate, mate.c.product_id == own.c.product_id).join(source, offer_id == mate.c.offer_id)
    found = exists().select_from(mates).where(own.c.offer_id == table.c.id, mate.c.offer_id != own.c.offer_id, *tests)
    return found.correlate_except(mates)
