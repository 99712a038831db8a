"""Turn what a watch sees now into events, and those into messages that wait to be sent."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from webominer.analysis.alerts.channels import inert
from webominer.analysis.alerts.conditions import Condition, Offer, amount
from webominer.analysis.alerts.watches import Watch
from webominer.warehouse.schema.alerts import alert, unsent_message, watch, watch_address, watch_mark
from webominer.warehouse.schema.core import offer

LISTED_IN_A_MESSAGE = 20

Event = tuple[Offer, str]


@dataclass(frozen=True)
class Sighting:
    """What a watch sees now."""

    followed: Sequence[Offer]
    """The offers whose marks are kept."""
    wanted: Set[int]
    """The ids of those among them whose events are told."""


def record(connection: Connection, watched: Watch, sighting: Sighting) -> int:
    """Store the new marks, the events and their messages together. Return the number of events."""
    now = datetime.now(UTC).replace(microsecond=0)
    unchanged = update(watch).where(watch.c.id == watched.id, watch.c.checks == watched.checks)
    if not connection.execute(unchanged.values(checks=watched.checks + 1, checked_at=now, problem=None)).rowcount:
        return 0  # another process checked it meanwhile, so this sighting may be the older one
    of_watch = select(watch_mark.c.offer_id, watch_mark.c.mark).where(watch_mark.c.watch_id == watched.id)
    before = {row.offer_id: row.mark for row in connection.execute(of_watch)}
    trusted = set(connection.scalars(select(offer.c.id).where(offer.c.flag.is_distinct_from("hundredfold"))))
    after, events = advance(watched.condition, before, sighting, trusted)
    _store_marks(connection, watched.id, before, after)
    if events:
        _store_events(connection, watched, events, now)
    return len(events)


def advance(
    condition: Condition, before: Mapping[int, str], sighting: Sighting, trusted: Set[int]
) -> tuple[dict[int, str | None], list[Event]]:
    after = {id: condition.mark_when_absent(mark) if id in trusted else mark for id, mark in before.items()}
    events = []
    for seen in sighting.followed:
        id = seen["offer_id"]
        if id in trusted:
            after[id], event = condition.step(before.get(id), seen)
            if event and id in sighting.wanted:
                events.append((seen, event))
    return after, events


def message(name: str, events: Sequence[Event], at: datetime) -> tuple[str, str]:
    """The title and the body that tell of one check's events."""
    parts = []
    for seen, event in events[:LISTED_IN_A_MESSAGE]:
        price = "No price" if seen["price"] is None else amount(seen["price"], seen["currency"])
        lines = [inert((seen["title"] or "Untitled offer")[:200]), inert(f"{price} at {seen['shop']}: {event}")]
        parts.append("\n".join([*lines, *([inert(seen["url"])] if seen["url"] else [])]))
    if (more := len(events) - LISTED_IN_A_MESSAGE) > 0:
        parts.append(f"And {more} more: see `webominer watch --alerts`.")
    parts.append(f"Checked {at:%Y-%m-%d %H:%M} UTC.")
    return inert(f"{name}: {len(events)} {'offer' if len(events) == 1 else 'offers'}"), "\n\n".join(parts)


def _store_marks(
    connection: Connection, watch_id: int, before: Mapping[int, str], after: Mapping[int, str | None]
) -> None:
    changed = {id: mark for id, mark in after.items() if mark != before.get(id)}
    if old := [{"old": id} for id in changed if id in before]:
        outdated = delete(watch_mark).where(watch_mark.c.watch_id == watch_id)
        connection.execute(outdated.where(watch_mark.c.offer_id == bindparam("old")), old)
    if new := [{"watch_id": watch_id, "offer_id": id, "mark": mark} for id, mark in changed.items() if mark]:
        connection.execute(insert(watch_mark), new)


def _store_events(connection: Connection, watched: Watch, events: Sequence[Event], now: datetime) -> None:
    connection.execute(
        insert(alert).values(watch_id=watched.id, at=now),
        [
            {"offer_id": seen["offer_id"], "price": seen["price"], "currency": seen["currency"], "event": event}
            for seen, event in events
        ],
    )
    title, body = message(watched.name, events, now)
    for id in connection.scalars(select(watch_address.c.id).where(watch_address.c.watch_id == watched.id)).all():
        connection.execute(insert(unsent_message).values(address_id=id, title=title, body=body, due_at=now))
