"""Advertised reductions, set against the lowest price of the 30 days before."""

from collections import defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any

from sqlalchemy import Subquery, func, select

from webominer.analysis.pricing.reductions import PRIOR_DAYS, reductions
from webominer.analysis.questions.selection import Selection
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.competition import STALE_AFTER, is_believed
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.sql_times import shifted

VERDICTS = ("false", "overstated", "real", "unknown")
COLUMNS = (
    *("shop", "title", "price", "currency", "old_price", "prior_lowest", "verdict", "reason"),
    *("claimed_discount", "real_discount", "began", "last_seen", "url", "offer_id"),
)

LONGEST_GAP = timedelta(days=20)
"""The longest part of the 30 days that may pass with no observation."""
LATEST_START = timedelta(days=3)
"""How far into the 30 days the first observation may lie."""

Look = tuple[datetime, Decimal]


def sales(selection: Selection, verdicts: list[str]) -> Rows:
    for unknown in set(verdicts) - set(VERDICTS):
        raise UsageError(f"there is no verdict {unknown!r}; the verdicts are {', '.join(VERDICTS)}")
    terms, earlier = selection.terms, reductions(selection)
    query = selection.select(
        offer.c.id.label("offer_id"),
        *offer.c["company_id", "title", "url"],
        *terms.c["price", "currency", "old_price"],
        *earlier.c["began", "prior_lowest"],
        selection.observed("last_seen").label("last_seen"),
        is_believed(terms).label("is_believed"),
    )
    query = query.outerjoin(earlier, earlier.c.offer_id == offer.c.id).where(terms.c.old_price.is_not(None))
    looks = _looks_before(selection, earlier)
    rows = [_row(selection, row, looks[row.offer_id]) for row in selection.connection.execute(query)]
    rows.sort(key=lambda row: (VERDICTS.index(row["verdict"]), -(row["claimed_discount"] or 0), row["offer_id"]))
    if rows and all(row["verdict"] == "unknown" for row in rows):
        selection.warn("no sale can be judged yet: that needs prices from the 30 days before it began")
    return Rows((row for row in rows if row["verdict"] in (verdicts or VERDICTS)), COLUMNS, warnings=selection.warnings)


def _looks_before(selection: Selection, earlier: Subquery) -> dict[int, list[Look]]:
    """The prices seen in the 30 days, and before them for as long as a price stays fresh."""
    seen = observation.c
    query = select(*seen["offer_id", "at", "price"]).join(earlier, seen.offer_id == earlier.c.offer_id)
    query = query.where(
        seen.at < earlier.c.began,
        seen.at >= shifted(earlier.c.began, -PRIOR_DAYS - STALE_AFTER),
        seen.price > 0,
        func.coalesce(seen.currency, earlier.c.currency).is_not_distinct_from(earlier.c.currency),
    )
    looks = defaultdict(list)
    for id, at, price in selection.connection.execute(query):
        looks[id].append((at, price))
    return looks


def _row(selection: Selection, found: Any, looks: list[Look]) -> Row:
    verdict, reason, lowest = _verdict(found, sorted(looks))
    row = found._asdict() | {"shop": selection.shop_names[found.company_id], "verdict": verdict, "reason": reason}
    row.update(prior_lowest=lowest, claimed_discount=_discount(found.price, found.old_price))
    row.update(real_discount=_discount(found.price, lowest and min(lowest, found.old_price)))
    for name in ("price", "prior_lowest", "old_price"):  # the old price is never missing, so it comes last
        row[name], row["currency"] = selection.comparable(row[name], found.currency, found.last_seen)
    return {name: row[name] for name in COLUMNS}


def _verdict(found: Any, looks: list[Look]) -> tuple[str, str, Decimal | None]:
    """The verdict, its reason, and the prior lowest price if that is known."""
    if not found.price or not found.is_believed:
        return "unknown", "the price is missing or may be misread", None
    if found.prior_lowest is None:
        return "unknown", "the 30 days before the reduction have no prices to compare with", None
    start, lowest = found.began - PRIOR_DAYS, found.prior_lowest
    inside = [(at, price) for at, price in looks if at >= start]
    gap = max(later - at for at, later in pairwise([start, *(at for at, _ in inside), found.began]))
    is_observed = bool(looks) and looks[0][0] <= start + LATEST_START and gap <= LONGEST_GAP
    if not is_observed:
        # One price as low as today's settles it, whatever happened on the other days.
        lowest = min((price for _, price in inside if price >= lowest), default=None)
        if lowest is None or lowest > found.price:
            return "unknown", f"{gap.days} of the 30 days before the reduction passed with no observation", None
    if found.price >= lowest:
        return "false", "it cost no more than this in the 30 days before", lowest
    if found.old_price <= lowest:
        return "real", "it cost at least the old price throughout the 30 days before", lowest
    return "overstated", "it is cheaper than before, but it cost less than the old price in those 30 days", lowest


def _discount(price: Decimal | None, reference: Decimal | None) -> float | None:
    return max(0.0, round(float(1 - price / reference), 4)) if price and reference else None
