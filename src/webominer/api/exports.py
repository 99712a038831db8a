"""The warehouse's contents for other tools: files, and users' own SQL."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.engine import ObjectKind

from webominer.analysis.export import HISTORIES, contents
from webominer.analysis.questions.selection import Selection
from webominer.api.questions import Questions
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.output.writers import choose_format, write_rows
from webominer.warehouse.read_only import Cursor, Result, run
from webominer.warehouse.read_only.sources import was_loaded

_NEEDS_MATCHES = re.compile("product_id|product_comparison|offer_(?:match|detail|statistics)|price_period", re.I)


class Exports(Questions):
    def export(
        self,
        path: str | os.PathLike[str],
        what: str = "offers",
        *,
        format: str | None = None,
        words: str | None = None,
        **filters: Any,
    ) -> int:
        """Write offers, their history, or any table or view as CSV, JSON Lines, xlsx or Parquet. Returns the count."""
        format = choose_format(path, format, None)
        self._check_output(path)
        with self._exported(what, words, filters) as (columns, rows, _):
            return write_rows(rows, format, path, columns=columns, for_excel=True)

    def sql(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        limit: int | None = None,
    ) -> Result:
        """Run one statement that only reads. `:name` in it stands for `parameters["name"]`; `timeout` is in seconds.

        The rows are a list of dicts, with `.columns`, and `.truncated` to say whether `limit` left any out.
        """
        with self._query(query, parameters, timeout, limit) as cursor:
            return cursor.result()

    def tables(self) -> Rows:
        """The tables and views that `sql` can read, with their columns."""

        with self._read() as connection:
            inspector = inspect(connection)
            views, found = inspector.get_view_names(), inspector.get_multi_columns(kind=ObjectKind.ANY)
        return Rows(
            {
                "name": name,
                "kind": "view" if name in views else "table",
                "columns": [column["name"] for column in columns],
            }
            for (_, name), columns in sorted(found.items(), key=lambda item: (item[0][1] not in views, item[0][1]))
            if not name.startswith("offer_words_")
        )

    def _query(
        self, query: str, parameters: Mapping[str, Any] | None, timeout: float | None, limit: int | None
    ) -> AbstractContextManager[Cursor]:
        self._catch_up()
        if _NEEDS_MATCHES.search(query):
            self.match()
        return run(self._database, query, parameters, timeout, limit)

    @contextmanager
    def _exported(
        self, what: str, words: str | None, filters: Row
    ) -> Iterator[tuple[dict[str, type], Iterable[Row], Selection]]:
        if what not in ("offers", *HISTORIES):
            self._catch_up()
            self.match()
        if what not in ("offers", "comparison"):
            filters = filters | {"include_gone": True}
        with self._selection(words, filters) as selection:
            yield *contents(selection, what), selection

    def _check_output(self, path: str | os.PathLike[str]) -> None:
        """Refuse to write over this warehouse, or over a file that it was loaded from."""
        target = Path(path).expanduser()
        if not target.is_file():
            return
        if self._database.path and target.samefile(self._database.path):
            raise UsageError(f"{path} is the warehouse itself; name another file")
        with self._read() as connection:
            if was_loaded(connection, target):
                raise UsageError(
                    f"the output would overwrite the source {path}, which this warehouse was loaded from; "
                    "name another file, or move that one away first"
                )
