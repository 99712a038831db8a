"""Prices rolled up by category, brand, shop, attribute and period."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Double,
    and_,
    case,
    cast,
    distinct,
    extract,
    func,
    literal_column,
    or_,
    type_coerce,
)

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.categories.tree import Tree
from webominer.analysis.questions.calendar_units import GRAINS, buckets
from webominer.analysis.questions.filters import attribute_named
from webominer.analysis.questions.selection import Query, Selection
from webominer.analysis.rates.conversion import rounded
from webominer.analysis.rates.currencies import NAME_A_CURRENCY
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import LAST_PRICE_HOLDS, Exclusion, competed
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import offer, period
from webominer.warehouse.schema.questions import offer_attribute, offer_profile


@dataclass
class _Totals:
    offers: int = 0
    low: Decimal | None = None
    high: Decimal | None = None
    amount: float = 0
    weight: float = 0
    on_sale: float = 0
    ratings: float = 0
    rated: int = 0
    reviews: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    shops_without_currency: set[int] = field(default_factory=set)

    def add(self, row: Any, factor: Decimal | None) -> None:
        self.offers += row.offers
        if reason := getattr(row, "exclusion", None):
            self.left_out[reason] += row.offers
        elif row.low is not None:
            self.shops_without_currency |= {row.shop_without_currency} - {None}
            low, high = (it if factor is None else rounded(it * factor) for it in (row.low, row.high))
            self.low, self.high = min(low, low if self.low is None else self.low), max(high, self.high or high)
            self.amount += float(row.amount) * float(factor or 1)
            self.weight += float(row.weight)
            self.on_sale += float(row.on_sale)

    @property
    def is_comparable(self) -> bool:
        return len(self.shops_without_currency) < 2

    def row(self) -> Row:
        mean = rounded(Decimal(f"{self.amount / self.weight:.15g}")) if self.weight else None
        share = round(self.on_sale / self.weight, 3) if self.weight else None
        prices = {"low": self.low, "mean": mean, "high": self.high}
        return {"offers": self.offers, **(prices if self.is_comparable else dict.fromkeys(prices)), "sale_share": share}

    def current_row(self) -> Row:
        rating = round(self.ratings / self.rated, 2) if self.rated else None
        left_out = ", ".join(f"{count} {reason}" for reason, count in sorted(self.left_out.items()))
        return self.row() | {"rating": rating, "reviews": self.reviews, "left_out": left_out or None}


def summary(selection: Selection, by: Sequence[str], depth: int | None) -> Rows:
    """Current prices; or, with a start or a grain, every price weighted by the time for which it held."""
    grain, *more = [name for name in by if name in GRAINS] or [""]
    if more:
        raise UsageError(f"choose one of {', '.join(GRAINS)}")
    if depth is not None and depth < 1:
        raise UsageError("the depth of a category is 1 or more")
    groups = _Groups(selection, [name for name in by if name != grain], depth)
    is_over_time = bool(grain or selection.since)
    totals: dict[tuple[Any, ...], _Totals] = defaultdict(_Totals)
    for label, row, currency, factor in _over_time(groups, grain) if is_over_time else _now(groups):
        total = totals[*groups.labels(row), *([label] if grain else []), currency]
        total.add(row, factor)
        if not is_over_time:
            total.ratings += row.ratings or 0
            total.rated += row.rated
            total.reviews += row.reviews or 0
    dimensions, figures = (
        [*groups.names, *filter(None, [grain]), "currency"],
        _Totals.row if is_over_time else _Totals.current_row,
    )
    rows = [
        dict(zip(dimensions, labels, strict=True)) | figures(total)
        for labels, total in sorted(totals.items(), key=lambda it: [groups.rank(label) for label in it[0]])
    ]
    if not all(total.is_comparable for total in totals.values()):
        selection.warn(f"several shops' prices with no currency are not averaged; {NAME_A_CURRENCY}")
    return Rows(rows, [*dimensions, *figures(_Totals())], warnings=selection.warnings)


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

    def select(self, currency: ColumnElement[Any], *figures: Any) -> Query:
        shop = case((currency.is_(None), offer.c.company_id))
        apart = currency.label("currency"), shop.label("shop_without_currency")
        query = self.selection.select(*self.columns, *apart, *figures)
        if "category" in self.names:
            query = query.outerjoin(offer_profile, offer_profile.c.offer_id == offer.c.id)
        for name, values in self._values.items():
            query = query.outerjoin(values, and_(values.c.offer_id == offer.c.id, values.c.name == name))
        return query.group_by(*self.columns, currency, shop)

    def labels(self, row: Any) -> list[str | None]:
        spellings = {"category": self._paths, "shop": self.selection.shop_names}
        return [spellings[name].get(it) if name in spellings else it for name, it in zip(self.names, row, strict=False)]

    @staticmethod
    def rank(label: str | None) -> tuple[bool, float, list[str]]:
        """So that 8 GB comes before 16 GB, and a category before those below it."""
        number = (label or "").partition(" ")[0]
        is_number = number.replace(".", "", 1).isdecimal()
        return label is None, float(number) if is_number else 0, (label or "").casefold().split(SEPARATOR)


def _figures(price: ColumnElement[Any], is_on_sale: ColumnElement[bool], weight: Any) -> list[Any]:
    return [
        func.count(distinct(offer.c.id)).label("offers"),
        type_coerce(func.min(price), Money()).label("low"),
        type_coerce(func.max(price), Money()).label("high"),
        func.sum(cast(price, Double) * weight, type_=Double).label("amount"),
        func.sum(case((price.is_not(None), weight), else_=0)).label("weight"),
        func.sum(case((and_(price.is_not(None), is_on_sale), weight), else_=0)).label("on_sale"),
    ]


def _asked_for(selection: Selection) -> list[Exclusion]:
    """A user who asks for offers that are gone or out of stock wants their prices."""
    filters = selection.filters
    out_of_stock = [Exclusion.SOLD_OUT, Exclusion.PRE_ORDER] if filters.in_stock is False else []
    return [*out_of_stock, *([Exclusion.GONE] if filters.include_gone else [])]


def _now(groups: _Groups) -> Iterator[tuple[None, Any, str | None, None]]:
    selection = groups.selection
    rating, reviews = selection.observed("rating"), selection.observed("review_count")
    query = groups.select(
        selection.terms.c.currency,
        *_figures(selection.price, selection.is_on_sale, 1),
        func.sum(rating).label("ratings"),
        func.count(rating).label("rated"),
        func.sum(reviews).label("reviews"),
        selection.exclusion(_asked_for(selection)).label("exclusion"),
    ).group_by(literal_column("exclusion"))
    for row in selection.connection.execute(query):
        is_converted = selection.conversion and row.low is not None
        yield None, row, selection.conversion.currency if selection.conversion and is_converted else row.currency, None


def _over_time(groups: _Groups, grain: str) -> Iterator[tuple[str | None, Any, str | None, Decimal | None]]:
    selection, conversion = groups.selection, groups.selection.conversion
    first, last = selection.connection.execute(
        selection.select(func.min(offer.c.first_seen), func.max(offer.c.last_seen))
    ).one()
    if first is None:
        return
    begins = extract("epoch", period.c.valid_from)
    ends = func.coalesce(
        extract("epoch", period.c.valid_to), extract("epoch", offer.c.last_seen) + LAST_PRICE_HOLDS.total_seconds()
    )
    price = case((competed(), period.c.price))
    until = min(selection.at or last + LAST_PRICE_HOLDS, last + LAST_PRICE_HOLDS)
    for label, start, end in buckets(grain, max(selection.since or first, first), until, min(last, until)):
        seconds = case((ends < end.timestamp(), ends), else_=end.timestamp()) - case(
            (begins > start.timestamp(), begins), else_=start.timestamp()
        )
        query = groups.select(period.c.currency, *_figures(price, period.c.old_price > period.c.price, seconds))
        query = query.join(period, period.c.offer_id == offer.c.id).where(
            period.c.valid_from < end,
            or_(
                period.c.valid_to > start,
                and_(period.c.valid_to.is_(None), offer.c.last_seen > start - LAST_PRICE_HOLDS),
            ),
        )
        for row in selection.connection.execute(query):
            factor = (
                conversion.factor(row.currency, (start + (end - start) / 2).date())
                if conversion and row.low is not None
                else None
            )
            yield label, row, conversion.currency if conversion and factor else row.currency, factor
