"""Reading and writing many rows in few statements."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, Table, bindparam, select

from webominer.warehouse.schema.core import counter

AnyQuery = Select[*tuple[Any, ...]]
AnyRow = Row[*tuple[Any, ...]]

_PARAMETERS = 5000  # well under either engine's limit for one statement


def chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    values = list(values)
    return (values[start : start + _PARAMETERS] for start in range(0, len(values), _PARAMETERS))


def where_in(connection: Connection, query: AnyQuery, column: Column[Any], values: Iterable[Any]) -> list[AnyRow]:
    query = query.where(column.in_(bindparam("among", expanding=True)))
    return [row for chunk in chunks(values) for row in connection.execute(query, {"among": chunk}).all()]


def delete_in(connection: Connection, column: Column[Any], values: Iterable[Any]) -> None:
    for chunk in chunks(values):
        connection.execute(column.table.delete().where(column.in_(chunk)))


def insert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def update(connection: Connection, table: Table, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Set the same columns in each of the rows, by id."""
    if rows:
        statement = table.update().where(table.c.id == bindparam("row_id"))
        connection.execute(statement, [{"row_id": row_id, **row} for row_id, row in rows.items()])


def new_ids(connection: Connection, name: str, count: int) -> Iterator[int]:
    """Numbers that were never given out under this name. The caller holds the write lock."""
    if not count:
        return iter(())
    last = connection.scalar(select(counter.c.value).where(counter.c.name == name))
    if last is None:
        connection.execute(counter.insert().values(name=name, value=count))
    else:
        connection.execute(counter.update().where(counter.c.name == name).values(value=last + count))
    return iter(range((last or 0) + 1, (last or 0) + count + 1))
