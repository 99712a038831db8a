from importlib.util import find_spec

import click

from webominer.cli.options import db_option, open_warehouse
from webominer.errors import WebominerError


@click.command()
@click.option(
    "--with-costs", is_flag=True, help="Also give your costs, minimum advertised prices and suggested prices."
)
@db_option
def command(with_costs: bool, db: str) -> None:
    """Let an AI assistant ask the read-only questions, through the Model Context Protocol.

    The assistant starts this command itself, and talks to it on standard input and output.

    \b
    Example:
      webominer mcp --db /home/me/prices.db
    """
    if not find_spec("mcp"):
        raise WebominerError("this command needs an extra: pip install 'webominer[mcp]'")
    import asyncio

    from webominer.mcp_server import serve

    asyncio.run(serve(open_warehouse(db), with_costs))
