"""`webominer history`."""

from pathlib import Path
from typing import Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import TABLE_ROWS, filled, filter_options, period_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows


@click.command()
@filter_options
@period_options
@click.option("--offer", "offer_ids", type=int, multiple=True, metavar="ID", help="This offer_id. Repeatable.")
@click.option("--every", is_flag=True, help="A row for each observation, changed or not.")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help=f"At most N rows. [default: {TABLE_ROWS} in a table]"
)
@db_option
@output_options
def command(
    offer_ids: tuple[int, ...],
    every: bool,
    limit: int | None,
    db: str,
    format: str,
    output: Path | None,
    **filters: Any,
) -> None:
    """Show offers' prices over time: a row for each period in which an offer stayed the same, or was gone.

    \b
    Examples:
      webominer history samsung monitor --since 1y
      webominer history --offer 42 --every --format csv
    """
    from webominer import Warehouse

    is_shortened = format == "table" and limit is None
    with Warehouse(db, create=False) as warehouse:
        most = TABLE_ROWS + 1 if is_shortened else limit
        rows = warehouse.history(offer_ids=offer_ids or None, every=every, limit=most, **filters)
    for warning in rows.warnings:
        note(f"Warning: {warning}")
    if format != "table":
        write_rows(rows, format, output, columns=rows.columns)
        return
    shown = [_line(row, previous) for previous, row in zip([None, *rows], rows[: limit or TABLE_ROWS], strict=False)]
    write_rows(shown, format, output, columns=filled(shown, ["offer", "shop", "title", "at", "price", "was", "note"]))
    if not rows:
        note("No history found.")
    elif is_shortened and len(rows) > TABLE_ROWS:
        note(f"The first {TABLE_ROWS} rows; narrow it by words or --shop, or use --limit or --format csv.")


def _line(row: dict[str, Any], previous: dict[str, Any] | None) -> dict[str, Any]:
    remarks = {
        "gone": row.get("gone"),
        "out of stock": row["availability"] == "OutOfStock",
        "pre-order": row["availability"] == "PreOrder",
        "from": row["price_is_from"],
        f"flagged: {row.get('flag')}": row.get("flag"),
    }
    is_first = previous is None or previous["offer_id"] != row["offer_id"]
    return ({"offer": row["offer_id"], "shop": row["shop"], "title": row["title"]} if is_first else {}) | {
        "at": row["at"],
        "price": money(row["price"], row["currency"]),
        "was": money(row["old_price"], row["currency"]),
        "note": ", ".join(remark for remark, holds in remarks.items() if holds),
    }
