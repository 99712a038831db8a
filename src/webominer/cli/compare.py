from typing import Any

import click

from webominer.cli.comparison_table import show
from webominer.cli.filter_options import filter_options, offset_option, period_options
from webominer.cli.options import db_option, limit_option, open_warehouse, output_options
from webominer.cli.output import Output


@click.command()
@filter_options
@period_options
@click.option("--by", type=click.Choice(["shop", "product"]), help="Add the period's figures up by shop or product.")
@click.option("--min-shops", type=click.IntRange(1), metavar="N", default=1, help="Sold by at least this many shops.")
@limit_option("At most N products.")
@offset_option
@db_option
@output_options
def command(db: str, output: Output, by: str | None, limit: int | None, **question: Any) -> None:
    """Line up the same products across shops: the cheapest with shipping, the spread and unit prices.

    With --since: each shop's low, mean and high price, time on sale, rating and review growth.

    \b
    Examples:
      webominer compare monitor --currency CAD
      webominer compare --since 1y --min-shops 2
      webominer compare --since 1y --by shop --currency CAD
    """
    warehouse = open_warehouse(db)
    if by:
        output.answer(warehouse.compare_totals(by=by, limit=limit, **question), f"{by}s")
    elif output.is_table:
        show(warehouse.matrix(limit=output.limit(limit), **question), output)
    else:
        output.stream(warehouse.stream("compare", limit=limit, **question))
