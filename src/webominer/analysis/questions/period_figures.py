"""What offers cost over a stretch of time, and how their reviews grew."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, or_, select

from webominer.output.rows import Row
from webominer.warehouse.competition import LAST_PRICE_HOLDS, competed, is_believed
from webominer.warehouse.history.flags import NET
from webominer.warehouse.money import rounded
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import observation, offer, period

PRICES = ("low", "high", "mean")
COLUMNS = (*PRICES, "days_listed", "days_on_sale", "sale_share", "review_growth")

DAY = timedelta(days=1)


def add_period_figures(
    connection: Connection, rows: list[Row], since: datetime, until: datetime | None, only_competing: bool
) -> None:
    """In each offer's own currency. A time in another currency, with another tax basis or in doubt is left out."""
    by_id = {row["offer_id"]: row for row in rows}
    for row in rows:
        row.update(dict.fromkeys(COLUMNS))
    query = select(
        *period.c["offer_id", "valid_from", "valid_to", "price", "old_price", "currency", "flag"], offer.c.last_seen
    )
    query = query.join(offer, offer.c.id == period.c.offer_id).where(
        among(period.c.offer_id, by_id),
        or_(period.c.valid_to.is_(None), period.c.valid_to > since),
        period.c.price.is_not(None),
        competed() if only_competing else is_believed(period),
    )
    found = connection.execute(query.order_by(period.c.offer_id, period.c.valid_from))
    for id, (*periods,) in groupby(found, key=lambda it: it[0]):
        basis = by_id[id]["currency"], periods[-1].flag == NET
        by_id[id].update(_figures((it for it in periods if (it.currency, it.flag == NET) == basis), since, until))
    counted = select(observation.c.review_count).where(
        observation.c.offer_id == offer.c.id, observation.c.review_count.is_not(None), observation.c.at >= since
    )
    counted = counted.where(observation.c.at <= until) if until else counted
    first, last = (
        counted.order_by(it).limit(1).scalar_subquery() for it in (observation.c.at, observation.c.at.desc())
    )
    for id, growth in connection.execute(select(offer.c.id, last - first).where(among(offer.c.id, by_id))):
        by_id[id]["review_growth"] = growth


def _figures(periods: Iterable[Any], since: datetime, until: datetime | None) -> Row:
    prices = []
    listed = on_sale = 0.0
    weighted = Decimal(0)
    for _, start, end, price, old_price, *_, last_seen in periods:
        end = end or last_seen + LAST_PRICE_HOLDS
        seconds = (min(end, until or end) - max(start, since)).total_seconds()
        if seconds > 0:
            prices.append(price)
            listed += seconds
            on_sale += seconds if old_price and old_price > price else 0
            weighted += price * Decimal(seconds)
    if not prices:
        return {}
    return {
        "low": min(prices),
        "high": max(prices),
        "mean": prices[0] if len(set(prices)) == 1 else rounded(weighted / Decimal(listed)),
        "days_listed": round(listed / DAY.total_seconds(), 1),
        "days_on_sale": round(on_sale / DAY.total_seconds(), 1),
        "sale_share": round(on_sale / listed, 3),
    }
