"""One product: its offers, who is the cheapest, and each offer's price over time."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import Any

from sqlalchemy import select

from webominer.analysis.questions.comparison import compare
from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Row
from webominer.warehouse.competition import competed, is_believed
from webominer.warehouse.history.flags import NET
from webominer.warehouse.schema.core import offer, period


def product_prices(selection: Selection, currency: str | None, since: datetime | None) -> Row:
    """Of a selection of one product's offers. The figures are read off the series, so the two always agree."""
    offers = compare(selection).collected()
    series = list(_series(selection, offers, since))
    is_comparable = currency is not None or len({row["shop"] for row in offers}) == 1
    if any(row["competes"] for row in offers) and offers[0]["no_winner_because"]:
        is_comparable = False  # the series lack the prices that could not be converted
    paid = [
        point | {"name": line["name"]}
        for line in series
        for point in line["points"]
        if is_comparable and point["value"] is not None and not point["out"]
    ]
    cheapest = next((row for row in offers if row["cheapest"]), None)
    converted = {row["currency"] for row in offers if row.get("converted_currency")} - {currency}
    return {
        "product_id": offers[0]["product_id"],
        "currency": currency,
        "currencies": sorted({row["currency"] for row in offers} - {None}),
        "offers": offers,
        "cheapest": cheapest,
        "no_winner_because": offers[0]["no_winner_because"],
        "now": cheapest and cheapest.get("converted_price", cheapest["price"]),
        "series": series,
        "lowest": min(paid, key=itemgetter("value"), default=None),
        "highest": max(paid, key=itemgetter("value"), default=None),
        "usual": _mean_lowest(series) if paid else None,
        "conversion": _conversion_note(converted, currency),
        "warnings": selection.warnings,
    }


def _conversion_note(converted: set[str], currency: str | None) -> str | None:
    if not converted:
        return None
    return (
        f"Prices in {', '.join(sorted(converted))} are shown in {currency} at one rate, that of the day on which the "
        "offer was last seen. A line moves only when the shop changes its price."
    )


def _series(selection: Selection, offers: Sequence[Row], since: datetime | None) -> Iterator[Row]:
    """A point holds until the next. Its value is None while the offer is gone or its price is doubtful."""
    by_id = {row["offer_id"]: row for row in offers}
    query = select(period, is_believed(period).label("is_believed"), competed().label("competed"))
    query = query.join(offer, offer.c.id == period.c.offer_id).where(period.c.offer_id.in_(by_id))
    if since:
        query = query.where(period.c.valid_to.is_(None) | (period.c.valid_to > since))
    steps: dict[int, dict[datetime, Row]] = {}
    for row in selection.connection.execute(query.order_by(period.c.valid_from)):
        points = steps.setdefault(row.offer_id, {})
        start = max(row.valid_from, since or row.valid_from)
        points[start] = {"at": start, **_point(selection, row, by_id[row.offer_id]["last_seen"])}
        if row.valid_to:
            points[row.valid_to] = {"at": row.valid_to, "value": None}
    per_shop = Counter(row["shop"] for row in offers)
    for each in sorted(offers, key=itemgetter("shop", "offer_id")):
        line = list(steps.get(each["offer_id"], {}).values())
        if any(point["value"] is not None for point in line) and each["last_seen"] >= line[0]["at"]:
            name = each["shop"] + (f" (offer {each['offer_id']})" if per_shop[each["shop"]] > 1 else "")
            until = max(each["last_seen"], line[-1]["at"])
            yield {"name": name, "offer_id": each["offer_id"], "until": until, "points": line}


def _mean_lowest(series: Sequence[Mapping[str, Any]]) -> Decimal | None:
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


def _point(selection: Selection, row: Any, last_seen: datetime) -> Row:
    value = row.price if row.is_believed else None
    if selection.conversion:
        # With each step at the rate of its own day, the rate's drift would look like changes of price.
        value = selection.converted(value, row.currency, last_seen)
    return {
        "value": value,
        "price": row.price,
        "currency": row.currency,
        "sale": bool(row.price and row.old_price and row.old_price > row.price),
        "out": not row.competed,
        "out_because": None if row.competed else _why_out(row),
    }


def _why_out(row: Any) -> str | None:
    if row.availability == "OutOfStock":
        return "out of stock"
    reasons = {
        "without tax": row.flag == NET,
        "pre-order": row.availability == "PreOrder",
        "from price": row.price_is_from,
    }
    return next(filter(reasons.get, reasons), None)
