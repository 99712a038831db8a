import sys
from typing import Any

import click

from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note, warn
from webominer.errors import UsageError, WebominerError
from webominer.output.text import counted


@click.command()
@click.argument("shop", required=False)
@click.option("--rename", metavar="NAME", help="Give SHOP this name. Its later pages still find it.")
@click.option("--location", metavar="PLACE", help="Where SHOP is: Toronto, 'London, Ontario' or 43.65,-79.38.")
@click.option("--corrections", type=click.Path(dir_okay=False), help="Read SHOP's pages with this TOML file.")
@click.option("--no-corrections", is_flag=True, help="Drop SHOP's corrections.")
@click.option("--remove", is_flag=True, help="Delete SHOP with its history and its mirror.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before removing.")
@db_option
@output_options
def command(shop: str | None, remove: bool, yes: bool, db: str, output: Output, **edits: Any) -> None:
    """List shops with their health; change or remove one.

    \b
    Examples:
      webominer shops
      webominer shops shop.example --rename "Shop One" --location Toronto
      webominer shops shop.example --corrections fix.toml
      webominer shops shop.example --remove
    """
    from webominer.formats.text import read_text

    rename, location, corrections = edits["rename"], edits["location"], edits["corrections"]
    is_edit = any(edit not in (None, False) for edit in edits.values())
    if shop is None and (is_edit or remove):
        raise UsageError("name the shop first, as in: webominer shops shop.example --rename NAME")
    if (remove and is_edit) or (corrections and edits["no_corrections"]):
        raise UsageError("these options contradict each other")
    text = read_text(corrections) if corrections else None
    warehouse = open_warehouse(db, create=text is not None)
    if shop is not None and remove:
        (found,) = warehouse.shops(shop)
        if not yes:
            _confirm(f"Delete {found['shop']} with its {found['offers']:,} offers, its history and its mirror?")
        warehouse.remove_shop(shop if yes else found["shop"])
        note(f"Removed {found['shop']}.")
        return
    if shop is not None:
        if corrections or edits["no_corrections"]:
            try:
                report = warehouse.correct_shop(shop, text)
            except WebominerError as error:
                raise type(error)(f"{corrections}: {error}" if corrections else str(error)) from None
            warn([*report.warnings, *report.failures])
            note(f"Read {counted(report.pages, 'stored page')} again. Later pages will be read in the same way.")
        if location is not None:
            warehouse.locate_shop(shop, location)
        if rename is not None:
            warehouse.rename_shop(shop, rename)
            shop = " ".join(rename.split())
    rows = warehouse.shops(shop)
    output.write(rows, [name for name in rows.columns if name not in ("host", "first_look")])
    if not rows and output.is_table:
        note("No shops yet; add one with `webominer load` or `webominer crawl`.")


def _confirm(question: str) -> None:
    if not sys.stdin.isatty():
        raise UsageError(f"{question} There is no terminal to ask on, so add --yes.")
    click.confirm(question, abort=True, err=True)
