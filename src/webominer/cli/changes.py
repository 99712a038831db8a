"""`webominer changes`."""

from pathlib import Path
from typing import Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import TABLE_ROWS, filled, filter_options, period_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows

_STOCK = {"InStock": "in stock", "OutOfStock": "out of stock", "PreOrder": "pre-order"}


@click.command()
@filter_options
@period_options
@click.option(
    "--kind",
    type=click.Choice(["new", "gone", "back", "price", "stock"]),
    multiple=True,
    help="Only changes of this kind. Repeatable.",
)
@click.option("--direction", type=click.Choice(["down", "up"]), help="Only prices that went this way.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help=f"The latest N. [default: {TABLE_ROWS} in a table]")
@db_option
@output_options
def command(limit: int | None, db: str, format: str, output: Path | None, **filters: Any) -> None:
    """List new, gone, repriced and restocked offers, oldest first.

    \b
    Examples:
      webominer changes --since 7d
      webominer changes monitor --direction down --since 2025-01-01 --format csv
    """
    from webominer import Warehouse

    most = TABLE_ROWS + 1 if format == "table" and limit is None else limit
    with Warehouse(db, create=False) as warehouse:
        found = warehouse.changes(limit=most, newest_first=most is not None, **filters)
    rows = found if most is None else found[::-1]
    if format == "table":
        shown = [_line(row) for row in rows[-(limit or TABLE_ROWS) :]]
        write_rows(shown, format, output, columns=filled(shown, ["at", "kind", "shop", "title", "price", "change"]))
        if not rows:
            note("No changes found.")
        elif len(rows) > len(shown):
            note(f"The latest {TABLE_ROWS} changes; --limit shows more, and --format csv all.")
    else:
        write_rows(rows, format, output, columns=found.columns)
    for warning in found.warnings:
        note(f"Warning: {warning}")


def _line(row: dict[str, Any]) -> dict[str, Any]:
    old, new = row["previous_price"], row["price"]
    change = _STOCK.get(row["availability"], "") if row["kind"] == "stock" else ""
    if row["kind"] == "price":
        change = f"{(new - old) / old:+.1%} from {old:f}" if old else f"from {old:f}"
    return row | {"price": money(old if row["kind"] == "gone" else new, row["currency"]), "change": change}
