import sys
from typing import Any

import click

from webominer.cli.options import db_option, limit_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.errors import UsageError


@click.command()
@click.argument("query", required=False)
@click.option("-p", "--parameter", "parameters", multiple=True, metavar="NAME=TEXT", help="The value of :NAME.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Stop a query that runs longer. [default: none]")
@limit_option("At most N rows.")
@click.option("--tables", is_flag=True, help="List the tables and views with their columns.")
@db_option
@output_options
def command(
    query: str | None, parameters: tuple[str, ...], tables: bool, db: str, output: Output, **limits: Any
) -> None:
    """Run a read-only SQL query. With - for QUERY, it is read from standard input.

    \b
    Examples:
      webominer sql "SELECT shop, title, price, currency FROM product WHERE price < 200"
      webominer sql --tables
    """
    if tables == (query is not None):
        raise UsageError('give either a query, such as "SELECT * FROM product", or --tables')
    if any("=" not in parameter for parameter in parameters):
        raise UsageError("a parameter is written NAME=TEXT")
    if query is None:
        output.write(row | {"columns": ", ".join(row["columns"])} for row in open_warehouse(db).tables())
        return
    if query == "-":
        from webominer.formats.text import decode

        query = decode(sys.stdin.buffer.read())
    values = dict(parameter.split("=", 1) for parameter in parameters)
    with open_warehouse(db)._query(query, values, limits["timeout"], output.limit(limits["limit"])) as rows:
        count = output.write(rows)
    if rows.truncated:
        note(f"These are the first {count:,} rows; --limit shows more, and --format csv shows all.")
    elif not count and output.is_table:
        note("No rows.")
