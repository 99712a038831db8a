"""Reading and writing many rows in few statements."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Row, Select, Table, bindparam, select

from webominer.warehouse.schema.core import counter

AnyQuery = Select[*tuple[Any, ...]]
AnyRow = Row[*tuple[Any, ...]]

_PARAMETERS = 5000  # well under either engine's limit for one statement


def chunks(values: Iterable[Any], size: int = _PARAMETERS) -> Iterator[list[Any]]:
    values = list(values)
    return (values[start : start + size] for start in range(0, len(values), size))


def where_in(connection: Connection, query: AnyQuery, column: Column[Any], values: Iterable[Any]) -> list[AnyRow]:
    query = query.where(column.in_(bindparam("among", expanding=True)))
    return [row for chunk in chunks(values) for row in connection.execute(query, {"among": chunk}).all()]


def within(column: ColumnElement[Any], since: Any, until: Any) -> list[ColumnElement[bool]]:
    """The conditions for a closed range, either end of which may be None."""
    return [*([column >= since] if since else []), *([column <= until] if until else [])]


def delete_in(connection: Connection, column: Column[Any], values: Iterable[Any]) -> None:
    for chunk in chunks(values):
        connection.execute(column.table.delete().where(column.in_(chunk)))


def insert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows that are not there yet, whatever other writers do meanwhile."""
    if rows:
        statement = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
        connection.execute(statement.on_conflict_do_nothing(), rows)


def update(connection: Connection, table: Table, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Set the same columns in each of the rows, by id."""
    if rows:
        statement = table.update().where(table.c.id == bindparam("row_id"))
        connection.execute(statement, [{"row_id": row_id, **row} for row_id, row in rows.items()])


def new_ids(connection: Connection, name: str, count: int) -> Iterator[int]:
    """Numbers that were never given out under this name."""
    if not count:
        return iter(())
    if connection.dialect.name == "postgresql":
        numbers = f"SELECT nextval('webominer_{name}') FROM generate_series(1, {count})"
        return iter(connection.exec_driver_sql(numbers).scalars().all())
    last = connection.scalar(select(counter.c.value).where(counter.c.name == name))
    if last is None:
        connection.execute(counter.insert().values(name=name, value=count))
    else:
        connection.execute(counter.update().where(counter.c.name == name).values(value=last + count))
    return iter(range((last or 0) + 1, (last or 0) + count + 1))
