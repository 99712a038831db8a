"""What commands write with: data to stdout or a file, and notes to stderr. No command overwrites what it reads."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import webominer
from webominer.errors import UsageError, WebominerError
from webominer.output.files import FilePath, check_target, is_stream
from webominer.output.rows import Row, Rows
from webominer.output.text import printable
from webominer.output.writers import write_rows

if TYPE_CHECKING:
    from webominer.analysis.questions.streams import RowStream

TABLE_ROWS = 200
"""How many rows a table shows, unless --limit says otherwise."""


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"Warning: {warning}")


def filled(rows: Sequence[Mapping[str, Any]], names: Iterable[str]) -> list[str]:
    """The columns that say something."""
    return [name for name in names if any(row.get(name) not in (None, "", []) for row in rows)]


@dataclass(frozen=True)
class Output:
    """What `-o` and `--format` chose. The path None is standard output."""

    path: Path | None
    format: str

    @property
    def is_table(self) -> bool:
        return self.format == "table"

    def limit(self, given: int | None) -> int | None:
        return TABLE_ROWS if given is None and self.is_table else given

    def write(self, rows: Iterable[Row], shown: Iterable[str] = (), line: Callable[[Row], Row] = dict) -> int:
        """Write all rows. A table has each row's `line`, and those of the `shown` columns that say something."""
        if not self.is_table:
            return write_rows(rows, self.format, self.path)
        lines = list(map(line, rows))
        return write_rows(lines, "table", self.path, columns=filled(lines, shown))

    def stream(self, stream: AbstractContextManager["RowStream"]) -> None:
        with stream as rows:
            self.write(rows)
            warn(rows.warnings)

    def answer(self, rows: Rows, noun: str, shown: Iterable[str] = ()) -> None:
        """Write the rows and their warnings. A table has only the first rows."""
        count = self.write(rows[:TABLE_ROWS] if self.is_table else rows, shown or rows.columns)
        if count < len(rows):
            note(f"{count:,} of {len(rows):,} {noun}; --format csv gives all.")
        self.conclude(rows, noun)

    def conclude(self, rows: Rows, noun: str) -> None:
        """Say what a table of these rows lacks, and give their warnings."""
        if self.is_table and not rows.total:
            note(f"No {noun} found.")
        elif self.is_table and len(rows) < rows.total:
            note(f"{len(rows):,} of {rows.total:,} {noun}; --limit shows more, and --format csv all.")
        warn(rows.warnings)


def protect(sources: Iterable[FilePath | int]) -> None:
    """Name files that this command reads, such as those in a folder. Files among its arguments are already named."""
    outputs, known = _files("outputs"), _files("sources")
    for source in sources:
        with suppress(OSError, ValueError):
            known[_identity(source)] = source
    for identity in outputs.keys() & known.keys():
        raise UsageError(f"the output would overwrite the source {outputs[identity]}; name another file")


def check_output(path: Path) -> None:
    """Refuse to write over a warehouse, a source of this command, or a file that the warehouse was loaded from.

    Options of the type `options.OUTPUT_FILE` are checked before their command runs.
    """
    check_target(path)
    if not path.exists() or is_stream(path):
        return
    _files("outputs")[_identity(path)] = path
    protect([])
    try:
        # A command that has no --db respects the default warehouse.
        warehouse = webominer.Warehouse(click.get_current_context().params.get("db"), create=False)
    except WebominerError:
        return  # the command will say what is wrong, if it needs the warehouse
    with warehouse:
        warehouse._check_output(path)


def _files(role: str) -> dict[tuple[int, int], object]:
    files: dict[tuple[int, int], object] = click.get_current_context().meta.setdefault(f"webominer.{role}", {})
    return files


def _identity(path: FilePath | int) -> tuple[int, int]:
    status = os.stat(path if isinstance(path, int) else os.path.expanduser(path))
    return status.st_dev, status.st_ino


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        yield
