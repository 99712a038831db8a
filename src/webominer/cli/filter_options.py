"""The filters that every question takes. They arrive under the names that the Python API has for them."""

from typing import Any

import click

from webominer.cli.options import options


def _several(*names: str, **settings: Any) -> Any:
    return click.option(*names, multiple=True, callback=lambda _, __, values: values or None, **settings)


filter_flags = options(
    _several("--brand", metavar="NAME", help="Of this brand. Repeat it for any of several."),
    _several("--category", metavar="NAME", help="In this category or below it."),
    _several("-a", "--attribute", "attributes", metavar="TEST", help="Such as screen_size=17in or 'capacity>=1TB'."),
    _several("--shop", metavar="NAME", help="At this shop."),
    click.option("--min-price", metavar="AMOUNT", help="At this price or more."),
    click.option("--max-price", metavar="AMOUNT", help="At this price or less."),
    click.option("--currency", metavar="CODE", help="Convert prices, and read the price limits, in this currency."),
    click.option("--in-stock/--out-of-stock", default=None, help="An offer that does not say counts as in stock."),
    click.option("--on-sale/--not-on-sale", default=None, help="With a struck price above its price."),
    click.option("--near", metavar="PLACE", help="At shops around a town, or in a region or country."),
    click.option("--within", type=float, metavar="KM", help="The distance for --near. [default: 50]"),
    click.option("--as-of", metavar="DATE", help="As things stood at the end of this day."),
    click.option("--include-gone", is_flag=True, help="Also offers that are no longer listed."),
)
filter_options = options(
    click.argument("words", nargs=-1, callback=lambda _, __, words: " ".join(words) or None), filter_flags
)
period_options = options(
    click.option("--since", metavar="DATE", help="The period's first day, or an age: 30d, 6m, 1y."),
    click.option("--until", metavar="DATE", help="The period's last day. [default: today]"),
)
offset_option = click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="Skip this many first.")
