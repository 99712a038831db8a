"""Changes as Arrow batches. The database joins each column into one text, so Python makes no object for a row."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import timedelta
from secrets import token_hex
from typing import Any

import pyarrow
from pyarrow import compute
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Text,
    case,
    cast,
    func,
    literal_column,
    select,
    type_coerce,
)

from webominer.output.columns import arrow_schema, kind_of_name
from webominer.warehouse.history.change_queries import CHANGE_COLUMNS, OF_THE_OFFER, conditions, offer_queries
from webominer.warehouse.history.period_queries import Scope
from webominer.warehouse.money import DIGITS, PLACES
from webominer.warehouse.rows import AnyQuery
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import change

_ROWS = 250_000
_ANY_TEXT = f"\t{token_hex(5)}"
"""A separator that no cell holds."""
_SCHEMA = arrow_schema({name: kind_of_name(name) for name in CHANGE_COLUMNS})
_STORED = pyarrow.schema(field for field in _SCHEMA if field.name not in OF_THE_OFFER)
_OFFERS = pyarrow.schema(map(_SCHEMA.field, (*OF_THE_OFFER, "offer_id")))


def change_reader(read: Callable[[], AbstractContextManager[Connection]], scope: Scope) -> pyarrow.RecordBatchReader:
    def batches() -> Iterator[pyarrow.RecordBatch]:
        at, offers, rest = change.c.at, _OFFERS.empty_table(), scope
        with read() as connection:
            while True:
                last = connection.scalar(select(at).where(*conditions(rest)).order_by(at).offset(_ROWS).limit(1))
                if found := _stored(connection, replace(rest, until=last or scope.until)):
                    offers = _with_missing(connection, offers, found["offer_id"])
                    theirs = offers.select(OF_THE_OFFER).take(compute.index_in(found["offer_id"], offers["offer_id"]))
                    columns = [(theirs if name in OF_THE_OFFER else found)[name] for name in CHANGE_COLUMNS]
                    yield from pyarrow.table(columns, schema=_SCHEMA).to_batches()
                if last is None:
                    return
                rest = replace(scope, since=last + timedelta.resolution)

    return pyarrow.RecordBatchReader.from_batches(_SCHEMA, batches())


def _stored(connection: Connection, scope: Scope) -> Any:
    query = select(*change.c[*_STORED.names]).where(*conditions(scope))
    try:
        found = _table(connection, query, _STORED, ",")
    except pyarrow.ArrowInvalid:  # a cell holds a comma, so its column came out too long
        found = _table(connection, query, _STORED, _ANY_TEXT)
    # The index gives them in order, though SQL does not promise it.
    times = found["at"]
    return found.sort_by("at") if compute.any(compute.less(times[1:], times[:-1])).as_py() else found


def _with_missing(connection: Connection, offers: Any, ids: Any) -> Any:
    ids = compute.unique(ids)
    missing = ids.filter(compute.invert(compute.is_in(ids, offers["offer_id"]))).to_pylist()
    more = [_table(connection, query, _OFFERS, _ANY_TEXT) for query in offer_queries(missing)]
    return pyarrow.concat_tables([offers, *more]).combine_chunks()


def _table(connection: Connection, query: AnyQuery, schema: pyarrow.Schema, separator: str) -> Any:
    cells = [func.coalesce(_as_text(column), "") for column in query.selected_columns]
    is_default = separator == "," and connection.dialect.name == "sqlite"  # which is a third quicker
    joined = (func.group_concat(cell) if is_default else func.aggregate_strings(cell, separator) for cell in cells)
    texts = connection.execute(query.with_only_columns(*joined)).one()
    if texts[0] is None:
        return schema.empty_table()
    return pyarrow.table([_parsed(*pair, separator) for pair in zip(texts, schema.types, strict=True)], schema=schema)


def _as_text(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """An amount is written in millionths, because SQLite spells whole numbers several times as fast as others."""
    if not isinstance(column.type, Money):
        return column if isinstance(column.type, Text) else cast(column, Text)
    amount = type_coerce(column, BigInteger)
    millionths = cast(
        amount * 10**PLACES + literal_column("0.25"), BigInteger
    )  # SQLite cuts the fraction off, and PostgreSQL rounds it
    return case((amount < 10 ** (DIGITS - PLACES), cast(millionths, Text)), else_=cast(amount, Text) + f"e{PLACES}")


def _parsed(text: str, type: pyarrow.DataType, separator: str) -> Any:
    cells = compute.split_pattern(pyarrow.array([text]), separator).flatten()
    if (is_null := compute.equal(cells, "")).true_count:
        cells = compute.if_else(is_null, None, cells)
    if pyarrow.types.is_decimal(type):
        return cells.cast(pyarrow.decimal128(type.precision, 0)).view(type)
    return (cells.cast(pyarrow.timestamp("us")) if pyarrow.types.is_timestamp(type) else cells).cast(type)
