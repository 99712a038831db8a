from typing import Any

import click

from webominer import crawl
from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import Output, note
from webominer.output.rows import Rows

_TABLE = ("shop", "template", "verdict", "cards", "checked", "agreed", "corrected")


@click.command()
@click.argument("shops", nargs=-1, metavar="[SHOP]...")
@click.option("--list", "is_listing", is_flag=True, help="Fetch nothing, and show each template's latest audit.")
@db_option
@output_options
@fetch_options
def command(shops: tuple[str, ...], is_listing: bool, db: str, output: Output, fetching: dict[str, Any]) -> None:
    """Check a sample of a shop's cards against its product pages.

    For each card template, three to six product pages are fetched. If they show that another amount on the cards is
    the price, the offers and their history are corrected. If they contradict the cards, those prices stop competing.
    A crawl does this by itself for each new template.

    \b
    Examples:
      webominer audit shop.example
      webominer audit --list
    """
    answers = (
        [crawl.audits(db, shop) for shop in shops or [None]] if is_listing else [crawl.audit(db, shops, **fetching)]
    )
    rows = Rows([row for answer in answers for row in answer], answers[0].columns)
    if not output.write(rows, _TABLE) and is_listing:
        note("No audit yet. A crawl audits each new template.")
    for row in rows:
        if row["note"]:
            note(f"{row['shop']}, template {row['template']} on {row['url']}: {row['note']}")
        for check in row["checks"]:
            if not check["agrees"] and not check["problem"]:
                note(f"  {check['title']}: {check['card_price']} on the card, {check['page_price']} on {check['url']}")
    for warning in answers[0].warnings:
        note(warning)
