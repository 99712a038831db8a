"""`webominer shops`."""

import sys
from pathlib import Path

import click

from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows
from webominer.errors import UsageError, WebominerError

COLUMNS = ("shop", "host", "offers", "gone", "pages", "first_look", "last_look", "health", "note", "location")


@click.command()
@click.argument("shop", required=False)
@click.option("--rename", metavar="NAME", help="Give SHOP this name. Its later pages still find it.")
@click.option("--location", metavar="PLACE", help="Where SHOP is: Toronto, 'London, Ontario' or 43.65,-79.38.")
@click.option("--corrections", type=click.Path(dir_okay=False), help="Read SHOP's later pages with this TOML file.")
@click.option("--no-corrections", is_flag=True, help="Drop SHOP's corrections.")
@click.option("--remove", is_flag=True, help="Delete SHOP with all its history.")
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
    from webominer.ingest.inputs import read_text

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
            if not yes and sys.stdin.isatty():
                click.confirm(f"Delete {found['shop']} and its {found['offers']:,} offers?", abort=True, err=True)
            warehouse.remove_shop(shop)
            note(f"Removed {found['shop']}.")
        else:
            if corrections or no_corrections:
                try:
                    warehouse.correct_shop(shop, text)
                except WebominerError as error:
                    raise type(error)(f"{corrections}: {error}" if corrections else str(error)) from None
                note("This holds for later pages. To apply it to stored ones, load them with --again.")
            if location is not None:
                warehouse.locate_shop(shop, location)
            if rename is not None:
                warehouse.rename_shop(shop, rename)
            _show(warehouse.shops(shop if rename is None else " ".join(rename.split())), format, output)


def _show(rows: list[dict[str, object]], format: str, output: Path | None) -> None:
    shown = [
        name for name in COLUMNS if name not in ("host", "first_look") and any(row[name] is not None for row in rows)
    ]
    write_rows(rows, format, output, columns=COLUMNS, table_columns=shown)
    if not rows and format == "table":
        note("No shops yet; add one with `webominer load` or `webominer crawl`.")
