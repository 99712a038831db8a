"""`webominer categories`."""

from pathlib import Path
from typing import Any

import click

from webominer.cli.filter_options import filter_options, report
from webominer.cli.options import db_option, output_options
from webominer.cli.output import write_rows


@click.command()
@click.option("--move", nargs=2, metavar="CATEGORY NEW_PATH", help="Rename, move or merge a category.")
@click.option("--assign", metavar="PATH", help="File the offers given by --offer in this category.")
@click.option("--offer", "offer_ids", type=int, multiple=True, metavar="ID", help="For --assign. Repeatable.")
@click.option("--reset", is_flag=True, help="Undo every --move and --assign.")
@click.option(
    "--define-attributes",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Extend the attribute definitions by this TOML file.",
)
@filter_options
@db_option
@output_options
def command(
    db: str,
    format: str,
    output: Path | None,
    move: tuple[str, str] | None,
    assign: str | None,
    offer_ids: tuple[int, ...],
    reset: bool,
    define_attributes: Path | None,
    **filters: Any,
) -> None:
    """Show or correct the one hierarchy of all shops' categories. Corrections hold for later offers too.

    \b
    Examples:
      webominer categories
      webominer categories --move 'Office > Screens' 'Electronics > Computers > Monitors'
      webominer categories --assign Monitors --offer 17 --offer 42
      webominer categories --define-attributes kettles.toml
    """
    from webominer import Warehouse
    from webominer.formats.text import read_text

    if bool(assign) != bool(offer_ids):
        raise click.UsageError("--assign and --offer go together")
    with Warehouse(db, create=False) as warehouse:
        if define_attributes:
            warehouse.define_attributes(read_text(define_attributes))
        if reset:
            warehouse.reset_categories()
        if move:
            warehouse.move_category(*move)
        if assign:
            warehouse.set_category(offer_ids, assign)
        rows = warehouse.categories(**filters)
    if format == "table":
        tree = [row | {"category": "  " * (row["depth"] - 1) + row["name"]} for row in rows]
        write_rows(tree, format, output, table_columns=["category", "offers", "shops"])
    else:
        write_rows(rows, format, output, columns=rows.columns)
    report(rows, len(rows), "categories", is_table=format == "table")
