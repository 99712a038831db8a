import os

import click

from webominer.cli.options import db_option


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--token", envvar="WEBOMINER_TOKEN", help="Ask every visitor for this. [default: $WEBOMINER_TOKEN]")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Also answer to this host name, as behind a proxy.")
@click.option("--every", metavar="INTERVAL", help="Also refresh the crawled shops this often, such as 6h.")
@click.option("--open", "open_browser", is_flag=True, help="Open it in your browser.")
@db_option
def command(
    port: int, host: str, token: str | None, allow_host: tuple[str, ...], every: str | None, open_browser: bool, db: str
) -> None:
    """Open the warehouse in a browser, with a JSON API under /api.

    \b
    Examples:
      webominer serve --open
      webominer serve --port 8080 --every 6h
    """
    from webominer.web import serve

    # Click would take an empty variable for an unset one, and serve everything.
    token = os.environ.get("WEBOMINER_TOKEN") if token is None else token
    serve(db, host=host, port=port, token=token, allowed_hosts=allow_host, every=every, open_browser=open_browser)
