"""Keeping the period, change and anomaly tables equal to what the timelines say."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, or_, select

from webominer.warehouse import rows
from webominer.warehouse.fields import TERMS
from webominer.warehouse.history.timeline import Anomaly, Change, Timeline
from webominer.warehouse.schema.core import anomaly, change, period

_PERIOD = ("offer_id", "valid_from", "valid_to", "flag", *TERMS)


class Stretch(NamedTuple):
    """A timeline, and the time for which it replaces what is stored."""

    timeline: Timeline
    since: datetime | None
    until: datetime | None

    def covers(self, at: datetime) -> bool:
        return (self.since is None or at >= self.since) and (self.until is None or at < self.until)


def rewrite(connection: Connection, company_id: int, stretches: Mapping[int, Stretch]) -> Counter[str]:
    """Gives how many more changes of each kind, and flags, there now are."""
    counts: Counter[str] = Counter()
    if not stretches:
        return counts
    starts, ends = ([getattr(one, name) for one in stretches.values()] for name in ("since", "until"))
    since, until = None if None in starts else min(starts), None if None in ends else max(ends)
    _rewrite_periods(connection, stretches, since, until)
    for table, names, found in ((change, Change._fields, "changes"), (anomaly, Anomaly._fields, "anomalies")):
        wanted = {
            (offer_id, *row): None
            for offer_id, one in stretches.items()
            for row in getattr(one.timeline, found)
            if one.covers(row.at)
        }
        query = select(*table.c["offer_id", *names], *table.primary_key).where(*rows.within(table.c.at, since, until))
        stale = []
        for row in rows.where_in(connection, query, table.c.offer_id, stretches):
            if stretches[row[0]].covers(row[1]) and wanted.pop(tuple(row[: len(names) + 1]), True):
                stale.append(row)
        new = [dict(zip(("offer_id", *names), row, strict=True), company_id=company_id) for row in wanted]
        counts.update(str(row[2]) for row in wanted)
        counts.subtract(row[2] for row in stale)
        if table is change:
            _mend_changes(connection, stale, new)
        else:
            _delete(connection, table, "at", stale)
            rows.insert(connection, table, new)
    return counts


def _mend_changes(connection: Connection, stale: list[rows.AnyRow], new: list[dict[str, Any]]) -> None:
    """A change keeps its id, so that no alert is sent twice. A price change with other amounts is another change."""
    ids = {row[:3]: row[-1] for row in stale if row[2] != "price"}
    kept = {ids[key]: row for row in new if (key := (row["offer_id"], row["at"], row["kind"])) in ids}
    rows.delete_in(connection, change.c.id, {row[-1] for row in stale} - kept.keys())
    rows.update(connection, change, kept)
    rows.insert(connection, change, [row for row in new if (row["offer_id"], row["at"], row["kind"]) not in ids])


def _rewrite_periods(
    connection: Connection, stretches: Mapping[int, Stretch], since: datetime | None, until: datetime | None
) -> None:
    query = select(*period.c[*_PERIOD]).where(*rows.within(period.c.valid_from, None, until))
    if since:
        query = query.where(or_(period.c.valid_to.is_(None), period.c.valid_to >= since))
    stored: defaultdict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for row in rows.where_in(
        connection, query.order_by(period.c.offer_id, period.c.valid_from), period.c.offer_id, stretches
    ):
        one = stretches[row[0]]
        if not (one.since and row[2] and row[2] < one.since) and not (one.until and row[1] >= one.until):
            stored[row[0]].append(tuple(row))
    stale: list[tuple[Any, ...]] = []
    new: list[tuple[Any, ...]] = []
    for offer_id, one in stretches.items():
        old = stored[offer_id]
        steps: list[tuple[Any, ...]] = [step for step in one.timeline.steps if one.covers(step.at)]
        if old and not one.covers(old[0][1]):
            steps.insert(0, (old[0][1], old[0][4:], old[0][3]))
        ends = [*(step[0] for step in steps[1:]), old[-1][2] if one.until and old else None]
        wanted = {
            (offer_id, at, end, flag, *terms) for (at, terms, flag), end in zip(steps, ends, strict=False) if terms
        }
        stale += set(old) - wanted
        new += wanted.difference(old)
    _delete(connection, period, "valid_from", stale)
    rows.insert(connection, period, [dict(zip(_PERIOD, row, strict=True)) for row in new])


def _delete(connection: Connection, table: Table, time: str, stale: list[Any]) -> None:
    if stale:
        statement = table.delete().where(table.c.offer_id == bindparam("offer"), table.c[time] == bindparam("time"))
        connection.execute(statement, [{"offer": row[0], "time": row[1]} for row in stale])
