"""A query in a read-only PostgreSQL transaction that is never committed."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from webominer.errors import WebominerError
from webominer.warehouse.database import Database
from webominer.warehouse.read_only.statement import READ_ONLY, Statement

_ROWS_A_FETCH = 2000
# Strings, quoted names and comments are matched whole, so that a :name inside one is not taken for a parameter.
_PARAMETER = re.compile(
    r"""\b[Ee]'(?:[^'\\]|\\.|'')*+'|'[^']*+'|"[^"]*+"|--[^\n]*+|/\*.*?\*/|(?<!\w)(\$\w*\$).*?\1"""
    r"|(?<![:\w]):(?P<name>[^\W\d]\w*)",
    re.S,
)
# A read-only transaction does not stop these, which reach the server's files, its settings or other sessions.
_SERVER_FUNCTIONS = re.compile(
    r"""\b(set_config|setval|nextval|lo_\w+|dblink\w*|\w+_to_xml\w*|ts_stat|ts_rewrite"""
    r"""|pg_(?!typeof|get_|size_pretty|sleep|\w+_size\b)\w+)"?\s*(?:\(|/\*|--)|\bU&["]""",
    re.I,
)


@contextmanager
def on_postgresql(
    database: Database, statement: Statement, parameters: Mapping[str, Any], timeout: float | None, limit: int | None
) -> Iterator[tuple[list[str], Iterable[Any]]]:
    import psycopg

    if statement.first_word not in ("select", "with", "values", "table", "explain"):
        raise WebominerError(READ_ONLY)
    if found := _SERVER_FUNCTIONS.search(statement.text):
        raise WebominerError(f"{READ_ONLY}, and may not use {found[1] or 'escaped names'}")
    query = statement.text
    if parameters:
        query = _PARAMETER.sub(lambda it: f"%({it['name']})s" if it["name"] else it[0], query.replace("%", "%%"))
    deadline = timeout and time.monotonic() + timeout

    def allow_the_time_left() -> None:
        left = max(1, int((deadline - time.monotonic()) * 1000)) if deadline else 0
        connection.execute(f"SET LOCAL statement_timeout = {left}")

    def rows() -> Iterator[Any]:
        while batch := cursor.fetchmany(_ROWS_A_FETCH if limit is None else min(_ROWS_A_FETCH, limit + 1)):
            yield from batch
            if deadline and time.monotonic() > deadline:
                raise TimeoutError
            allow_the_time_left()

    with database.read() as pooled:
        connection: Any = pooled.connection.driver_connection
        try:
            connection.execute("SET TRANSACTION READ ONLY")
            allow_the_time_left()
            # Either way the server gets one prepared statement, so nothing can follow a semicolon.
            is_plan = statement.first_word == "explain"
            with connection.cursor("" if is_plan else "asked") as cursor:
                cursor.execute(query, parameters or None, **({"prepare": True} if is_plan else {}))
                yield [column.name for column in cursor.description], rows()
        except psycopg.errors.QueryCanceled:
            raise TimeoutError if timeout else WebominerError("the server cancelled the query") from None
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error)
            is_write = error.sqlstate == "25006" or "multiple commands" in cause or "data-modifying" in cause
            raise WebominerError(READ_ONLY if is_write else f"the query failed: {cause}") from None
