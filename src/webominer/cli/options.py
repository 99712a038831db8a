"""Options that are spelled the same on every command."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from webominer.errors import UsageError

Command = TypeVar("Command", bound=Callable[..., Any])

_SQLITE_MARK = b"SQLite format 3\0"

db_option = click.option(
    "--db",
    envvar="WEBOMINER_DB",
    default="webominer.db",
    metavar="PATH_OR_URL",
    help="The warehouse: a file or postgresql://... [default: $WEBOMINER_DB, else webominer.db]",
)


def output_file(path: Path | None) -> Path | None:
    """None stands for standard output."""
    if path is None or str(path) == "-":
        return None
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE_MARK)) == _SQLITE_MARK:
                raise UsageError(f"{path} is a database, and would be overwritten; to read a warehouse, give --db")
    return path


def refuse_overwriting(output: Path | None, *inputs: str | Path | None) -> None:
    for path in map(Path, filter(None, inputs)):
        if output and os.path.isfile(output) and os.path.isfile(path) and output.samefile(path):
            raise UsageError(f"-o would overwrite the source {output}")


output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=lambda context, parameter, path: output_file(path),
    help="Write to this file.",
)


def output_options(command: Command) -> Command:
    """Add `--format` and `-o`, which arrive as `format` and `output`, ready for `write_rows`."""
    command = output_option(command)
    return click.option(
        "--format",
        type=click.Choice(["table", "csv", "json", "jsonl"]),
        callback=_format_or_suffix,
        help="[default: by the ending of -o's file, else table]",
    )(command)


def _format_or_suffix(context: click.Context, _: click.Parameter, chosen: str | None) -> str:
    # Click settles options that were given before those that were not, so `output` is known here.
    suffix = Path(context.params.get("output") or "").suffix.lower().lstrip(".")
    if not chosen and suffix in ("xlsx", "parquet"):
        raise UsageError(f"only `webominer export` writes {suffix}; this command writes csv, json, jsonl or a table")
    return chosen or (suffix if suffix in ("csv", "json", "jsonl") else "table")
