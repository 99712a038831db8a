from typing import Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import filter_options, period_options
from webominer.cli.options import db_option, limit_option, open_warehouse, output_options
from webominer.cli.output import TABLE_ROWS, Output, note, warn
from webominer.output.rows import Row
from webominer.output.text import STOCK_WORDS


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
@limit_option("The latest N.")
@db_option
@output_options
def command(limit: int | None, db: str, output: Output, **question: Any) -> None:
    """List new, gone, repriced and restocked offers, oldest first.

    \b
    Examples:
      webominer changes --since 7d
      webominer changes monitor --direction down --since 2025-01-01 --format csv
    """
    most = TABLE_ROWS + 1 if output.is_table and limit is None else limit
    rows = open_warehouse(db).changes(limit=most, newest_first=most is not None, **question)
    if most is not None:
        rows[:] = reversed(rows[: output.limit(limit)])
    output.write(rows, ["at", "kind", "shop", "title", "price", "change"], _line)
    if len(rows) < rows.total:
        note(f"The latest {TABLE_ROWS} changes; --limit shows more, and --format csv all.")
    elif output.is_table and not rows:
        note("No changes found.")
    warn(rows.warnings)


def _line(row: Row) -> Row:
    old, new = row["previous_price"], row["price"]
    change = STOCK_WORDS.get(row["availability"], "") if row["kind"] == "stock" else ""
    if row["kind"] == "price":
        change = f"{(new - old) / old:+.1%} from {old:f}" if old else f"from {old:f}"
    return row | {"price": money(old if row["kind"] == "gone" else new, row["currency"]), "change": change}
