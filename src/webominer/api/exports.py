"""Writing the warehouse's contents to files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webominer.api.questions import Questions
from webominer.errors import UsageError

if TYPE_CHECKING:
    from webominer.analysis.rows import Row
    from webominer.analysis.selection import Selection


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
        from webominer.output.writers import choose_format, write_rows

        format = choose_format(path, format, None)
        self._check_output(path)
        with self._exported(what, words, filters) as (columns, rows, _):
            return write_rows(rows, format, path, columns=columns, for_excel=True)

    @contextmanager
    def _exported(
        self, what: str, words: str | None, filters: Row
    ) -> Iterator[tuple[dict[str, type], Iterable[Row], Selection]]:
        from webominer.analysis.export import HISTORIES, contents

        if what not in ("offers", *HISTORIES):
            self._catch_up()
            self.match()
        if what not in ("offers", "comparison"):
            filters = filters | {"include_gone": True}
        with self._selection(words, filters) as selection:
            yield *contents(selection, what), selection

    def _check_output(self, path: str | os.PathLike[str]) -> None:
        """Refuse to write over this warehouse, or over a file that it was loaded from."""
        from webominer.warehouse.read_only.sources import was_loaded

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
