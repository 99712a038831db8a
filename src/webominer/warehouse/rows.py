"""Reading and writing many rows in few statements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from operator import itemgetter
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
    return [
        row
        for chunk in chunks(values)
        for row in connection.execute(query.where(_in_chunk(column)), {"chunk": chunk}).all()
    ]


@cache
def _in_chunk(column: Column[Any]) -> ColumnElement[bool]:
    return column.in_(bindparam("chunk", expanding=True))


def among(column: ColumnElement[Any], ids: Iterable[int]) -> ColumnElement[bool]:
    """A test for any number of ids. They are written out, since the engines limit a statement's parameters."""
    whole = [id for id in map(int, ids) if abs(id) < 2**63]
    return column.in_(bindparam(None, whole, type_=column.type, expanding=True, literal_execute=True))


def within(column: ColumnElement[Any], since: Any, until: Any) -> list[ColumnElement[bool]]:
    """The conditions for a closed range, either end of which may be None."""
    return [*([column >= since] if since else []), *([column <= until] if until else [])]


def delete_in(connection: Connection, column: Column[Any], values: Iterable[Any]) -> None:
    for chunk in chunks(values):
        connection.execute(column.table.delete().where(column.in_(chunk)))


def insert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """All the rows have the same keys."""
    if not rows:
        return
    names, values = _for_the_driver(connection, table, rows)
    target = f"{connection.dialect.identifier_preparer.format_table(table)} ({', '.join(names)})"
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", values)
        return
    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in values:
            copy.write_row(row)


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows that are not there yet, whatever other writers do meanwhile."""
    if rows:
        connection.execute(_insert_of(connection)(table).on_conflict_do_nothing(), rows)


def put(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows, or set these columns of the rows that have their primary keys."""
    if rows:
        connection.execute(upsert(connection, table, rows[0]), rows)


def upsert(connection: Connection, table: Table, names: Iterable[str]) -> Any:
    """A statement that inserts a row, or sets these columns of the row that has its primary key."""
    statement = _insert_of(connection)(table)
    values = {name: statement.excluded[name] for name in names if name not in table.primary_key.columns}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)


def _insert_of(connection: Connection) -> Any:
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert


def update(connection: Connection, table: Table, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Set some columns in each of the rows, by id."""
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    by_columns = defaultdict[tuple[str, ...], list[Mapping[str, Any]]](list)
    for row_id, row in rows.items():
        by_columns[*row].append({**row, "id": row_id})
    for alike in by_columns.values():
        names, values = _for_the_driver(connection, table, alike)
        settings = ", ".join(f"{name} = {mark}" for name in names[:-1])
        connection.exec_driver_sql(f"UPDATE {table.name} SET {settings} WHERE id = {mark}", values)


def _for_the_driver(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """Quoted column names, and the rows' values. Converting by column is much quicker than SQLAlchemy's way."""
    dialect, columns = connection.dialect, []
    for name in rows[0]:
        convert, values = table.c[name].type.dialect_impl(dialect).bind_processor(dialect), map(itemgetter(name), rows)
        columns.append(map(convert, values) if convert else values)
    return [dialect.identifier_preparer.quote(name) for name in rows[0]], list(zip(*columns, strict=True))


def new_ids(connection: Connection, name: str, count: int) -> Iterator[int]:
    """Numbers that were never given out under this name."""
    if not count:
        return iter(())
    if connection.dialect.name == "postgresql":
        numbers = f"SELECT nextval('webominer_{name}') FROM generate_series(1, {count})"
        return iter(connection.exec_driver_sql(numbers).scalars().all())
    last = connection.scalar(select(counter.c.value).where(counter.c.name == name)) or 0
    put(connection, counter, [{"name": name, "value": last + count}])
    return iter(range(last + 1, last + count + 1))
