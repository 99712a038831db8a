"""`webominer sql`."""

import sys
from pathlib import Path

import click

from webominer.cli.filter_options import TABLE_ROWS
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows
from webominer.errors import UsageError


@click.command()
@click.argument("query", required=False)
@click.option("-p", "--parameter", "parameters", multiple=True, metavar="NAME=TEXT", help="The value of :NAME.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Stop a query that runs longer. [default: none]")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help=f"At most N rows. [default: {TABLE_ROWS} in a table]"
)
@click.option("--tables", is_flag=True, help="List the tables and views with their columns.")
@db_option
@output_options
def command(
    query: str | None,
    parameters: tuple[str, ...],
    timeout: float | None,
    limit: int | None,
    tables: bool,
    db: str,
    format: str,
    output: Path | None,
) -> None:
    """Run a read-only SQL query. With - for QUERY, it is read from standard input.

    \b
    Examples:
      webominer sql "SELECT shop, title, price, currency FROM product WHERE price < 200"
      webominer sql --tables
    """
    from webominer import Warehouse

    if tables == (query is not None):
        raise UsageError('give either a query, such as "SELECT * FROM product", or --tables')
    if any("=" not in parameter for parameter in parameters):
        raise UsageError("a parameter is written NAME=TEXT")
    if query == "-":
        from webominer.formats.text import decode

        query = decode(sys.stdin.buffer.read())
    with Warehouse(db, create=False) as warehouse:
        if query is None:
            write_rows([row | {"columns": ", ".join(row["columns"])} for row in warehouse.tables()], format, output)
            return
        values = dict(parameter.split("=", 1) for parameter in parameters)
        with warehouse._query(
            query, values, timeout, TABLE_ROWS if limit is None and format == "table" else limit
        ) as rows:
            count = write_rows(rows, format, output, columns=rows.columns)
    if rows.truncated:
        note(f"These are the first {count:,} rows; --limit shows more, and --format csv shows all.")
    elif not count and format == "table":
        note("No rows.")
