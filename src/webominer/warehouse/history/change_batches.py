"""Changes as Arrow batches. The database joins many rows into one text, so Python makes no object for any of them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import pyarrow
from pyarrow import compute, csv
from sqlalchemy import ColumnElement, Connection, func, select

from webominer.warehouse.history.change_queries import CHANGE_COLUMNS, offers_named
from webominer.warehouse.money import DIGITS, PLACES
from webominer.warehouse.rows import within
from webominer.warehouse.schema.core import change

_ROWS = 250_000
_AMOUNT = pyarrow.decimal128(DIGITS + PLACES, PLACES)
_TEXT = pyarrow.string()
_STORED = {
    "at": pyarrow.timestamp("us"),
    "kind": _TEXT,
    "previous_price": _AMOUNT,
    "price": _AMOUNT,
    "currency": _TEXT,
    "previous_availability": _TEXT,
    "availability": _TEXT,
    "offer_id": pyarrow.int64(),
}
_SCHEMA = pyarrow.schema(
    (name, pyarrow.timestamp("us", "UTC") if name == "at" else _STORED.get(name, _TEXT)) for name in CHANGE_COLUMNS
)


def change_reader(
    read: Callable[[], AbstractContextManager[Connection]], conditions: list[ColumnElement[bool]]
) -> pyarrow.RecordBatchReader:
    def batches() -> Iterator[pyarrow.RecordBatch]:
        at = change.c.at
        after: list[ColumnElement[bool]] = []
        with read() as connection:
            while True:
                last = connection.scalar(select(at).where(*conditions, *after).order_by(at).offset(_ROWS).limit(1))
                if found := _stored(connection, [*conditions, *after, *within(at, None, last)]):
                    yield from _named(connection, found).to_batches()
                if last is None:
                    return
                after = [at > last]

    return pyarrow.RecordBatchReader.from_batches(_SCHEMA, batches())


def _stored(connection: Connection, conditions: list[ColumnElement[bool]]) -> Any:
    spell = func.printf if connection.dialect.name == "sqlite" else func.format
    line = spell("\t".join(["%s"] * len(_STORED)), *change.c[*_STORED])
    text = connection.scalar(select(func.aggregate_strings(line, "\n")).where(*conditions))
    if not text:
        return None
    found = csv.read_csv(
        pyarrow.BufferReader(text.encode()),
        csv.ReadOptions(column_names=list(_STORED), use_threads=False, block_size=1 << 26),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(column_types=_STORED, null_values=[""], strings_can_be_null=True),
    )
    # The index gives them in order, though SQL does not promise it.
    times = found["at"]
    return found.sort_by("at") if compute.any(compute.less(times[1:], times[:-1])).as_py() else found


def _named(connection: Connection, found: Any) -> Any:
    *texts, ids = zip(*offers_named(connection, compute.unique(found["offer_id"]).to_pylist()), strict=True)
    positions = compute.index_in(found["offer_id"], pyarrow.array(ids))
    names = ("shop", "title", "url", "image")
    of_offers = {name: pyarrow.array(values, _TEXT).take(positions) for name, values in zip(names, texts, strict=True)}
    return pyarrow.table({name: of_offers[name] if name in names else found[name] for name in CHANGE_COLUMNS}).cast(
        _SCHEMA
    )
