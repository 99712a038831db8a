"""`webominer export`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import filter_flags
from webominer.cli.options import db_option, output_file, output_option
from webominer.cli.output import note, write_rows

_TABLE_COLUMNS = 8


@click.command()
@click.argument("arguments", nargs=-1, metavar="[WHAT] [FILE]")
@click.option("--words", help="Only offers with these words.")
@filter_flags
@db_option
@click.option(
    "--format",
    type=click.Choice(["csv", "json", "jsonl", "xlsx", "parquet", "table"]),
    help="[default: by the file's ending, else csv]",
)
@output_option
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
    from webominer.analysis.export.files import write

    files = [*(Path(it) for it in arguments if "." in it or "/" in it), *([output] if output else [])]
    names = [it for it in arguments if "." not in it and "/" not in it]
    if len(files) > 1 or len(names) > 1:
        raise click.UsageError("give one thing to export and one file")
    path = output_file(next(iter(files), None))
    with (
        Warehouse(db, create=False) as warehouse,
        warehouse._exported(path, next(iter(names), "offers"), words, filters) as (columns, rows, selection),
    ):
        if format == "table":
            write_rows(rows, format, path, columns=list(columns), table_columns=list(columns)[:_TABLE_COLUMNS])
        else:
            count = write(columns, rows, path, format)
            if path:
                note(f"Wrote {count:,} rows to {path}.")
        for warning in selection.warnings:
            note(f"Warning: {warning}")
