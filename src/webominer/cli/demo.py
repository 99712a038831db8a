from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

    from webominer import Warehouse
    from webominer.demo.server import ShopServer

_FILE = "webominer-demo.db"


@click.command()
@click.option("--serve", is_flag=True, help="Then open it in the web interface, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="For --serve.")
@click.option(
    "--db",
    metavar="PATH_OR_URL",
    help=f"A new warehouse, or an earlier demo's. [default: {_FILE}, never $WEBOMINER_DB]",
)
def command(serve: bool, port: int, db: str | None) -> None:
    """Run the whole job on four invented shops, with no network.

    It loads a year of their pages, crawls them on loopback, matches their products, asks some questions and
    suggests prices for a catalogue with costs.

    \b
    Examples:
      webominer demo
      webominer demo --serve
    """
    from rich.console import Console

    from webominer import Warehouse
    from webominer.demo.run import keeping_watches, served_shops

    db = db or (_FILE if os.access(".", os.W_OK) else os.path.join(tempfile.mkdtemp(), _FILE))
    console = Console(highlight=False)
    with served_shops() as servers:
        with Warehouse(db) as warehouse:
            with keeping_watches(warehouse):
                _fill(warehouse, servers, console)
            _ask(warehouse, console)
            place = db if warehouse._database.path else warehouse._database.name
        if serve:
            from webominer import web

            web.serve(db, port=port, open_browser=console.is_terminal)
        else:
            click.echo(
                f"\nAsk your own with --db {shlex.quote(place)}, or look around: webominer demo --serve", err=True
            )


def _fill(warehouse: Warehouse, servers: Sequence[ShopServer], console: Console) -> None:
    from rich.console import Console

    from webominer.demo import run
    from webominer.demo.shops import OWN_SHOP

    run.clear(warehouse)
    console.print("[bold]Four invented shops, each with its own markup, read with no selectors[/]")
    for shop in (server.shop for server in servers):
        console.print(f"  {shop.name:14} [dim]{shop.city:12} {shop.currency}  {shop.summary}[/]")
    console.print()
    with Console(stderr=True).status("") as status:
        loaded = run.load_year(warehouse, servers, lambda shop: status.update(f"Loading a year of {shop}"))
        crawled = run.crawl_today(warehouse, servers, lambda shop: status.update(f"Crawling {shop}"))
        own = run.load_catalogue(warehouse)
        status.update("Matching")
        offers = warehouse.compare()
    products = len({row["product_id"] for row in offers})
    console.print(f"  [green]Loaded[/]   {loaded} list pages, saved over 12 months")
    console.print(f"  [green]Crawled[/]  {crawled} pages of today, over loopback")
    console.print(f"  [green]Loaded[/]   your own catalogue: {own} offers with their costs, as the shop {OWN_SHOP}")
    console.print(f"  [green]Matched[/]  {len(offers)} offers into {products} products")


def _ask(warehouse: Warehouse, console: Console) -> None:
    from webominer.demo.answers import answers

    for answer in answers(warehouse, ascii_only=console.options.ascii_only):
        console.print(f"\n[bold]{answer.question}[/]\n[cyan]$ webominer {answer.arguments}[/]\n", soft_wrap=True)
        console.print(answer.table)
