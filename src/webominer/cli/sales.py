from typing import Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output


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
def command(db: str, output: Output, **question: Any) -> None:
    """Check each advertised reduction against the lowest price of the 30 days before it began.

    \b
    Examples:
      webominer sales
      webominer sales monitor --verdict false --verdict overstated
    """
    shown = ["shop", "title", "price", "currency", "old_price", "prior_lowest", "began", "verdict"]
    output.answer(open_warehouse(db).sales(**question), "sales", shown)
