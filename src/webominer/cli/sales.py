"""`webominer sales`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import answer, filter_options
from webominer.cli.options import db_option, output_options


@click.command()
@click.option(
    "--verdict",
    multiple=True,
    type=click.Choice(["real", "overstated", "false", "unknown"]),
    help="Only sales with this verdict. Repeatable.",
)
@filter_options
@db_option
@output_options
def command(db: str, format: str, output: Path | None, **question: Any) -> None:
    """Check each advertised reduction against the lowest price of the 30 days before it began.

    \b
    Examples:
      webominer sales
      webominer sales monitor --verdict false --verdict overstated
    """
    from webominer import Warehouse

    with Warehouse(db, create=False) as warehouse:
        rows = warehouse.sales(**question)
    shown = ["shop", "title", "price", "currency", "old_price", "prior_lowest", "began", "verdict"]
    answer(rows, format, output, "sales", shown)
