from typing import Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import filter_options, offset_option
from webominer.cli.options import db_option, limit_option, open_warehouse, output_options
from webominer.cli.output import Output
from webominer.output.rows import Row, Rows
from webominer.output.text import STOCK_WORDS

_SHOWN = ["id", "shop", "title", "price", "currency", "converted", "was", "rating", "km", "seen", "note"]


@click.command()
@filter_options
@click.option("--type", metavar="NAME", help="Find tuples of your own type, not products. -a then tests their fields.")
@click.option(
    "--sort",
    metavar="KEY",
    help="relevance, price, title, shop, rating, reviews, discount or newest; -price and the like reverse.",
)
@limit_option("At most N offers.")
@offset_option
@db_option
@output_options
def command(db: str, output: Output, type: str | None, limit: int | None, **question: Any) -> None:
    """Find offers by words, brand, category, attribute, price, stock, shop and place.

    WORDS are looked for in titles, descriptions, specifications and reviews. With no filter, every current offer
    is listed.

    \b
    Examples:
      webominer search monitor --max-price 200
      webominer search monitor --brand Samsung -a screen_size=17in --near Toronto
      webominer search --category Electronics --as-of 2025-06-30 --currency USD --sort price
      webominer search --type article -a 'topic=web mining' -a year=2010..2014
    """
    warehouse = open_warehouse(db)
    if type not in (None, "product"):
        rows = warehouse.search(type=type, limit=output.limit(limit), **question)
        output.write(rows, rows.columns)
        output.conclude(rows, "tuples")
    elif output.is_table:
        _show(warehouse.search(limit=output.limit(limit), **question), output)
    else:
        output.stream(warehouse.stream("search", limit=limit, **question))


def _show(rows: Rows, output: Output) -> None:
    days = [row["last_seen"] for row in rows if row["last_seen"]]
    is_uneven = bool(days) and (max(days) - min(days)).days > 7

    def line(row: Row) -> Row:
        return row | {
            "id": row["offer_id"],
            "was": row["old_price"],
            "converted": money(row.get("converted_price"), row.get("converted_currency")),
            "seen": row["last_seen"].date() if is_uneven and row["last_seen"] else None,
            "km": row.get("distance_km"),
            "note": ", ".join(remarks(row)),
        }

    output.write(rows, _SHOWN, line)
    output.conclude(rows, "offers")


def remarks(row: Row) -> list[str]:
    """What a reader must know before trusting a row's price."""
    found = [
        "gone" if row["gone"] else row["availability"] != "InStock" and STOCK_WORDS.get(row["availability"]),
        row["condition"] != "new" and row["condition"],
        row["price_is_from"] and "from",
        {None: None, "currency": None, "net": "without tax"}.get(row["flag"], "doubtful"),
        row.get("excluded_because") == "stale price" and f"last seen {row['last_seen']:%Y-%m-%d}",
    ]
    return [remark for remark in found if remark]
