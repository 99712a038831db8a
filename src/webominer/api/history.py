"""Prices over time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from webominer.analysis.questions.filters import listed
from webominer.analysis.rates.conversion import Conversion
from webominer.api.questions import Questions
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse import shops
from webominer.warehouse.health import missing_changes
from webominer.warehouse.history.change_queries import CHANGE_COLUMNS, change_counts, changes, of_kinds
from webominer.warehouse.history.period_queries import OBSERVATION_COLUMNS, PERIOD_COLUMNS, Scope, observations, periods
from webominer.warehouse.times import When, moment

if TYPE_CHECKING:
    import pyarrow


_AMOUNTS = ("previous_price", "price", "old_price", "unit_price", "shipping")


class History(Questions):
    def history(
        self,
        words: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        every: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """For each offer in turn, a row for each period of unchanged terms or of absence, from `at` to `until`.

        With `every`, a row for each observation. The filters are those of `search`.
        `currency` converts each row at the rate of its day.
        """
        scope = self._scope(filters | {"words": words}, since, until, limit, offset)
        with self._read() as connection:
            found = (observations if every else periods)(connection, scope)
            warnings = scope.warnings + _convert(connection, found, filters.get("currency"))
        return Rows(found, OBSERVATION_COLUMNS if every else PERIOD_COLUMNS, warnings=warnings)

    def changes(
        self,
        words: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        kind: str | Iterable[str] | None = None,
        direction: str | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """Changes of the kinds "new", "gone", "back", "price" and "stock", oldest first.

        `direction` keeps only the prices that went "down" or "up". The filters are those of `search`.
        `currency` converts each row at the rate of its day.
        """
        scope = self._scope(filters | {"words": words}, since, until, limit, offset)
        with self._read() as connection:
            found = changes(connection, of_kinds(scope, kind, direction), newest_first)
            warnings = scope.warnings + _convert(connection, found, filters.get("currency"))
            return Rows(found, CHANGE_COLUMNS, warnings=warnings + missing_changes(connection, scope.company_ids))

    def _latest_changes(self, limit: int, kind: str, direction: str | None = None) -> list[Row]:
        """Without the warnings of `changes`, which look at every shop."""
        scope = self._scope({}, None, None, limit)
        with self._read() as connection:
            return changes(connection, of_kinds(scope, kind, direction), newest_first=True)

    def change_batches(
        self,
        words: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        kind: str | Iterable[str] | None = None,
        direction: str | None = None,
        **filters: Any,
    ) -> pyarrow.RecordBatchReader:
        """The rows of `changes` as a stream of Arrow batches, oldest first, each amount in its own currency."""
        from webominer.warehouse.history.change_batches import change_reader

        if filters.get("currency"):
            raise UsageError("change_batches does not convert currencies; changes does")
        scope = self._scope(filters | {"words": words}, since, until)
        return change_reader(self._read, of_kinds(scope, kind, direction))

    def change_counts(
        self, words: str | None = None, *, since: When | None = None, until: When | None = None, **filters: Any
    ) -> dict[str, int]:
        """How many `changes` there are of each kind, with those of the price counted as "drop" and "rise"."""
        scope = self._scope(filters | {"words": words}, since, until)
        with self._read() as connection:
            return change_counts(connection, scope)

    def _scope(
        self, filters: Row, since: When | None, until: When | None, limit: int | None = None, offset: int = 0
    ) -> Scope:
        if min(limit or 0, offset) < 0:
            raise UsageError("a limit or offset cannot be negative")
        start, end = moment(since) if since else None, moment(until, end_of_day=True) if until else None
        if start and end and start > end:
            raise UsageError("the period ends before it starts")
        filters = {name: value for name, value in filters.items() if value is not None and name != "include_gone"}
        words, names, ids = (filters.pop(name, None) for name in ("words", "shop", "offer_ids"))
        offer_ids: list[Any] = [] if ids is None else [[one for one in map(int, ids) if 0 < one < 2**63]]
        warnings: list[str] = []
        if words or filters.keys() - {"currency"}:
            passing, warnings = self._offer_ids(words, **filters)
            offer_ids.append(passing)
        with self._read() as connection:
            company_ids = [shops.require(connection, name) for name in listed(names)] or None
        return Scope(start, end, company_ids, offer_ids, limit, offset, warnings)


def _convert(connection: Connection, rows: list[Row], currency: str | None) -> list[str]:
    """A row with no rate stays in its own currency. Gives the warnings."""
    if not currency:
        return []

    conversion = Conversion(connection, currency)
    for row in rows:
        own, day = row["currency"], row["at"].date()
        amounts = [name for name in _AMOUNTS if row.get(name) is not None]
        if amounts and conversion.factor(own, day) is not None:
            row.update(
                {name: conversion.convert(row[name], own, day) for name in amounts}, currency=conversion.currency
            )
    return conversion.warnings()
