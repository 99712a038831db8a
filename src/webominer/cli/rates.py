"""`webominer rates`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.fetch_options import fetch_options
from webominer.cli.filter_options import report
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows


@click.command()
@click.argument("base", required=False)
@click.option("--on", metavar="DATE", help="The day to show, or the first day of a rate that is set.")
@click.option("--set", "own", nargs=3, metavar="FROM TO RATE", help="Your own rate: one FROM is RATE of TO.")
@click.option("--forget", nargs=2, metavar="FROM TO", help="Drop your own rates for this pair.")
@click.option("--update", is_flag=True, help="Fetch the ECB's latest rates.")
@click.option("--from", "source", metavar="FILE_OR_URL", help="Read the ECB's CSV or zip file from here.")
@fetch_options
@db_option
@output_options
def command(
    db: str,
    format: str,
    output: Path | None,
    base: str | None,
    on: str | None,
    own: tuple[str, str, str] | None,
    forget: tuple[str, str] | None,
    update: bool,
    source: str | None,
    fetching: dict[str, Any],
) -> None:
    """Show what one BASE (by default EUR) buys, or set exchange rates. Your own rates beat the ECB's.

    \b
    Examples:
      webominer rates USD --on 2025-06-30
      webominer rates --set USD CAD 1.35
      webominer rates --update
    """
    from webominer import Warehouse

    with Warehouse(db, create=bool(own or update or source)) as warehouse:
        if source and not source.startswith(("http://", "https://")):
            note(f"Read the ECB's rates of {warehouse.load_rates(Path(source).read_bytes()):,} day(s).")
        elif update or source:
            note(f"Fetched the ECB's rates of {warehouse.update_rates(source, **fetching):,} day(s).")
        if forget:
            warehouse.set_rate(*forget, None, on)
        if own:
            warehouse.set_rate(*own, on)
        pair = [code.strip().upper() for code in (own or forget or ())[:2]]
        rows = warehouse.rates(on, base=pair[0] if pair else base or "EUR")
    write_rows([row for row in rows if not pair or row["quote"] == pair[1]], format, output, columns=rows.columns)
    if not own:
        report(rows, len(rows), "rates", is_table=format == "table")
