import os
import shlex
import tempfile

import click

import webominer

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

    from webominer.demo.run import keeping_watches, served_shops
    from webominer.demo.tour import ask, fill

    db = db or (_FILE if os.access(".", os.W_OK) else os.path.join(tempfile.mkdtemp(), _FILE))
    console = Console(highlight=False)
    with served_shops() as servers:
        with webominer.Warehouse(db) as warehouse:
            with keeping_watches(warehouse):
                fill(warehouse, servers, console)
            ask(warehouse, console)
            place = db if warehouse._database.path else warehouse._database.name
        if serve:
            from webominer import web

            web.serve(db, port=port, open_browser=console.is_terminal)
        else:
            click.echo(
                f"\nAsk your own with --db {shlex.quote(place)}, or look around: webominer demo --serve", err=True
            )
