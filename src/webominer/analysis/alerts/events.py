"""Finding a watch's new events among the warehouse's changes, and storing them with their messages."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, or_, select, update

from webominer.analysis.alerts.candidates import FRESH, Candidate, candidates
from webominer.analysis.alerts.conditions import Told, is_cooling_down, is_restock
from webominer.analysis.alerts.listing import is_standing
from webominer.analysis.alerts.watches import Watch, note_product
from webominer.warehouse.competition import is_believed
from webominer.warehouse.rows import among, put
from webominer.warehouse.schema import alerts as tables
from webominer.warehouse.schema.alerts import alert, unsent_message, watch_address, watch_mark
from webominer.warehouse.schema.core import change, offer

_NEVER = datetime(1900, 1, 1, tzinfo=UTC)


class Mark(NamedTuple):
    """What a watch remembers of an offer."""

    handled_until: datetime
    """The time of the latest change that has been judged. Mending older history therefore causes no event."""
    is_told: bool
    """Whether the state that was last told of still holds."""


class Event(NamedTuple):
    candidate: Candidate
    text: str
    change: Any | None
    """The row of `change` that caused it, and with which it is withdrawn."""


class Check:
    """One watch's new events and marks, read at one moment."""

    def __init__(self, connection: Connection, watch: Watch) -> None:
        self.watch, self.found = watch, candidates(connection, watch)
        self.events: list[Event] = []
        stored = connection.execute(select(watch_mark).where(watch_mark.c.watch_id == watch.id))
        self._before = {row.offer_id: Mark(row.handled_until, row.is_told) for row in stored}
        self._told = _last_told(connection, watch.id)
        self._marks = self._of_absent_offers(connection)
        offers = self.found.offers
        latest = _latest_times(connection, {id for it in offers for id in (it.offer_id, it.own_offer_id) if id})
        news = {}
        for each in offers:
            mark = self._before.get(each.offer_id)
            at = max(latest.get(each.offer_id, _NEVER), latest.get(each.own_offer_id or 0, _NEVER))
            if mark is None or at > mark.handled_until:
                news[each.offer_id] = each
            is_told = bool(mark and mark.is_told and each.state)
            self._marks[each.offer_id] = Mark(max(at, mark.handled_until) if mark else at, is_told)
        wanted = [id for id, each in news.items() if each.state or not watch.condition.is_a_state]
        changes = self._changes(connection, wanted)
        for id, each in news.items():
            self._judge(each, changes[id])

    def _of_absent_offers(self, connection: Connection) -> dict[int, Mark]:
        """A told state ends when its offer is no candidate, unless its price is merely unknown for now."""
        told = [id for id, mark in self._before.items() if mark.is_told]
        is_unknown = or_(~is_believed(offer), offer.c.price.is_(None), offer.c.last_seen < datetime.now(UTC) - FRESH)
        ended = select(offer.c.id).where(among(offer.c.id, told), or_(offer.c.gone, ~is_unknown))
        return {id: self._before[id]._replace(is_told=False) for id in connection.scalars(ended)}

    def _changes(self, connection: Connection, offer_ids: list[int]) -> dict[int, list[Any]]:
        """The latest first. Changes from before the watch, and old archives that were loaded later, are left out."""
        query = select(change).where(among(change.c.offer_id, offer_ids), change.c.at >= self.watch.started_at - FRESH)
        if not self.watch.condition.is_a_state:
            query = query.where(change.c.id > self.watch.after_change_id)
        found = defaultdict(list)
        for row in connection.execute(query.order_by(change.c.at.desc(), (change.c.kind == "price").desc())):
            found[row.offer_id].append(row)
        return found

    def _judge(self, candidate: Candidate, changes: list[Any]) -> None:
        condition, mark = self.watch.condition, self._before.get(candidate.offer_id)
        told = self._told.get(candidate.offer_id)
        new = [each for each in changes if mark is None or each.at > mark.handled_until]
        if condition.is_a_state:
            self._judge_state(candidate, new[0] if new else None, mark, told)
        elif condition.kind == "back_in_stock":
            if (restock := next(filter(is_restock, new), None)) and not is_cooling_down(told, restock):
                self.events.append(Event(candidate, "back in stock", restock))
        else:
            moves = [it for it in changes if it.kind == "price" and (told is None or it.at > told.changed_at)]
            if moves and moves[0] in new and _is_its_price(moves[0], candidate) and (text := condition.move(moves)):
                self.events.append(Event(candidate, text, moves[0]))

    def _judge_state(self, candidate: Candidate, cause: Any | None, mark: Mark | None, told: Told | None) -> None:
        if not candidate.state:
            return
        if cause and not _is_its_price(cause, candidate):
            if mark:
                return  # the price has moved since, with no change
            cause = None
        is_lower = bool(told and told.currency == candidate.currency and (candidate.price or 0) < (told.price or 0))
        is_repeat = bool(told and mark and (mark.is_told or (cause and is_cooling_down(told, cause))))
        if (is_lower and cause) or not is_repeat:
            self.events.append(Event(candidate, candidate.state, cause))
        self._marks[candidate.offer_id] = self._marks[candidate.offer_id]._replace(is_told=True)

    def store(self, connection: Connection) -> int:
        """Store the marks, the events and their messages together. Returns the number of events."""
        watch, row, now = self.watch, tables.watch, datetime.now(UTC).replace(microsecond=0)
        unchanged = update(row).where(row.c.id == watch.id, row.c.checks == watch.checks)
        checked = unchanged.values(checks=watch.checks + 1, checked_at=now, problem=None, currency=self.found.currency)
        if not connection.execute(checked).rowcount:
            return 0  # another process has checked or edited it meanwhile
        note_product(connection, watch.id, watch.search.get("product_id"))
        marks = {id: mark for id, mark in self._marks.items() if mark != self._before.get(id)}
        # An offer may have been merged or removed since it was read.
        ids = {*marks, *(event.candidate.offer_id for event in self.events)}
        existing = set(connection.scalars(select(offer.c.id).where(among(offer.c.id, ids))))
        kept = [
            {"watch_id": watch.id, "offer_id": id, **mark._asdict()} for id, mark in marks.items() if id in existing
        ]
        put(connection, watch_mark, kept)
        if events := [event for event in self.events if event.candidate.offer_id in existing]:
            _store_events(connection, watch.id, watch.checks + 1, events, now)
        return len(events)


def _is_its_price(cause: Any, candidate: Candidate) -> bool:
    return bool((cause.price, cause.currency) == (candidate.price, candidate.currency))


def _latest_times(connection: Connection, offer_ids: Collection[int]) -> dict[int, datetime]:
    query = select(change.c.offer_id, func.max(change.c.at)).where(among(change.c.offer_id, offer_ids))
    return dict(connection.execute(query.group_by(change.c.offer_id)).all())


def _last_told(connection: Connection, watch_id: int) -> dict[int, Told]:
    query = select(alert).where(alert.c.watch_id == watch_id, is_standing()).order_by(alert.c.id)
    return {row.offer_id: Told(row.changed_at or row.at, row.price, row.currency) for row in connection.execute(query)}


def _store_events(connection: Connection, watch_id: int, number: int, events: Sequence[Event], now: datetime) -> None:
    rows = [
        {
            **{name: getattr(candidate, name) for name in ("offer_id", "price", "currency", "own_sku")},
            "event": text,
            "changed_at": cause.at if cause else candidate.last_seen,
            # A "new" change moves when older pages are loaded, which does not make its event false.
            "change_kind": cause.kind if cause and cause.kind != "new" else None,
            "previous_price": cause.previous_price if cause else None,
        }
        for candidate, text, cause in events
    ]
    connection.execute(insert(alert).values(watch_id=watch_id, at=now, check_number=number), rows)
    for id in connection.scalars(select(watch_address.c.id).where(watch_address.c.watch_id == watch_id)).all():
        connection.execute(insert(unsent_message).values(address_id=id, check_number=number, due_at=now))
