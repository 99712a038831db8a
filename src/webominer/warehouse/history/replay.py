"""Working out anew just that part of offers' histories which new evidence can alter."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import rows, shops
from webominer.warehouse.history.derived_tables import Stretch, rewrite
from webominer.warehouse.history.evidence import Evidence
from webominer.warehouse.history.state import State
from webominer.warehouse.history.timeline import Timeline
from webominer.warehouse.schema.core import offer

_AT_ONCE = 500
_VERIFIED = 0.95  # the least confidence of a price whose template has passed an audit
_FIRST_WINDOW = timedelta(days=3)
Columns = dict[int, dict[str, Any]]


def replay(
    connection: Connection,
    company_id: int,
    news: Mapping[int, datetime | None],
    added: Collection[int] = (),
    columns: Columns | None = None,
) -> Counter[str]:
    """Gives how many more changes of each kind, and flags, the history now has.

    `news` has the time of each offer's earliest new evidence, or None if all its history may be affected. Where that
    evidence is nothing but new pages, `added` has their ids. `columns` are other new values of offers. They are written
    together with the history's, because PostgreSQL makes a new copy of a row for each write.
    """
    counts: Counter[str] = Counter()
    if not news:
        return counts
    shops.lock(connection, [company_id])
    evidence, columns = Evidence(connection, company_id), columns or {}
    query = select(*offer.c["id", "checkpoint", "memory"])
    recent: defaultdict[date | None, list[rows.AnyRow]] = defaultdict(list)
    backfilled: dict[int, datetime] = {}
    for row in rows.where_in(connection, query, offer.c.id, news):
        at = news[row.id]
        if at and row.checkpoint and at > row.checkpoint:
            recent[row.checkpoint.date()].append(row)
        elif at and row.checkpoint and added:
            backfilled[row.id] = row.checkpoint
        else:
            recent[None].append(row)
    for chunk in rows.chunks(backfilled, _AT_ONCE):
        start = max(at for offer_id in chunk if (at := news[offer_id]))
        stretches = _beginnings(evidence, {key: backfilled[key] for key in chunk}, start, set(added))
        counts.update(rewrite(connection, company_id, stretches))
        recent[None] += rows.where_in(connection, query, offer.c.id, set(chunk) - stretches.keys())
    for day, alike in recent.items():
        for chunk in rows.chunks(alike, _AT_ONCE):
            counts.update(_to_the_end(connection, company_id, evidence, chunk, day is None, columns))
    rows.update(connection, offer, columns)
    if added:
        beside = {key: at for key, at in evidence.moved_beside(added).items() if key not in news}
        counts.update(replay(connection, company_id, beside))
    return counts


def _to_the_end(
    connection: Connection,
    company_id: int,
    evidence: Evidence,
    offers: list[rows.AnyRow],
    is_whole: bool,
    others: Columns,
) -> Counter[str]:
    """Takes the columns that it writes out of `others`."""
    starts = {row.id: (None, None) if is_whole else (row.checkpoint, row.memory) for row in offers}
    seen = evidence.observations(starts, None if is_whole else min(row.checkpoint for row in offers), None)
    states = {}
    for offer_id, observations in seen.items():
        since, memory = starts[offer_id]
        states[offer_id] = State.from_json(memory, evidence.methods) if memory else State()
        observations[:] = [one for one in observations if since is None or one.at >= since]
    looks = evidence.looks(seen, states, None)
    stretches: dict[int, Stretch] = {}
    columns: Columns = {}
    for offer_id, state in states.items():
        timeline = Timeline(state, evidence.moved_with).play(seen[offer_id], looks[offer_id])
        stretches[offer_id] = Stretch(timeline, starts[offer_id][0], None)
        checkpoint, memory = timeline.checkpoint or starts[offer_id]
        assert state.current
        basis = state.believed or state.current
        columns[offer_id] = {
            **others.pop(offer_id, {}),
            **state.current.terms._asdict(),
            "confidence": max(basis.confidence, _VERIFIED * basis.method.is_verified),
            "gone": state.gone,
            "flag": state.flag,
            "checkpoint": checkpoint,
            "memory": memory,
        }
    rows.update(connection, offer, columns)
    return rewrite(connection, company_id, stretches)


def _beginnings(
    evidence: Evidence, checkpoints: dict[int, datetime], start: datetime, added: set[int]
) -> dict[int, Stretch]:
    """Old pages alter a history only until it reaches the state that it had without them."""
    stretches: dict[int, Stretch] = {}
    latest_added = evidence.last_seen_on(added)
    window = _FIRST_WINDOW
    while left := [key for key, end in checkpoints.items() if key not in stretches and start + window < end]:
        seen = evidence.observations(left, None, start + window)
        looks = evidence.looks(seen, defaultdict(State), start + window)
        for offer_id, observations in seen.items():
            new = Timeline(State(), evidence.moved_with).play(observations, looks[offer_id])
            if new.checkpoint and new.checkpoint.at > latest_added[offer_id]:
                before = [one for one in observations if one.page_id not in added]
                if Timeline(State(), evidence.moved_with).play(before, looks[offer_id]).checkpoint == new.checkpoint:
                    stretches[offer_id] = Stretch(new, None, new.checkpoint.at)
        window *= 4
    return stretches
