"""`webominer levels`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import answer, filter_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note


@click.command()
@click.argument("own_shop", metavar="[SHOP]", required=False)
@click.option("--by", multiple=True, metavar="NAMES", help="category, and one of day, week, month, quarter, year.")
@click.option("--depth", type=click.IntRange(1), metavar="N", help="Roll categories up to this level.")
@click.option("--since", metavar="DATE", help="Over time, from this day or an age such as 90d.")
@click.option("--under-minimum", is_flag=True, help="Rivals under your minimum advertised prices, and since when.")
@click.option("--missing", is_flag=True, help="What rivals sell and SHOP does not.")
@click.option("--movers", is_flag=True, help="Who cuts or raises prices first, and who follows.")
@filter_options
@db_option
@output_options
def command(
    own_shop: str | None,
    by: tuple[str, ...],
    depth: int | None,
    since: str | None,
    under_minimum: bool,
    missing: bool,
    movers: bool,
    shop: tuple[str, ...] | None,
    db: str,
    format: str,
    output: Path | None,
    **question: Any,
) -> None:
    """Show your shop's price index against each rival, on matched products only. 95 is 5% cheaper.

    With no SHOP, show each shop against all the others, over time.

    \b
    Examples:
      webominer levels mine --by category
      webominer levels mine --by month --since 1y
      webominer levels mine --under-minimum
      webominer levels --movers
    """
    from webominer import Warehouse

    if under_minimum + missing + movers + bool(by or depth) > 1 or (since and (under_minimum or missing)):
        raise click.UsageError(
            "give one of --by, --under-minimum, --missing and --movers; --since goes with --by or --movers"
        )
    if not own_shop and (under_minimum or missing or by or depth):
        raise click.UsageError("name your own shop first, as in: webominer levels mine --missing")
    with Warehouse(db, create=False) as warehouse:
        if movers:
            rows = warehouse.first_movers(since=since, shop=shop, involving=own_shop, **question)
            answer(rows, format, output, "pairs of shops")
        elif not own_shop:
            rows = warehouse.price_levels(since=since, shop=shop, **question)
            if format == "table" and not since:
                rows[:] = sorted({row["shop"]: row for row in rows}.values(), key=lambda row: row["level"])
                note("The latest levels, where the other shops ask 100. --since shows them over time.")
            answer(rows, format, output, "levels")
        elif under_minimum:
            shown = ["sku", "title", "min_advertised_price", "rival_shop", "rival_price", "currency", "since"]
            answer(warehouse.under_minimum(own_shop, rivals=shop, **question), format, output, "such offers", shown)
        elif missing:
            shown = ["title", "brand", "rivals", "lowest", "currency", "lowest_shop"]
            answer(warehouse.missing_products(own_shop, rivals=shop, **question), format, output, "products", shown)
        else:
            rows = warehouse.price_index(own_shop, by=by, depth=depth, since=since, rivals=shop, **question)
            answer(rows, format, output, "rivals")
