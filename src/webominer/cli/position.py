from collections import Counter
from typing import Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.output.text import counted

_SHOWN = ["sku", "title", "price", "currency", "cost", "rivals", "rank", "lowest", "index", "suggested", "reason"]


@click.command()
@click.argument("own_shop", metavar="SHOP")
@click.option(
    "--follow",
    type=click.Choice(["lowest", "median"]),
    default="lowest",
    help="The rival's price to follow. [default: lowest]",
)
@click.option("--below", metavar="AMOUNT|SHARE", help="Go this far below it: an amount such as 0.50, or 2%.")
@click.option("--min-margin", metavar="SHARE", help="The least (price - cost) / price, such as 20%. [default: 0]")
@click.option("--tax", metavar="SHARE", help="The tax in your prices, if your costs are without it.")
@click.option("--ending", "endings", multiple=True, metavar="DIGITS", help="End prices so, such as .99. Repeatable.")
@click.option("--max-age", default="7d", metavar="AGE", help="Leave out rivals not seen for this long. [default: 7d]")
@click.option("--shipping/--no-shipping", default=True, help="Compare prices with shipping, where known. [default: on]")
@click.option("--own-shipping", metavar="AMOUNT", help="Your shipping, where your catalogue does not give it.")
@click.option(
    "--for", "platform", type=click.Choice(["shopify", "woocommerce"]), help="Write an import file of new prices."
)
@filter_options
@db_option
@output_options
def command(own_shop: str, shop: tuple[str, ...] | None, db: str, output: Output, **question: Any) -> None:
    """Rank each of your shop's offers among its rivals, and suggest a price for it.

    A suggested price is never under the margin floor or the minimum advertised price. --shop and --near choose the
    rivals; the other filters choose among your offers.

    \b
    Examples:
      webominer position mine
      webominer position mine monitor --below 1% --min-margin 15% --ending .99
      webominer position mine --follow median --for shopify -o new-prices.csv
    """
    rows = open_warehouse(db).position(own_shop, rivals=shop, **question)
    if question["platform"]:
        Output(output.path, "csv" if output.is_table else output.format).answer(rows, "prices")
        note(f"Wrote {counted(len(rows), 'row')} to import.")
        return
    if output.is_table:
        rows.sort(key=lambda row: not row["rivals"])
    output.answer(rows, "offers", _SHOWN)
    if output.is_table and rows:
        count, alone = Counter(row["action"] for row in rows), sum(not row["rivals"] for row in rows)
        note(f"Cut: {count['cut']:,}. Can rise: {count['raise']:,}. Keep: {count['keep']:,}. No rival: {alone:,}.")
