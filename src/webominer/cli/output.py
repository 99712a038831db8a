"""What commands write with: data to stdout or a file, and notes to stderr. No command overwrites what it reads."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from webominer.errors import UsageError, WebominerError
from webominer.output.files import FilePath, check_target, is_stream, write_text
from webominer.output.text import counted, printable
from webominer.output.writers import write_rows

__all__ = ["Row", "check_output", "counted", "note", "printable", "protect", "write_rows", "write_text"]

Row = Mapping[str, Any]


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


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
    from webominer import Warehouse

    try:
        # A command that has no --db respects the default warehouse.
        warehouse = Warehouse(click.get_current_context().params.get("db"), create=False)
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
