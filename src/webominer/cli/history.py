from typing import Any

import click

from webominer.analysis.amounts import money
from webominer.cli.filter_options import filter_options, period_options
from webominer.cli.options import db_option, limit_option, open_warehouse, output_options
from webominer.cli.output import TABLE_ROWS, Output, note
from webominer.output.rows import Row


@click.command()
@filter_options
@period_options
@click.option("--offer", "offer_ids", type=int, multiple=True, metavar="ID", help="This offer_id. Repeatable.")
@click.option("--every", is_flag=True, help="A row for each observation, changed or not.")
@limit_option("At most N rows.")
@db_option
@output_options
def command(offer_ids: tuple[int, ...], limit: int | None, db: str, output: Output, **question: Any) -> None:
    """Show offers' prices over time: a row for each period in which an offer stayed the same, or was gone.

    \b
    Examples:
      webominer history samsung monitor --since 1y
      webominer history --offer 42 --every --format csv
    """
    most = TABLE_ROWS + 1 if output.is_table and limit is None else limit
    rows = open_warehouse(db).history(offer_ids=offer_ids or None, limit=most, **question)
    if output.is_table:
        lines = [
            _line(row, previous) for previous, row in zip([None, *rows], rows[: output.limit(limit)], strict=False)
        ]
        output.write(lines, ["offer", "shop", "title", "at", "price", "was", "note"])
        if len(lines) < len(rows):
            note(f"The first {TABLE_ROWS} rows; narrow it by words or --shop, or use --limit or --format csv.")
    else:
        output.write(rows)
    output.conclude(rows, "history")


def _line(row: Row, previous: Row | None) -> Row:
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
