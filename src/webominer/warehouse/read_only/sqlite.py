"""A query on a SQLite file that is opened for reading alone."""

import re
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from webominer import limits
from webominer.errors import WebominerError
from webominer.warehouse.database import Database
from webominer.warehouse.money import from_stored
from webominer.warehouse.read_only.values import READ_ONLY, Answer, plain, read_rows

_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
_CHECKS = {"integrity_check", "quick_check", "foreign_key_check"}
_STATES = {"data_version", "journal_mode", "page_count", "page_size"}
_PLACEHOLDER = r"(?<![\w'\"]):[A-Za-z_]\w*"


def on_sqlite(
    database: Database, query: str, parameters: Mapping[str, Any], timeout: float | None, most: int | None
) -> Answer:
    assert database.path
    deadline = time.monotonic() + (timeout or float("inf"))
    parameters = {name: float(value) if isinstance(value, Decimal) else value for name, value in parameters.items()}
    try:
        with closing(
            sqlite3.connect(f"{database.path.as_uri()}?mode=ro", uri=True, isolation_level=None)
        ) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * limits.PAGE_BYTES)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 2000)
            declared = _declared_types(connection, query)
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(_authorise)
            cursor = connection.execute(query, parameters)
            if cursor.description is None:
                raise WebominerError(READ_ONLY)
            names = [column[0] for column in cursor.description]
            readers = [_READERS.get(kind, plain) for kind in declared or [""] * len(names)]
            return names, list(read_rows(islice(cursor, most), readers))
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_INTERRUPT":
            raise TimeoutError if time.monotonic() > deadline else KeyboardInterrupt from None
        if code.startswith(("SQLITE_AUTH", "SQLITE_READONLY")) or "one statement" in str(error):
            raise WebominerError(READ_ONLY) from None
        advice = "; `webominer sql --tables` lists tables and columns" if str(error).startswith("no such") else ""
        raise WebominerError(f"the query failed: {error}{advice}") from None


def _declared_types(connection: sqlite3.Connection, query: str) -> list[str]:
    """A cursor does not tell its columns' types, but a view of the same query does."""
    with suppress(sqlite3.Error):
        connection.execute(f"CREATE TEMP VIEW asked AS {re.sub(_PLACEHOLDER, 'NULL', query)}")
        types = [row[2] for row in connection.execute("PRAGMA temp.table_info(asked)")]
        connection.execute("DROP VIEW temp.asked")
        return types
    return []


def _authorise(action: int, name: str | None, value: str | None, *_: object) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = (name or "").lower()
        allowed = name in _PRAGMAS | _CHECKS or (name in _STATES and value is None)
    else:
        allowed = action not in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _time(value: Any) -> Any:
    with suppress(ValueError, TypeError):
        return plain(datetime.fromisoformat(value))
    return value


def _amount(value: Any) -> Any:
    return from_stored(value) if isinstance(value, int | float) else value


_READERS = {"NUMERIC": _amount, "TIMESTAMP": _time, "BOOLEAN": lambda value: bool(value) if value in (0, 1) else value}
