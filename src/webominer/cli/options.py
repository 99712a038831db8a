"""Options that are spelled the same on every command."""

from collections.abc import Callable, Iterator
from functools import wraps
from io import IOBase
from pathlib import Path
from typing import Any, TypeVar, cast

import click

import webominer
from webominer.cli.output import TABLE_ROWS, Output, check_output, protect
from webominer.output.writers import FORMATS, choose_format

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)
"""The type of every option that names a file to write. Its command needs `output_option` or `output_options`."""

_NOT_SOURCES = ("db", "targets", "words")

db_option = click.option(
    "--db",
    envvar="WEBOMINER_DB",
    default="webominer.db",
    metavar="PATH_OR_URL",
    help="The warehouse: a file or postgresql://... [default: $WEBOMINER_DB, else webominer.db]",
)


def open_warehouse(db: str, create: bool = False) -> "webominer.Warehouse":
    """It is closed when the command ends."""
    return click.get_current_context().with_resource(webominer.Warehouse(db, create=create))


def options(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def given(**values: Any) -> dict[str, Any]:
    """The options that the user gave, so that the others keep the Python API's defaults."""
    return {name: value for name, value in values.items() if value is not None}


def limit_option(help: str) -> Callable[[Command], Command]:
    return click.option(
        "--limit", type=click.IntRange(0), metavar="N", help=f"{help} [default: {TABLE_ROWS} in a table]"
    )


def output_option(command: Command) -> Command:
    """Add `-o`, which arrives as `output`; None is standard output. Every file to write is checked first."""

    @wraps(command)
    def checked(*arguments: Any, **values: Any) -> Any:
        parameters = click.get_current_context().command.params
        outputs = [it.name for it in parameters if it.type is OUTPUT_FILE and it.name in values]
        protect(_named_files([value for name, value in values.items() if name not in (*outputs, *_NOT_SOURCES)]))
        for name in outputs:
            if values[name]:
                check_output(values[name])
        return command(*arguments, **values)

    option = click.option("-o", "--output", type=OUTPUT_FILE, callback=_expanded, help="Write to this file.")
    return option(cast(Command, checked))


def output_options(command: Command) -> Command:
    """Add `--format` and `-o`, which arrive together as `output`, an `Output`."""

    @wraps(command)
    def with_format(*arguments: Any, format: str | None, output: Path | None, **values: Any) -> Any:
        return command(*arguments, output=Output(output, choose_format(output, format)), **values)

    option = click.option(
        "--format", type=click.Choice(FORMATS), help="[default: by the ending of -o's file, else table]"
    )
    return option(output_option(cast(Command, with_format)))


def _expanded(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    return None if path is None or str(path) == "-" else path.expanduser()


def _named_files(value: object) -> Iterator[str | Path | int]:
    if isinstance(value, list | tuple):
        for member in value:
            yield from _named_files(member)
    elif isinstance(value, IOBase):
        yield getattr(value, "name", 0)
    elif isinstance(value, str | Path):
        yield 0 if str(value) == "-" else value
