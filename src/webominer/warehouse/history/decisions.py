"""Readings that wait for confirmation, and what the user or an audit decides about them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from webominer.errors import UsageError
from webominer.warehouse import rows, shops
from webominer.warehouse.history.flags import FLAGS, WAITING
from webominer.warehouse.history.mending import marked
from webominer.warehouse.history.observations import ACCEPTED, REJECTED
from webominer.warehouse.history.replay import replay
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.schema.core import anomaly, company, observation, offer
from webominer.warehouse.schema.history import reading_method, template_audit

_OF_THE_DOUBT = ("at", "previous_price", "price", "currency", "flag")
DOUBT_COLUMNS = ("offer_id", "shop", "title", *_OF_THE_DOUBT, "reason", "url", "page_id")


def waiting(connection: Connection, company_id: int | None, offer_ids: Collection[int] | None) -> list[dict[str, Any]]:
    """A row for each current offer with a reading that waits. Every one of `offer_ids` must have one."""
    other = anomaly.alias().c
    latest = select(func.max(other.at)).where(other.offer_id == offer.c.id, other.flag == offer.c.flag)
    query = select(offer.c.id, company.c.name, offer.c.title, *anomaly.c[_OF_THE_DOUBT], *offer.c["url", "page_id"])
    query = query.select_from(anomaly.join(offer).join(company)).order_by(company.c.name, offer.c.id)
    query = query.where(offer.c.flag.in_(WAITING), ~offer.c.gone, anomaly.c.at == latest.scalar_subquery())
    if company_id is not None:
        query = query.where(anomaly.c.company_id == company_id)
    wanted = None if offer_ids is None else set(offer_ids)
    found = [
        dict(zip(DOUBT_COLUMNS, (*row[:-2], f"the price {FLAGS[row.flag]}", *row[-2:]), strict=True))
        for row in connection.execute(query)
        if wanted is None or row.id in wanted
    ]
    if unknown := (wanted or set()) - {row["offer_id"] for row in found}:
        raise UsageError(f"no price of offer {min(unknown)} is waiting; `webominer doubts` lists those that are")
    return found


def decide(connection: Connection, doubts: list[dict[str, Any]], is_accepted: bool) -> Counter[str]:
    """An accepted reading becomes a change, on the day when it was first seen. A rejected one is passed over."""
    seen = observation.c
    marks = marked(ACCEPTED if is_accepted else REJECTED)
    by_shop: defaultdict[str, list[int]] = defaultdict(list)
    for one in doubts:
        alike = (seen.offer_id == one["offer_id"], seen.at >= one["at"], seen.price == one["price"])
        connection.execute(observation.update().where(*alike).values(marks=marks))
        by_shop[one["shop"]].append(one["offer_id"])
    counts: Counter[str] = Counter()
    for shop, offer_ids in by_shop.items():
        counts.update(replay(connection, shops.require(connection, shop), dict.fromkeys(offer_ids)))
    return counts


def reconsider(connection: Connection, company_id: int) -> Counter[str]:
    """Judge the doubtful readings of the last visit again, now that all its pages are in."""
    return _replay_last_visits(connection, company_id, offer.c.flag == "doubtful")


def _replay_last_visits(connection: Connection, company_id: int, condition: ColumnElement[bool]) -> Counter[str]:
    chosen = select(offer.c.id, offer.c.last_seen).where(offer.c.company_id == company_id, condition)
    return replay(connection, company_id, {row.id: row.last_seen + SAME_VISIT for row in connection.execute(chosen)})


def mark_template(
    connection: Connection, company_id: int, template: str, verdict: str, at: datetime, slot: str | None = None
) -> Counter[str]:
    """Store an audit's verdict. "failed" flags the template's prices from this visit on.

    "verified" accepts its doubtful readings: all of them, or those from the `slot` that product pages bore out.
    """
    shops.lock(connection, [company_id])
    audit, known, seen = template_audit.c, reading_method.c, observation.c
    of_template = (audit.company_id == company_id, audit.template == template)
    before = connection.execute(select(audit.verdict, audit.since).where(*of_template)).first()
    since = before.since if before and before.verdict == verdict else at - SAME_VISIT
    audited = {"company_id": company_id, "template": template, "verdict": verdict, "price_slot": slot, "since": since}
    rows.put(connection, template_audit, [audited])
    methods = select(known.key).where(known.company_id == company_id, known.template == template)
    read_so = select(seen.offer_id).where(seen.company_id == company_id).distinct()
    counts: Counter[str] = Counter()
    if (verdict == "failed") != bool(before and before.verdict == "failed"):
        recent = seen.at >= (since if verdict == "failed" or not before else before.since)
        offers = select(offer.c.id).where(offer.c.company_id == company_id)
        affected = read_so.where(seen.offer_id.in_(offers), seen.method_key.in_(methods), recent)
        counts.update(replay(connection, company_id, dict.fromkeys(connection.scalars(affected))))
    if verdict == "verified":
        _replay_last_visits(connection, company_id, ~offer.c.gone)  # for their confidence
        verified = seen.method_key.in_(methods.where(known.price_slot == slot) if slot else methods)
        doubts = [
            one
            for one in waiting(connection, company_id, None)
            if one["flag"] == "doubtful"
            and connection.scalar(read_so.where(seen.offer_id == one["offer_id"], seen.at == one["at"], verified))
        ]
        counts.update(decide(connection, doubts, is_accepted=True))
    return counts
