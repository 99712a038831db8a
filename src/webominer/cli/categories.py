from typing import Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import FILE, db_option, open_warehouse, output_options
from webominer.cli.output import Output
from webominer.output.rows import Row


@click.command()
@click.option("--move", nargs=2, metavar="CATEGORY NEW_PATH", help="Rename, move or merge a category.")
@click.option("--assign", metavar="PATH", help="File the offers given by --offer in this category.")
@click.option("--offer", "offer_ids", type=int, multiple=True, metavar="ID", help="For --assign. Repeatable.")
@click.option("--reset", is_flag=True, help="Undo every --move and --assign.")
@click.option("--define-attributes", type=FILE, help="Extend the attribute definitions by this TOML file.")
@filter_options
@db_option
@output_options
def command(assign: str | None, offer_ids: tuple[int, ...], db: str, output: Output, **values: Any) -> None:
    """Show or correct the one hierarchy of all shops' categories. Corrections hold for later offers too.

    \b
    Examples:
      webominer categories
      webominer categories --move 'Office > Screens' 'Electronics > Computers > Monitors'
      webominer categories --assign Monitors --offer 17 --offer 42
      webominer categories --define-attributes kettles.toml
    """
    from webominer.formats.text import read_text

    if bool(assign) != bool(offer_ids):
        raise click.UsageError("--assign and --offer go together")
    warehouse = open_warehouse(db)
    if path := values.pop("define_attributes"):
        warehouse.define_attributes(read_text(path))
    if values.pop("reset"):
        warehouse.reset_categories()
    if move := values.pop("move"):
        warehouse.move_category(*move)
    if assign:
        warehouse.set_category(offer_ids, assign)
    rows = warehouse.categories(**values)
    output.write(rows, ["category", "offers", "shops"], _indented)
    output.conclude(rows, "categories")


def _indented(row: Row) -> Row:
    return row | {"category": "  " * (row["depth"] - 1) + row["name"]}
