"""`webominer search`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import TABLE_ROWS, answer, filled, filter_options, report, write_stream
from webominer.cli.options import db_option, output_options
from webominer.cli.output import write_rows

if TYPE_CHECKING:
    from webominer.output.rows import Row, Rows

_STOCK = {"OutOfStock": "out of stock", "PreOrder": "pre-order"}


@click.command()
@filter_options
@click.option("--type", metavar="NAME", help="Find tuples of your own type, not products. -a then tests their fields.")
@click.option(
    "--sort",
    metavar="KEY",
    help="relevance, price, title, shop, rating, reviews, discount or newest; -price and the like reverse.",
)
@click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many offers.")
@click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="Skip this many first.")
@db_option
@output_options
def command(db: str, format: str, output: Path | None, type: str | None, limit: int | None, **question: Any) -> None:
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
    from webominer import Warehouse

    with Warehouse(db, create=False) as warehouse:
        if type not in (None, "product"):
            answer(warehouse.search(type=type, limit=limit, **question), format, output, "tuples")
        elif format == "table":
            show(warehouse.search(limit=TABLE_ROWS if limit is None else limit, **question), output)
        else:
            write_stream(warehouse.stream("search", limit=limit, **question), format, output)


def show(rows: Rows, output: Path | None = None) -> None:
    days = [row["last_seen"] for row in rows if row["last_seen"]]
    is_uneven = bool(days) and (max(days) - min(days)).days > 7
    lines = [
        row
        | {
            "id": row["offer_id"],
            "was": row["old_price"],
            "converted": money(row.get("converted_price"), row.get("converted_currency")),
            "seen": row["last_seen"].date() if is_uneven and row["last_seen"] else None,
            "km": row.get("distance_km"),
            "note": ", ".join(remarks(row)),
        }
        for row in rows
    ]
    names = ["id", "shop", "title", "price", "currency", "converted", "was", "rating", "km", "seen", "note"]
    write_rows(lines, "table", output, table_columns=filled(lines, names))
    report(rows, len(rows), "offers", is_table=True)


def remarks(row: Row) -> list[str]:
    """What a reader must know before trusting a row's price."""
    found = [
        "gone" if row["gone"] else _STOCK.get(row["availability"]),
        row["condition"] != "new" and row["condition"],
        row["price_is_from"] and "from",
        {None: None, "currency": None, "net": "without tax"}.get(row["flag"], "doubtful"),
        row.get("excluded_because") == "stale price" and f"last seen {row['last_seen']:%Y-%m-%d}",
    ]
    return [remark for remark in found if remark]
