"""Keeping the period, change and anomaly tables equal to what the observations and looks imply."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, select

from webominer.warehouse import rows
from webominer.warehouse.fields import TERMS
from webominer.warehouse.history.events import Look, Sighting, Terms, absences
from webominer.warehouse.history.timeline import Change, Timeline
from webominer.warehouse.schema.core import anomaly, change, observation, offer, period
from webominer.warehouse.schema.identity import card, look

_REPLAYED_AT_ONCE = 500


def state(timeline: Timeline) -> dict[str, Any]:
    """The columns of `offer` that a timeline settles."""
    assert timeline.terms
    return {**timeline.terms._asdict(), "gone": timeline.gone, "flag": timeline.flag, "memory": timeline.memory()}


def append(
    connection: Connection, company_id: int, timelines: Mapping[int, Timeline], continued: Collection[int]
) -> Counter[str]:
    """Store what the timelines found. Those in `continued` go on from a stored period."""
    ends = [
        {"offer": offer_id, "valid_to": timelines[offer_id].steps[0][0]}
        for offer_id in continued
        if timelines[offer_id].steps
    ]
    if ends:
        is_open = (period.c.offer_id == bindparam("offer"), period.c.valid_to.is_(None))
        connection.execute(period.update().where(*is_open), ends)
    periods: list[dict[str, Any]] = []
    changes: list[dict[str, Any]] = []
    anomalies: list[dict[str, Any]] = []
    for offer_id, timeline in timelines.items():
        owner = {"offer_id": offer_id, "company_id": company_id}
        until = [*(step[0] for step in timeline.steps[1:]), None]
        for (start, terms, flag), end in zip(timeline.steps, until, strict=False):
            if terms:
                periods.append(
                    {"offer_id": offer_id, "valid_from": start, "valid_to": end, "flag": flag} | terms._asdict()
                )
        changes += [owner | found._asdict() for found in timeline.changes]
        for at, flag, old, new in timeline.anomalies:
            before = {"previous_price": old.price, "previous_currency": old.currency}
            anomalies.append(owner | {"at": at, "flag": flag} | before | new._asdict())
    for table, found in ((period, periods), (change, changes), (anomaly, anomalies)):
        rows.insert(connection, table, found)
    return Counter([*(row["kind"] for row in changes), *(row["flag"] for row in anomalies)])


def replay(connection: Connection, company_id: int, offer_ids: Collection[int]) -> Counter[str]:
    """Work these offers' histories out anew. Gives the number of changes of each kind that were not known before."""
    found: Counter[str] = Counter()
    ordered = sorted(offer_ids)
    for start in range(0, len(ordered), _REPLAYED_AT_ONCE):
        timelines = _timelines(connection, company_id, ordered[start : start + _REPLAYED_AT_ONCE])
        rows.update(connection, offer, {offer_id: state(timeline) for offer_id, timeline in timelines.items()})
        found.subtract(
            row.flag for row in rows.where_in(connection, select(anomaly.c.flag), anomaly.c.offer_id, timelines)
        )
        found.subtract(_keep_known_changes(connection, timelines))
        rows.delete_in(connection, period.c.offer_id, timelines)
        rows.delete_in(connection, anomaly.c.offer_id, timelines)
        found.update(append(connection, company_id, timelines, ()))
    return found


def _timelines(connection: Connection, company_id: int, offer_ids: list[int]) -> dict[int, Timeline]:
    seen = observation.c
    query = select(
        seen.offer_id, seen.at, card.c.role, card.c.listing_key, seen.confidence, *(seen[name] for name in TERMS)
    )
    sightings: defaultdict[int, list[Sighting]] = defaultdict(list)
    for row in rows.where_in(connection, query.join(card, card.c.id == seen.card_id), seen.offer_id, offer_ids):
        sightings[row[0]].append(Sighting._make((*row[1:5], Terms._make(row[5:]))))
    listings = {offer_id: {one.listing_key for one in of_offer} for offer_id, of_offer in sightings.items()}
    looks: defaultdict[int | None, list[Look]] = defaultdict(list)
    query = select(look.c.ended, look.c.started, look.c.listing_key).where(look.c.company_id == company_id)
    for row in rows.where_in(connection, query, look.c.listing_key, set().union(*listings.values()) - {None}):
        looks[row.listing_key].append(Look._make(row))
    timelines = {offer_id: Timeline() for offer_id in sightings}
    for offer_id, timeline in timelines.items():
        missed = absences(sightings[offer_id], (one for listing in listings[offer_id] for one in looks[listing]))
        timeline.play(sightings[offer_id], missed)
    return timelines


def _keep_known_changes(connection: Connection, timelines: Mapping[int, Timeline]) -> list[str]:
    """Delete the stored changes that no longer hold, and give their kinds. The others keep their rows and ids."""
    unknown = {offer_id: dict.fromkeys(timeline.changes) for offer_id, timeline in timelines.items()}
    query = select(change.c.id, change.c.offer_id, *(change.c[name] for name in Change._fields))
    withdrawn = {}
    for row in rows.where_in(connection, query, change.c.offer_id, timelines):
        stored = Change._make(row[2:])
        if stored in unknown[row.offer_id]:
            del unknown[row.offer_id][stored]
        else:
            withdrawn[row.id] = stored.kind
    rows.delete_in(connection, change.c.id, withdrawn)
    for offer_id, timeline in timelines.items():
        timeline.changes = list(unknown[offer_id])
    return list(withdrawn.values())
