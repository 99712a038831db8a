"""Offers' prices as steps on one axis."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Row, select

from webominer.analysis.conversion import Conversion
from webominer.warehouse.schema.core import period


def price_steps(
    connection: Connection, offer_ids: Sequence[int], currency: str | None, since: datetime | None
) -> tuple[dict[int, list[dict[str, Any]]], list[str]]:
    """Each offer's points in `currency`, and warnings. A point holds until the next; its value is None in a gap."""
    rows = select(period).where(period.c.offer_id.in_(offer_ids)).order_by(period.c.offer_id, period.c.valid_from)
    if since:
        rows = rows.where(period.c.valid_to.is_(None) | (period.c.valid_to > since))
    conversion = Conversion(connection, currency) if currency else None
    steps: dict[int, dict[datetime, dict[str, Any]]] = {}
    for row in connection.execute(rows):
        points = steps.setdefault(row.offer_id, {})
        start = max(row.valid_from, since or row.valid_from)
        points[start] = _point(row, start, conversion)
        if row.valid_to:
            points[row.valid_to] = {"at": row.valid_to, "value": None}
    return {id: list(points.values()) for id, points in steps.items()}, conversion.warnings() if conversion else []


def mean_lowest(series: Sequence[Mapping[str, Any]]) -> Decimal | None:
    """The lowest price that could be paid, averaged over the time in which any could. A series ends at its `until`."""
    turns: list[tuple[Any, int, Any]] = [
        (point["at"], line, None if point.get("out") else point["value"])
        for line, each in enumerate(series)
        for point in [*each["points"], {"at": each["until"], "value": None}]
    ]
    asked: dict[int, Decimal | None] = {}
    total, seconds = Decimal(0), 0
    for (at, line, value), (end, _, _) in pairwise(sorted(turns, key=itemgetter(0))):
        asked[line] = value
        if prices := [price for price in asked.values() if price is not None]:
            lasted = round((end - at).total_seconds())
            total, seconds = total + min(prices) * lasted, seconds + lasted
    return round(total / seconds, 2 if total >= seconds else 4) if seconds else None


def _point(row: Row[Any], start: datetime, conversion: Conversion | None) -> dict[str, Any]:
    value = None if row.flag == "hundredfold" else row.price
    if conversion:
        value = conversion.convert(value, row.currency, start.date())
    return {
        "at": start,
        "value": value,
        "price": row.price,
        "currency": row.currency,
        "sale": bool(row.price and row.old_price and row.old_price > row.price),
        "out": row.availability == "OutOfStock",
    }
