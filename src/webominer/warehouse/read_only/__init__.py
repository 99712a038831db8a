"""Users' own SQL, on a connection of its own that cannot change anything."""

from collections.abc import Mapping
from typing import Any

from webominer.errors import LimitError, UsageError
from webominer.warehouse.database import Database
from webominer.warehouse.read_only.postgresql import on_postgresql
from webominer.warehouse.read_only.sqlite import on_sqlite


class Result(list[dict[str, Any]]):
    """A query's rows."""

    columns: list[str]
    truncated: bool
    """Whether `limit` left rows out."""


def run(
    database: Database, query: str, parameters: Mapping[str, Any] | None, timeout: float | None, limit: int | None
) -> Result:
    if not query.strip(" \t\r\n;"):
        raise UsageError("the query is empty")
    if (timeout is not None and not 0 < timeout < 1e6) or (limit is not None and limit < 0):
        raise UsageError("the time limit must be a positive number of seconds, and the row limit not negative")
    engine = on_sqlite if database.path else on_postgresql
    try:
        names, found = engine(database, query, parameters or {}, timeout, None if limit is None else limit + 1)
    except TimeoutError:
        raise LimitError(f"the query ran past its time limit of {timeout:g} s") from None
    except UnicodeEncodeError:
        raise UsageError("the query is not valid Unicode") from None
    columns = _distinct(names)
    result = Result(dict(zip(columns, row, strict=True)) for row in found[:limit])
    result.columns, result.truncated = columns, len(found) > len(result)
    return result


def _distinct(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        found[next(one for n in range(1, len(names) + 2) if (one := f"{name}_{n}" if n > 1 else name) not in found)] = (
            None
        )
    return list(found)
