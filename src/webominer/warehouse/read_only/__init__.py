"""Users' own SQL, on a connection of its own that cannot change anything."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from webominer.errors import LimitError, UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.database import Database


class Result(Rows):
    """A query's rows."""

    truncated: bool
    """Whether `limit` left rows out."""


class Cursor:
    """A query's rows as they arrive. They can be read once."""

    def __init__(self, columns: list[str], rows: Iterator[Row], limit: int | None) -> None:
        self.columns, self.truncated = columns, False
        self._rows, self._limit = rows, limit

    def __iter__(self) -> Iterator[Row]:
        yield from islice(self._rows, self._limit)
        self.truncated = next(self._rows, None) is not None

    def result(self) -> Result:
        result = Result(self, self.columns)
        result.truncated = self.truncated
        return result


@contextmanager
def run(
    database: Database, query: str, parameters: Mapping[str, Any] | None, timeout: float | None, limit: int | None
) -> Iterator[Cursor]:
    from webominer.warehouse.read_only.postgresql import on_postgresql
    from webominer.warehouse.read_only.sqlite import on_sqlite
    from webominer.warehouse.read_only.statement import Statement

    if not query.strip(" \t\r\n;"):
        raise UsageError("the query is empty")
    if (timeout is not None and not 0 < timeout < 1e6) or (limit is not None and limit < 0):
        raise UsageError("the time limit must be a positive number of seconds, and the row limit not negative")
    statement = Statement(query, "sqlite" if database.path else "postgres")
    engine = on_sqlite if database.path else on_postgresql
    try:
        with engine(database, statement, parameters or {}, timeout, limit) as (names, found):
            readers = statement.columns(names)
            yield Cursor(list(readers), (_typed(readers, row) for row in found), limit)
    except TimeoutError:
        raise LimitError(f"the query ran past its time limit of {timeout:g} s") from None
    except UnicodeEncodeError:
        raise UsageError("the query is not valid Unicode") from None


def _typed(readers: dict[str, Callable[[Any], Any]], row: Any) -> Row:
    return {
        name: None if value is None else read(value) for (name, read), value in zip(readers.items(), row, strict=True)
    }
