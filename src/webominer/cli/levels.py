from typing import Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.output.rows import Rows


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
    own_shop: str | None, under_minimum: bool, missing: bool, movers: bool, db: str, output: Output, **question: Any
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
    by, depth, since, rivals = (question.pop(name) for name in ("by", "depth", "since", "shop"))
    if under_minimum + missing + movers + bool(by or depth) > 1 or (since and (under_minimum or missing)):
        raise click.UsageError(
            "give one of --by, --under-minimum, --missing and --movers; --since goes with --by or --movers"
        )
    if not own_shop and (under_minimum or missing or by or depth):
        raise click.UsageError("name your own shop first, as in: webominer levels mine --missing")
    warehouse = open_warehouse(db)
    if movers:
        output.answer(
            warehouse.first_movers(since=since, shop=rivals, involving=own_shop, **question), "pairs of shops"
        )
    elif not own_shop:
        rows = warehouse.price_levels(since=since, shop=rivals, **question)
        if output.is_table and not since:
            latest = {row["shop"]: row for row in rows}.values()
            rows = Rows(sorted(latest, key=lambda row: row["level"]), rows.columns, warnings=rows.warnings)
            note("The latest levels, where the other shops ask 100. --since shows them over time.")
        output.answer(rows, "levels")
    elif under_minimum:
        shown = ["sku", "title", "min_advertised_price", "rival_shop", "rival_price", "currency", "since"]
        output.answer(warehouse.under_minimum(own_shop, rivals=rivals, **question), "such offers", shown)
    elif missing:
        shown = ["title", "brand", "rivals", "lowest", "currency", "lowest_shop"]
        output.answer(warehouse.missing_products(own_shop, rivals=rivals, **question), "products", shown)
    else:
        rows = warehouse.price_index(own_shop, by=by, depth=depth, since=since, rivals=rivals, **question)
        output.answer(rows, "rivals")
