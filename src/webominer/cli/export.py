from itertools import islice
from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import filter_flags
from webominer.cli.options import db_option, open_warehouse, output_option
from webominer.cli.output import check_output, note, warn
from webominer.output.files import is_stream
from webominer.output.text import counted
from webominer.output.writers import FORMATS, choose_format, write_rows

_TABLE_COLUMNS = 8


@click.command()
@click.argument("targets", nargs=-1, metavar="[WHAT] [FILE]")
@click.option("--words", help="Only offers with these words.")
@filter_flags
@db_option
@click.option("--format", type=click.Choice(FORMATS), help="[default: by the file's ending, else csv]")
@output_option
def command(db: str, format: str | None, output: Path | None, targets: tuple[str, ...], **filters: Any) -> None:
    """Write a file that opens as it is in Excel, pandas and DuckDB.

    WHAT is offers (the default), comparison, history, changes, observations, or any table or view.

    \b
    Examples:
      webominer export offers.xlsx
      webominer export observations -o prices.parquet --category Monitors
    """
    files = [*(Path(it) for it in targets if "." in it or "/" in it), *([output] if output else [])]
    names = [it for it in targets if "." not in it and "/" not in it]
    if len(files) > 1 or len(names) > 1:
        raise click.UsageError("give one thing to export and one file")
    path = files[0].expanduser() if files else None
    format = choose_format(path, format, None if path and not is_stream(path) else "csv")
    if path:
        check_output(path)
    what, words = next(iter(names), "offers"), filters.pop("words")
    with open_warehouse(db)._exported(what, words, filters) as (columns, rows, selection):
        shown = dict(islice(columns.items(), _TABLE_COLUMNS)) if format == "table" else columns
        count = write_rows(rows, format, path, columns=shown, for_excel=True)
    if path:
        note(f"Wrote {counted(count, 'row')} to {path}.")
    warn(selection.warnings)
