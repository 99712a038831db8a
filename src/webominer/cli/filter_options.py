"""The filters that every question takes, and how its answer is shown."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.options import Command
from webominer.cli.output import note, write_rows

if TYPE_CHECKING:
    from webominer.analysis.questions.streams import RowStream
    from webominer.output.rows import Rows

TABLE_ROWS = 200
"""How many rows a table shows, unless --limit says otherwise."""


def _given(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...] | None:
    return values or None


def _several(*names: str, **settings: Any) -> Any:
    return click.option(*names, multiple=True, callback=_given, **settings)


_FLAGS = [
    _several("--brand", metavar="NAME", help="Of this brand. Repeat it for any of several."),
    _several("--category", metavar="NAME", help="In this category or below it."),
    _several("-a", "--attribute", "attributes", metavar="TEST", help="Such as screen_size=17in or 'capacity>=1TB'."),
    _several("--shop", metavar="NAME", help="At this shop."),
    click.option("--min-price", metavar="AMOUNT", help="At this price or more."),
    click.option("--max-price", metavar="AMOUNT", help="At this price or less."),
    click.option("--currency", metavar="CODE", help="Convert prices, and read the price limits, in this currency."),
    click.option("--in-stock/--out-of-stock", default=None, help="An offer that does not say counts as in stock."),
    click.option("--on-sale/--not-on-sale", default=None, help="With a struck price above its price."),
    click.option("--near", metavar="PLACE", help="At shops around a town, or in a region or country."),
    click.option("--within", type=float, metavar="KM", help="The distance for --near. [default: 50]"),
    click.option("--as-of", metavar="DATE", help="As things stood at the end of this day."),
    click.option("--include-gone", is_flag=True, help="Also offers that are no longer listed."),
]


def filter_flags(command: Command) -> Command:
    """Add the filters, which arrive under the names that the Python API takes."""
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def filter_options(command: Command) -> Command:
    """Add WORDS too."""
    words = click.argument("words", nargs=-1, callback=lambda _, __, words: " ".join(words) or None)
    return words(filter_flags(command))


def period_options(command: Command) -> Command:
    command = click.option("--until", metavar="DATE", help="The period's last day. [default: today]")(command)
    return click.option("--since", metavar="DATE", help="The period's first day, or an age: 30d, 6m, 1y.")(command)


def filled(rows: list[dict[str, Any]], names: list[str]) -> list[str]:
    """The columns that say something."""
    return [name for name in names if any(row.get(name) not in (None, "") for row in rows)]


def answer(rows: Rows, format: str, output: Path | None, noun: str, shown: list[str] | None = None) -> None:
    """Write the rows with their warnings. A table has the first rows, and the `shown` columns that say something."""
    if format == "table":
        first = rows[:TABLE_ROWS]
        write_rows(first, format, output, table_columns=filled(first, shown or rows.columns))
        if len(first) < len(rows) or not rows:
            note(f"{len(first):,} of {len(rows):,} {noun}; --format csv gives all." if rows else f"No {noun} found.")
    else:
        write_rows(rows, format, output, columns=rows.columns)
    report(rows, len(rows), noun, is_table=False)


def write_stream(stream: AbstractContextManager[RowStream], format: str, output: Path | None) -> None:
    with stream as rows:
        write_rows(rows, format, output, columns=rows.columns)
        for warning in rows.warnings:
            note(f"Warning: {warning}")


def report(rows: Rows, shown: int, noun: str, *, is_table: bool) -> None:
    if is_table and not rows.total:
        note(f"No {noun} found.")
    elif is_table and shown < rows.total:
        note(f"{shown:,} of {rows.total:,} {noun}; --limit shows more, and --format csv all.")
    for warning in rows.warnings:
        note(f"Warning: {warning}")
