from typing import Any

import click

from webominer.cli.filter_options import filter_options, period_options
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output


@click.command()
@click.option(
    "--by",
    multiple=True,
    default=["category"],
    metavar="NAMES",
    help="category, brand, shop, any attribute, and one of day, week, month, quarter, year. [default: category]",
)
@click.option("--depth", type=click.IntRange(1), metavar="N", help="Roll categories up to this level.")
@filter_options
@period_options
@db_option
@output_options
def command(db: str, output: Output, **question: Any) -> None:
    """Roll prices up, and drill down, by category, brand, shop, attribute and period.

    Each currency has its own row unless --currency converts.

    \b
    Examples:
      webominer summary --depth 1
      webominer summary --category Electronics --by category,brand
      webominer summary monitor --by shop,month --since 1y --currency CAD
    """
    rows = open_warehouse(db).summary(**question)
    output.write(rows)
    output.conclude(rows, "offers")
