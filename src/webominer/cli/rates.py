from pathlib import Path
from typing import Any

import click

from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.output.rows import Rows
from webominer.output.text import counted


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
def command(base: str | None, on: str | None, db: str, output: Output, fetching: dict[str, Any], **edits: Any) -> None:
    """Show what one BASE (by default EUR) buys, or set exchange rates. Your own rates beat the ECB's.

    \b
    Examples:
      webominer rates USD --on 2025-06-30
      webominer rates --set USD CAD 1.35
      webominer rates --update
    """
    own, forget, update, source = (edits[name] for name in ("own", "forget", "update", "source"))
    warehouse = open_warehouse(db, create=bool(own or update or source))
    if source and not source.startswith(("http://", "https://")):
        note(f"Read the ECB's rates of {counted(warehouse.load_rates(Path(source).read_bytes()), 'day')}.")
    elif update or source:
        note(f"Fetched the ECB's rates of {counted(warehouse.update_rates(source, **fetching), 'day')}.")
    if forget:
        warehouse.set_rate(forget[0], forget[1], None, on)
    if own:
        warehouse.set_rate(own[0], own[1], own[2], on)
    pair = [code.strip().upper() for code in (own or forget or ())[:2]]
    rows = warehouse.rates(on, base=pair[0] if pair else base or "EUR")
    output.write(Rows([row for row in rows if not pair or row["quote"] == pair[1]], rows.columns))
    if not own:
        output.conclude(rows, "rates")
