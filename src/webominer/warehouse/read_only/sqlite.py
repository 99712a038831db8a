"""A query on a SQLite file that is opened for reading alone."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import Any

from webominer import limits
from webominer.errors import WebominerError
from webominer.warehouse.database import Database
from webominer.warehouse.read_only.statement import READ_ONLY, Statement

_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
_CHECKS = {"integrity_check", "quick_check", "foreign_key_check"}
_STATES = {"data_version", "journal_mode", "page_count", "page_size"}


@contextmanager
def on_sqlite(
    database: Database, statement: Statement, parameters: Mapping[str, Any], timeout: float | None, _: int | None
) -> Iterator[tuple[list[str], Iterable[Any]]]:
    assert database.path
    deadline = time.monotonic() + (timeout or float("inf"))
    parameters = {name: float(value) if isinstance(value, Decimal) else value for name, value in parameters.items()}
    try:
        with closing(
            sqlite3.connect(f"{database.path.as_uri()}?mode=ro", uri=True, isolation_level=None)
        ) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * limits.PAGE_BYTES)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 2000)
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(_authorise)
            cursor = connection.execute(statement.with_exact_division(), parameters)
            if cursor.description is None:
                raise WebominerError(READ_ONLY)
            yield [column[0] for column in cursor.description], cursor
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_INTERRUPT":
            raise TimeoutError if time.monotonic() > deadline else KeyboardInterrupt from None
        if code.startswith(("SQLITE_AUTH", "SQLITE_READONLY")) or "one statement" in str(error):
            raise WebominerError(READ_ONLY) from None
        advice = "; `webominer sql --tables` lists tables and columns" if str(error).startswith("no such") else ""
        raise WebominerError(f"the query failed: {error}{advice}") from None


def _authorise(action: int, name: str | None, value: str | None, *_: object) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = (name or "").lower()
        allowed = name in _PRAGMAS | _CHECKS or (name in _STATES and value is None)
    else:
        allowed = action not in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
