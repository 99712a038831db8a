"""The offers that a watch looks at in one check."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sqlalchemy import Connection, func

from webominer.analysis.alerts.watches import Watch
from webominer.analysis.amounts import money, read_price
from webominer.analysis.pricing.market import Market
from webominer.analysis.questions.filters import Filters
from webominer.analysis.questions.selection import Selection
from webominer.warehouse.competition import Exclusion, is_in_stock
from webominer.warehouse.history.flags import NET
from webominer.warehouse.schema.core import offer

FRESH = timedelta(days=7)
"""An event needs a price that was seen this recently."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """An offer that competes and was seen lately."""

    offer_id: int
    price: Decimal | None
    currency: str | None
    last_seen: datetime
    state: str | None = None
    """For a condition that is a state and holds now, the event's text."""
    own_offer_id: int | None = None
    own_sku: str | None = None


@dataclass(frozen=True)
class Candidates:
    offers: list[Candidate]
    currency: str | None
    """That of the watch's price limits, if it has any."""
    warnings: list[str]


def candidates(connection: Connection, watch: Watch) -> Candidates:
    filters = Filters.of(watch.search.get("words"), {name: it for name, it in watch.search.items() if name != "words"})
    filters = replace(filters, currency=filters.currency or watch.currency)
    bounds = filter(None, (read_price("a price limit", it) for it in (filters.min_price, filters.max_price)))
    if (limits := [*watch.condition.limits, *bounds]) and not filters.currency:
        unlimited = Selection(connection, replace(filters, min_price=None, max_price=None))
        filters = replace(filters, currency=unlimited.currency_for(*limits))
    selection = Selection(connection, filters)
    if limits:
        selection.currency_for(*limits)  # refuses a sign that contradicts the currency
    found = list((_rivals if watch.condition.kind == "undercuts" else _offers)(selection, watch))
    return Candidates(found, filters.currency if limits else None, selection.warnings)


def _offers(selection: Selection, watch: Watch) -> Iterator[Candidate]:
    condition, oldest = watch.condition, datetime.now(UTC) - FRESH
    is_about_stock = condition.kind == "back_in_stock"
    waived = [Exclusion.NO_PRICE, Exclusion.FROM_PRICE] if is_about_stock else []
    if not condition.is_a_state:  # the offer is compared only with its own past
        waived.append(Exclusion.WITHOUT_TAX)
    query = selection.select(*offer.c["id", "price", "currency", "last_seen", "flag"]).where(
        selection.exclusion(waived).is_(None)
    )
    rows = selection.connection.execute(query.where(is_in_stock(offer)) if is_about_stock else query).all()
    newest = selection.connection.scalar(selection.select(func.max(offer.c.last_seen)))
    if newest and newest < oldest:
        selection.warn(f"none of its offers was seen in the last {FRESH.days} days, so none can cause an event")
    conversion = selection.conversion
    text = condition.describe(conversion.currency if conversion else None)
    for id, price, currency, last_seen, flag in rows:
        if last_seen < oldest:
            continue
        is_under = False
        if condition.kind == "under":
            compared = selection.converted(price, currency, last_seen) if conversion else price
            if compared is None:
                continue  # it is judged once there is a rate
            is_under = compared < Decimal(condition.value)
        state = f"{text}, without tax" if flag == NET else text
        yield Candidate(id, price, currency, last_seen, state if is_under else None)


def _rivals(selection: Selection, watch: Watch) -> Iterator[Candidate]:
    """Each rival's offer once, against the dearest own offer of its product. The filters may fit either of the two."""
    wanted = set(selection.connection.scalars(selection.select(offer.c.id)))
    market = Market(selection.connection, watch.condition.value, Filters(currency=watch.search.get("currency")))
    standings = market.standings(FRESH)
    market.explain(standings)
    for warning in market.warnings:
        selection.warn(warning)
    found = {}
    priced = [(amount, standing) for standing in standings if (amount := standing.amount(shipping=True))]
    for amount, standing in sorted(priced, key=lambda it: it[0]):
        own = standing.offer
        for rival in standing.rivals:
            its = rival.offer
            if own.offer_id in wanted or its.offer_id in wanted:
                shipping = " with shipping" if own.shipping or its.shipping else ""
                text = f"below your {money(amount, standing.currency)}{shipping} for {own.title}"
                state = text if rival.amount < amount else None
                found[its.offer_id] = Candidate(
                    its.offer_id, its.price, its.currency, its.last_seen, state, own.offer_id, own.sku
                )
    return iter(found.values())
