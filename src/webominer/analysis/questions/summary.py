"""Prices rolled up by category, brand, shop, attribute and period."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, FromClause, case, cast, extract, func, literal_column, null, type_coerce

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.categories.tree import Tree
from webominer.analysis.questions.calendar_units import GRAINS, buckets
from webominer.analysis.questions.filters import attribute_named
from webominer.analysis.questions.selection import Query, Selection
from webominer.analysis.rates.currencies import NAME_A_CURRENCY
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import LAST_PRICE_HOLDS, Exclusion, competed, is_net
from webominer.warehouse.money import rounded
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import offer, period
from webominer.warehouse.schema.questions import offer_attribute, offer_profile

_PRICES = ("low", "mean", "high", "sale_share")
_OF_TODAY = ("rating", "reviews", "left_out")


class _Part(NamedTuple):
    """One group of the query. Several make a row of the answer, such as one for each currency that is converted."""

    row: Any
    currency: str | None
    factor: Decimal | None = None
    stretch: str | None = None

    def converted(self, amount: Decimal) -> Decimal:
        return amount if self.factor is None else rounded(amount * self.factor)


def summary(selection: Selection, by: Sequence[str], depth: int | None) -> Rows:
    """Current prices; or, with a start or a grain, every price weighted by the time for which it held."""
    grain, *more = [name for name in by if name in GRAINS] or [""]
    if more:
        raise UsageError(f"choose one of {', '.join(GRAINS)}")
    if depth is not None and depth < 1:
        raise UsageError("the depth of a category is 1 or more")
    groups = _Groups(selection, [name for name in by if name != grain], depth)
    is_over_time = bool(grain or selection.since)
    dimensions = [*groups.names, *filter(None, [grain]), "currency"]
    parts = defaultdict(list)
    for part in _over_time(groups, grain) if is_over_time else _now(groups):
        parts[*groups.labels(part.row), *([part.stretch] if grain else []), part.currency].append(part)
    rows = [
        dict(zip(dimensions, labels, strict=True)) | _totals(selection, parts[labels], is_over_time)
        for labels in sorted(parts, key=lambda labels: list(map(_sort_key, labels)))
    ]
    columns = [*dimensions, "offers", *_PRICES, *(() if is_over_time else _OF_TODAY)]
    return Rows(rows, columns, warnings=selection.warnings)


def _totals(selection: Selection, parts: list[_Part], is_over_time: bool) -> Row:
    rows, left_out = [part.row for part in parts], Counter[str]()
    has_gross = any(row.low is not None and not row.exclusion and not row.is_net for row in rows)
    priced = []
    for part in parts:
        if reason := part.row.exclusion or (has_gross and part.row.is_net and Exclusion.WITHOUT_TAX.value):
            left_out[reason] += part.row.offers
        elif part.row.low is not None:
            priced.append(part)
    totals = {"offers": sum(row.offers for row in rows)} | _prices(selection, priced)
    if is_over_time:
        return totals
    rated = sum(row.rated for row in rows)
    return totals | {
        "rating": round(sum(row.ratings or 0 for row in rows) / rated, 2) if rated else None,
        "reviews": sum(row.reviews or 0 for row in rows),
        "left_out": ", ".join(f"{count} {reason}" for reason, count in sorted(left_out.items())) or None,
    }


def _prices(selection: Selection, parts: list[_Part]) -> Row:
    prices: Row = dict.fromkeys(_PRICES)
    if weight := sum(float(part.row.weight) for part in parts):
        prices["sale_share"] = round(sum(float(part.row.on_sale) for part in parts) / weight, 3)
    if len({part.row.shop_without_currency for part in parts}) > 1:
        selection.warn(f"several shops' prices with no currency are not averaged; {NAME_A_CURRENCY}")
    elif weight:
        amount = sum(float(part.row.amount) * float(part.factor or 1) for part in parts)
        prices["low"] = min(part.converted(part.row.low) for part in parts)
        prices["mean"] = rounded(Decimal(f"{amount / weight:.15g}"))
        prices["high"] = max(part.converted(part.row.high) for part in parts)
    return prices


class _Groups:
    """The dimensions other than time and currency."""

    def __init__(self, selection: Selection, names: list[str], depth: int | None) -> None:
        self.selection = selection
        definitions = selection.description.definitions
        self.names = [it if it in ("category", "shop") else attribute_named(it, definitions).name for it in names]
        self.names = list(dict.fromkeys(self.names))
        self._values = {it: offer_attribute.alias() for it in self.names if it not in ("category", "shop")}
        fixed = {"category": offer_profile.c.category_id, "shop": offer.c.company_id}
        self.columns = [fixed[it] if it in fixed else self._values[it].c.value for it in self.names]
        self._paths = {id: SEPARATOR.join(path[:depth]) for id, path in Tree(selection.connection).nodes.values()}

    def select(self, terms: FromClause, price: ColumnElement[Any], weight: Any, *more: Any) -> Query:
        """The figures of each group of prices that can be added up."""
        shop = case((terms.c.currency.is_(None), offer.c.company_id)).label("shop_without_currency")
        apart = terms.c.currency, shop, is_net(terms).label("is_net")
        query = self.selection.select(
            *self.columns,
            *apart,
            func.count(offer.c.id.distinct()).label("offers"),
            type_coerce(func.min(price), Money()).label("low"),
            type_coerce(func.max(price), Money()).label("high"),
            func.sum(cast(price, Double) * weight, type_=Double).label("amount"),
            func.sum(case((price.is_not(None), weight), else_=0)).label("weight"),
            func.sum(case((price.is_not(None) & (terms.c.old_price > terms.c.price), weight), else_=0)).label(
                "on_sale"
            ),
            *more,
        )
        if "category" in self.names:
            query = query.outerjoin(offer_profile, offer_profile.c.offer_id == offer.c.id)
        for name, values in self._values.items():
            query = query.outerjoin(values, (values.c.offer_id == offer.c.id) & (values.c.name == name))
        return query.group_by(*self.columns, *apart)

    def labels(self, row: Any) -> list[str | None]:
        spellings = {"category": self._paths, "shop": self.selection.shop_names}
        return [spellings[name].get(it) if name in spellings else it for name, it in zip(self.names, row, strict=False)]


def _sort_key(label: str | None) -> tuple[bool, float, list[str]]:
    """So that 8 GB comes before 16 GB, and a category before those below it."""
    number = (label or "").partition(" ")[0]
    is_number = number.replace(".", "", 1).isdecimal()
    return label is None, float(number) if is_number else 0, (label or "").casefold().split(SEPARATOR)


def _asked_for(selection: Selection) -> list[Exclusion]:
    """A user who asks for offers that are gone or out of stock wants their prices."""
    filters = selection.filters
    out_of_stock = [Exclusion.SOLD_OUT, Exclusion.PRE_ORDER] if filters.in_stock is False else []
    return [*out_of_stock, *([Exclusion.GONE] if filters.include_gone else [])]


def _now(groups: _Groups) -> Iterator[_Part]:
    selection, conversion = groups.selection, groups.selection.conversion
    rating, reviews = selection.observed("rating"), selection.observed("review_count")
    query = groups.select(
        selection.terms,
        selection.price,
        1,
        func.sum(rating).label("ratings"),
        func.count(rating).label("rated"),
        func.sum(reviews).label("reviews"),
        selection.exclusion(_asked_for(selection)).label("exclusion"),
    ).group_by(literal_column("exclusion"))
    for row in selection.connection.execute(query):
        yield _Part(row, conversion.currency if conversion and row.low is not None else row.currency)


def _over_time(groups: _Groups, grain: str) -> Iterator[_Part]:
    selection, conversion = groups.selection, groups.selection.conversion
    seen = selection.select(func.min(offer.c.first_seen), func.max(offer.c.last_seen))
    first, last = selection.connection.execute(seen).one()
    if first is None:
        return
    begins = extract("epoch", period.c.valid_from)
    ends = func.coalesce(
        extract("epoch", period.c.valid_to), extract("epoch", offer.c.last_seen) + LAST_PRICE_HOLDS.total_seconds()
    )
    price = case((competed(), period.c.price))
    until = min(selection.at or last + LAST_PRICE_HOLDS, last + LAST_PRICE_HOLDS)
    for label, start, end in buckets(grain, max(selection.since or first, first), until, min(last, until)):
        clipped_end = case((ends < end.timestamp(), ends), else_=end.timestamp())
        clipped_start = case((begins > start.timestamp(), begins), else_=start.timestamp())
        still_holds = period.c.valid_to.is_(None) & (offer.c.last_seen > start - LAST_PRICE_HOLDS)
        query = groups.select(period, price, clipped_end - clipped_start, null().label("exclusion"))
        query = query.join(period, period.c.offer_id == offer.c.id)
        query = query.where(period.c.valid_from < end, (period.c.valid_to > start) | still_holds)
        middle = (start + (end - start) / 2).date()
        for row in selection.connection.execute(query):
            factor = conversion.factor(row.currency, middle) if conversion and row.low is not None else None
            yield _Part(row, conversion.currency if conversion and factor else row.currency, factor, label)
