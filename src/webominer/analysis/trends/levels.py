"""Each shop's price level: what it asks, where the other shops ask 100 for the same products."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from math import exp, inf, log
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Select, func, select

from webominer.analysis.conversion import Conversion
from webominer.analysis.rows import Rows
from webominer.warehouse.schema.core import company, offer, page, period
from webominer.warehouse.schema.matching import offer_match

STEPS_IN_DAYS = (1, 7, 14, 30.4375, 91.3125, 365.25)
MOST_MOMENTS = 25


def price_levels(
    connection: Connection, offer_ids: Select[Any] | None, since: datetime | None, currency: str | None
) -> Rows:
    first, last = connection.execute(select(func.min(page.c.at), func.max(page.c.at))).one()
    if first is None or (since and since > last):
        return Rows([])
    moments = _moments(max(first, since or first), last)
    conversion = Conversion(connection, currency) if currency else None
    looks = select(page.c.company_id, func.max(page.c.at)).group_by(page.c.company_id)
    ends = {id: bisect_left(moments, at) + 1 for id, at in connection.execute(looks)}
    gaps: dict[tuple[int, int], list[float]] = defaultdict(list)
    for _, periods in groupby(connection.execute(_periods(offer_ids, moments[0])), attrgetter("product_id")):
        for (index, _), asked in _lowest_asked(periods, moments, ends, conversion).items():
            if len(asked) > 1:
                total = sum(asked.values())
                for shop, own in asked.items():
                    gaps[shop, index].append(own - (total - own) / (len(asked) - 1))
    names = dict(connection.execute(select(company.c.id, company.c.name)).all())
    rows = [
        {"shop": names[shop], "at": moments[index], "level": round(100 * exp(sum(g) / len(g)), 1), "products": len(g)}
        for (shop, index), g in sorted(gaps.items(), key=lambda item: (names[item[0][0]], item[0][1]))
    ]
    return Rows(rows, warnings=conversion.warnings() if conversion else [])


def _moments(first: datetime, last: datetime) -> list[datetime]:
    days = (last - first) / timedelta(days=1)
    step = next((step for step in STEPS_IN_DAYS if days / step < MOST_MOMENTS), days / (MOST_MOMENTS - 1))
    return [last - timedelta(days=round(step * n)) for n in range(int(days / step), -1, -1)]


def _periods(offer_ids: Select[Any] | None, since: datetime) -> Select[Any]:
    shared = select(offer_match.c.product_id).group_by(offer_match.c.product_id).having(func.count() > 1)
    if offer_ids is not None:
        shared = shared.where(
            offer_match.c.product_id.in_(select(offer_match.c.product_id).where(offer_match.c.offer_id.in_(offer_ids)))
        )
    return (
        select(offer_match.c.product_id, offer.c.company_id, *period.c["valid_from", "valid_to", "price", "currency"])
        .select_from(offer_match.join(offer, offer.c.id == offer_match.c.offer_id).join(period))
        .where(offer_match.c.product_id.in_(shared), period.c.price > 0, period.c.flag.is_distinct_from("hundredfold"))
        .where(period.c.availability.is_distinct_from("OutOfStock"))
        .where(period.c.valid_to.is_(None) | (period.c.valid_to > since))
        .order_by(offer_match.c.product_id)
    )


def _lowest_asked(
    periods: Iterable[Sequence[Any]], moments: Sequence[datetime], ends: dict[int, int], conversion: Conversion | None
) -> dict[tuple[int, str | None], dict[int, float]]:
    """For one product, by moment and currency: the logarithm of each shop's lowest price."""
    asked: dict[tuple[int, str | None], dict[int, float]] = defaultdict(dict)
    for _, shop, valid_from, valid_to, price, currency in periods:
        # A price is not carried far past the last look at its shop.
        end = min(bisect_left(moments, valid_to) if valid_to else len(moments), ends.get(shop, 0))
        for index in range(bisect_left(moments, valid_from), end):
            factor = conversion.factor(currency, moments[index].date()) if conversion else 1
            if factor:
                prices = asked[index, None if conversion else currency]
                prices[shop] = min(prices.get(shop, inf), log(price * factor))
    return asked
