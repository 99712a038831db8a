"""Options that are spelled the same on every command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

db_option = click.option(
    "--db",
    envvar="WEBOMINER_DB",
    default="webominer.db",
    metavar="PATH_OR_URL",
    help="The warehouse: a file or postgresql://... [default: $WEBOMINER_DB, else webominer.db]",
)


def output_options(command: Command) -> Command:
    """Add `--format` and `-o`, which arrive as `format` and `output`, ready for `write_rows`."""
    command = click.option(
        "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
    )(command)
    return click.option(
        "--format",
        type=click.Choice(["table", "csv", "json", "jsonl"]),
        callback=_format_or_suffix,
        help="[default: by the ending of -o's file, else table]",
    )(command)


def _format_or_suffix(context: click.Context, _: click.Parameter, chosen: str | None) -> str:
    # Click settles options that were given before those that were not, so `output` is known here.
    suffix = Path(context.params.get("output") or "").suffix.lower().lstrip(".")
    return chosen or (suffix if suffix in ("csv", "json", "jsonl") else "table")
