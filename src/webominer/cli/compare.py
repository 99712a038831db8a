"""`webominer compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.filter_options import TABLE_ROWS, filled, filter_options, money, period_options, report
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows
from webominer.cli.search import remarks

if TYPE_CHECKING:
    from webominer.analysis.rows import Row, Rows

_MOST_SHOP_COLUMNS = 6


@click.command()
@filter_options
@period_options
@click.option("--min-shops", type=click.IntRange(1), metavar="N", default=1, help="Sold by at least this many shops.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many products.")
@click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="Skip this many first.")
@db_option
@output_options
def command(db: str, format: str, output: Path | None, limit: int | None, **question: Any) -> None:
    """Line up the same products across shops: the cheapest with shipping, the spread and unit prices.

    With --since: each shop's low, mean and high price, time on sale, rating and review growth.

    \b
    Examples:
      webominer compare monitor --currency CAD
      webominer compare --since 1y --min-shops 2
    """
    from webominer import Warehouse

    with Warehouse(db, create=False) as warehouse:
        if format == "table":
            show(warehouse.matrix(limit=TABLE_ROWS if limit is None else limit, **question), output)
        else:
            rows = warehouse.compare(limit=limit, **question)
            write_rows(rows, format, output, columns=rows.columns)
            report(rows, len(rows), "products", is_table=False)


def show(products: Rows, output: Path | None = None) -> None:
    """A column for each shop, or a line for each where shops are many or a period was asked for."""
    offers = [row for product in products for row in product["offers"].values()]
    shops = sorted({row["shop"] for row in offers}, key=str.casefold)
    if len(shops) > _MOST_SHOP_COLUMNS or any("low" in row for row in offers):
        lines = [line for product in products for line in _lines(product)]
    else:
        lines = [_line(product, shops) for product in products]
    write_rows(lines, "table", output, table_columns=filled(lines, list(lines[0] if lines else ())))
    if any(product["spread"] is not None for product in products):
        note(
            "* the cheapest in stock"
            + (", with shipping (+) where known" if any(it["shipping"] for it in offers) else "")
        )
    report(products, len(products), "products", is_table=True)


def _line(product: Row, shops: list[str]) -> Row:
    # A space keeps a shop's column apart from one of ours with the same name.
    cells = {f"{shop} ": _cell(product["offers"][shop]) if shop in product["offers"] else "" for shop in shops}
    best = product["offers"].get(product["cheapest_shop"])
    return {
        "product": product["title"],
        **cells,
        "spread": _spread(product),
        "unit price": _unit_price(best) if best else "",
    }


def _lines(product: Row) -> list[Row]:
    lines = []
    for place, row in enumerate(product["offers"].values()):
        line = {"product": "" if place else product["title"], "shop": row["shop"], "price": _cell(row)}
        if "low" in row:
            growth = row["review_growth"]
            line |= {
                "currency": row["currency"] if "converted_price" in row else "",
                **{name: row[name] for name in ("low", "mean", "high")},
                "on sale": None if row["sale_share"] is None else f"{row['sale_share']:4.0%}",
                "rating": row["rating"],
                "reviews": row["review_count"] and f"{row['review_count']}{f' ({growth:+})' if growth else ''}",
            }
        else:
            line |= {"spread": "" if place else _spread(product), "unit price": _unit_price(row)}
        lines.append(line)
    return lines


def _cell(row: Row) -> str:
    shown = (money(row["price"], row["currency"]) or "no price") + (f" +{row['shipping']:f}" if row["shipping"] else "")
    if row.get("converted_price") is not None and row["converted_currency"] != row["currency"]:
        shown = f"{money(row['converted_price'], row['converted_currency'])} ({shown})"
    mark = ["*"] if row["cheapest"] and row["spread"] is not None else []
    return " ".join([shown, *mark, *remarks(row)])


def _spread(product: Row) -> str:
    share = product["spread_percent"]
    return "" if product["spread"] is None else f"{product['spread']:f}" + (f" ({share:.0f}%)" if share else "")


def _unit_price(row: Row) -> str:
    return f"{money(row['price_per'], row['currency'])}/{row['per']}" if row["per"] else ""
