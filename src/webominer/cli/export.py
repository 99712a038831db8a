"""`webominer export`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import filter_flags
from webominer.cli.options import db_option
from webominer.cli.output import note


@click.command()
@click.argument("arguments", nargs=-1, metavar="[WHAT] [FILE]")
@click.option("--words", help="Only offers with these words.")
@filter_flags
@db_option
@click.option(
    "--format",
    type=click.Choice(["csv", "json", "jsonl", "xlsx", "parquet"]),
    help="[default: by the file's ending, else csv]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def command(
    db: str, format: str | None, output: Path | None, arguments: tuple[str, ...], words: str | None, **filters: Any
) -> None:
    """Write a file that opens as it is in Excel, pandas and DuckDB.

    WHAT is offers (the default), comparison, history, changes, observations, or any table or view.

    \b
    Examples:
      webominer export offers.xlsx
      webominer export observations -o prices.parquet --category Monitors
    """
    from webominer import Warehouse

    files = [*(Path(it) for it in arguments if "." in it or "/" in it), *([output] if output else [])]
    names = [it for it in arguments if "." not in it and "/" not in it]
    if len(files) > 1 or len(names) > 1:
        raise click.UsageError("give one thing to export and one file")
    with Warehouse(db, create=False) as warehouse:
        count, warnings = warehouse._export(
            next(iter(files), None), next(iter(names), "offers"), format, words, filters
        )
    for message in [*(f"Wrote {count:,} rows to {file}." for file in files), *(f"Warning: {it}" for it in warnings)]:
        note(message)
