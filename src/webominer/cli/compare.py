"""`webominer compare`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.comparison_table import show
from webominer.cli.filter_options import TABLE_ROWS, answer, filter_options, period_options, write_stream
from webominer.cli.options import db_option, output_options


@click.command()
@filter_options
@period_options
@click.option("--by", type=click.Choice(["shop", "product"]), help="Add the period's figures up by shop or product.")
@click.option("--min-shops", type=click.IntRange(1), metavar="N", default=1, help="Sold by at least this many shops.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many products.")
@click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="Skip this many first.")
@db_option
@output_options
def command(db: str, format: str, output: Path | None, by: str | None, limit: int | None, **question: Any) -> None:
    """Line up the same products across shops: the cheapest with shipping, the spread and unit prices.

    With --since: each shop's low, mean and high price, time on sale, rating and review growth.

    \b
    Examples:
      webominer compare monitor --currency CAD
      webominer compare --since 1y --min-shops 2
      webominer compare --since 1y --by shop --currency CAD
    """
    from webominer import Warehouse

    with Warehouse(db, create=False) as warehouse:
        if by:
            answer(warehouse.compare_totals(by=by, limit=limit, **question), format, output, f"{by}s")
        elif format == "table":
            show(warehouse.matrix(limit=TABLE_ROWS if limit is None else limit, **question), output)
        else:
            write_stream(warehouse.stream("compare", limit=limit, **question), format, output)
