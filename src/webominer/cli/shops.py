"""`webominer shops`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webominer.cli.options import db_option, output_options
from webominer.cli.output import counted, note, write_rows
from webominer.errors import UsageError, WebominerError

if TYPE_CHECKING:
    from webominer.output.rows import Rows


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
def command(
    shop: str | None,
    rename: str | None,
    location: str | None,
    corrections: str | None,
    no_corrections: bool,
    remove: bool,
    yes: bool,
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """List shops with their health; change or remove one.

    \b
    Examples:
      webominer shops
      webominer shops shop.example --rename "Shop One" --location Toronto
      webominer shops shop.example --corrections fix.toml
      webominer shops shop.example --remove
    """
    from webominer import Warehouse
    from webominer.formats.text import read_text

    edits = [edit for edit in (rename, location, corrections, no_corrections or None) if edit is not None]
    if shop is None and (edits or remove):
        raise UsageError("name the shop first, as in: webominer shops shop.example --rename NAME")
    if (remove and edits) or (corrections and no_corrections):
        raise UsageError("these options contradict each other")
    text = read_text(corrections) if corrections else None
    with Warehouse(db, create=text is not None) as warehouse:
        if shop is None or not (edits or remove):
            _show(warehouse.shops(shop), format, output)
        elif remove:
            (found,) = warehouse.shops(shop)
            question = f"Delete {found['shop']} with its {found['offers']:,} offers, its history and its mirror?"
            if not yes and not sys.stdin.isatty():
                raise UsageError(f"{question} There is no terminal to ask on, so add --yes.")
            if not yes:
                click.confirm(question, abort=True, err=True)
            warehouse.remove_shop(shop if yes else found["shop"])
            note(f"Removed {found['shop']}.")
        else:
            if corrections or no_corrections:
                try:
                    report = warehouse.correct_shop(shop, text)
                except WebominerError as error:
                    raise type(error)(f"{corrections}: {error}" if corrections else str(error)) from None
                for warning in (*report.warnings, *report.failures):
                    note(f"Warning: {warning}")
                note(f"Read {counted(report.pages, 'stored page')} again. Later pages will be read in the same way.")
            if location is not None:
                warehouse.locate_shop(shop, location)
            if rename is not None:
                warehouse.rename_shop(shop, rename)
            _show(warehouse.shops(shop if rename is None else " ".join(rename.split())), format, output)


def _show(rows: "Rows", format: str, output: Path | None) -> None:
    shown = [
        name
        for name in rows.columns
        if name not in ("host", "first_look") and any(row[name] is not None for row in rows)
    ]
    write_rows(rows, format, output, columns=rows.columns, table_columns=shown)
    if not rows and format == "table":
        note("No shops yet; add one with `webominer load` or `webominer crawl`.")
