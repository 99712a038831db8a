"""A query in a read-only PostgreSQL transaction that is never committed."""

import re
from collections.abc import Mapping
from typing import Any

from sqlalchemy import text

from webominer.errors import WebominerError
from webominer.warehouse.database import Database
from webominer.warehouse.read_only.values import READ_ONLY, Answer, plain, read_rows

_OPENING = re.compile(r"(?:\s|--[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/|\()*+(\w*)")
# A read-only transaction does not stop these, which reach the server's files, its settings or other sessions.
_SERVER_FUNCTIONS = re.compile(
    r"""\b(set_config|setval|nextval|lo_\w+|dblink\w*|\w+_to_xml\w*|ts_stat|ts_rewrite"""
    r"""|pg_(?!typeof|get_|size_pretty|sleep|\w+_size\b)\w+)"?\s*(?:\(|/\*|--)|\bU&["]""",
    re.I,
)


def on_postgresql(
    database: Database, query: str, parameters: Mapping[str, Any], timeout: float | None, most: int | None
) -> Answer:
    import psycopg

    opening = _OPENING.match(query)
    word = opening[1].lower() if opening else ""
    if word not in ("select", "with", "values", "table", "explain"):
        raise WebominerError(READ_ONLY)
    if found := _SERVER_FUNCTIONS.search(query):
        raise WebominerError(f"{READ_ONLY}, and may not use {found[1] or 'escaped names'}")
    if parameters:
        query = str(text(query).compile(database.engine))
    with database.read() as pooled:
        connection: Any = pooled.connection.driver_connection
        try:
            connection.execute("SET TRANSACTION READ ONLY")
            connection.execute(f"SET LOCAL statement_timeout = {max(1, int(timeout * 1000)) if timeout else 0}")
            # Either way the server gets one prepared statement, so nothing can follow a semicolon.
            with connection.cursor("" if word == "explain" else "asked") as cursor:
                cursor.execute(query, parameters or None, **({"prepare": True} if word == "explain" else {}))
                rows = cursor.fetchall() if most is None else cursor.fetchmany(most)
                names = [column.name for column in cursor.description]
            return names, list(read_rows(rows, [plain] * len(names)))
        except psycopg.errors.QueryCanceled:
            raise TimeoutError if timeout else WebominerError("the server cancelled the query") from None
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error)
            is_write = error.sqlstate == "25006" or "multiple commands" in cause or "data-modifying" in cause
            raise WebominerError(READ_ONLY if is_write else f"the query failed: {cause}") from None
