"""What can be exported, and the type of each column."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Date, column, inspect, select, table, type_coerce

from webominer.analysis.questions import comparison, search
from webominer.analysis.questions.filters import Filters
from webominer.analysis.questions.selection import Query, Selection
from webominer.errors import UsageError
from webominer.output.columns import Columns, kind_of_name
from webominer.output.rows import Row
from webominer.warehouse.fields import TERMS
from webominer.warehouse.schema.columns import Instant, Money
from webominer.warehouse.schema.core import change, company, observation, offer, period

HISTORIES = {
    "history": period.c["valid_from", "valid_to", *TERMS, "flag"],
    "observations": observation.c["at", *TERMS, "rating", "review_count", "confidence", "page_id"],
    "changes": change.c["at", "kind", "previous_price", "price", "currency", "previous_availability", "availability"],
}

_SQL_TYPES: dict[type, Any] = {Decimal: Money(), datetime: Instant(), date: Date(), bool: Boolean()}
_PRIVATE = ("offer_words", "page_body", "setting", "webominer_version", "counter")


def contents(selection: Selection, what: str) -> tuple[Columns, Iterable[Row]]:
    if what in ("offers", "comparison"):
        rows = search.search(selection) if what == "offers" else comparison.compare(selection)
        return _typed(rows.columns), rows
    if selection.filters.currency:
        raise UsageError(f"only offers and comparison can be converted; {what} keeps each row's own currency")
    if what in HISTORIES:
        own = HISTORIES[what]
        facts = next(iter(own)).table
        query = select(facts.c.offer_id, company.c.name.label("shop"), offer.c.title, *own, *offer.c["sku", "url"])
        query = query.join_from(facts, offer, offer.c.id == facts.c.offer_id).join(company)
        query = query.where(offer.c.id.in_(selection.select(offer.c.id).correlate(None)))
        time = next(iter(own))
        query = (query.where(time <= selection.at) if selection.at else query).order_by(facts.c.offer_id, time)
        return _typed(query.selected_columns.keys()), _streamed(selection, query)
    return _stored(selection, what)


def _stored(selection: Selection, name: str) -> tuple[Columns, Iterable[Row]]:
    """A table or view. The filters apply if it has an `offer_id`."""
    inspector = inspect(selection.connection)
    views = inspector.get_view_names()
    if name.startswith(_PRIVATE) or name not in (*views, *inspector.get_table_names()):
        choices = ", ".join(["offers", "comparison", *HISTORIES, *sorted(views)])
        raise UsageError(f"cannot export {name!r}; choose a table, or one of {choices}")
    columns = {it["name"]: _kind(it["name"], it["type"]) for it in inspector.get_columns(name)}
    source = table(name, *map(column, columns))
    query = select(*(_read_as(source.c[it], kind) for it, kind in columns.items()))
    if "offer_id" in columns:
        query = query.where(source.c.offer_id.in_(selection.select(offer.c.id)))
    elif replace(selection.filters, include_gone=False) != Filters():
        raise UsageError(f"{name} has no offer_id, so filters do not apply to it")
    return columns, (_as_kinds(row, columns) for row in _streamed(selection, query))


def _typed(names: Iterable[str]) -> Columns:
    return {name: kind_of_name(name) for name in names}


def _kind(name: str, declared: Any) -> type:
    own = {"TEXT": str, "INTEGER": int, "BIGINT": int, "DOUBLE": float, "BOOLEAN": bool, "TIMESTAMP": datetime}
    return own.get(str(declared).partition(" ")[0]) or kind_of_name(name)  # SQLite has no type for a computed column


def _read_as(stored: ColumnElement[Any], kind: type) -> ColumnElement[Any]:
    return type_coerce(stored, _SQL_TYPES[kind]).label(stored.name) if kind in _SQL_TYPES else stored


def _as_kinds(row: Row, columns: Columns) -> Row:
    for name, kind in columns.items():
        if row[name] is not None and not isinstance(row[name], kind):
            is_nested = isinstance(row[name], list | dict)
            row[name] = json.dumps(row[name], ensure_ascii=False) if is_nested else kind(row[name])
    return row


def _streamed(selection: Selection, query: Query) -> Iterator[Row]:
    return map(dict, selection.connection.execute(query.execution_options(yield_per=5000)).mappings())
