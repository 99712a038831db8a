import click

from webominer.analysis.amounts import money
from webominer.cli.options import db_option, open_warehouse, output_options
from webominer.cli.output import Output, note
from webominer.errors import UsageError
from webominer.output.rows import Row
from webominer.output.text import counted


@click.command()
@click.argument("shop", required=False)
@click.option("--offer", "offer_ids", type=int, multiple=True, metavar="ID", help="Only this offer_id. Repeatable.")
@click.option("--accept", is_flag=True, help="The new prices are right: record them as changes.")
@click.option("--reject", is_flag=True, help="The new prices are wrong: keep the old ones.")
@db_option
@output_options
def command(shop: str | None, offer_ids: tuple[int, ...], accept: bool, reject: bool, db: str, output: Output) -> None:
    """List the prices that wait for confirmation; accept or reject them.

    \b
    Examples:
      webominer doubts
      webominer doubts shop.example --accept
      webominer doubts --offer 42 --reject
    """
    if accept and reject:
        raise UsageError("give either --accept or --reject")
    warehouse = open_warehouse(db)
    call = warehouse.accept_doubts if accept else warehouse.reject_doubts if reject else warehouse.doubts
    rows = call(shop, offer_ids=offer_ids or None)
    output.write(rows, ["offer_id", "shop", "title", "at", "was", "read", "reason"], _line)
    if not rows:
        note("No price is waiting.")
    elif accept or reject:
        note(f"{'Accepted' if accept else 'Rejected'} {counted(len(rows), 'price')}.")
    elif output.is_table:
        note("Check them on the shop's pages. Then add --accept or --reject, with a shop's name or --offer ID.")


def _line(row: Row) -> Row:
    return row | {"was": money(row["previous_price"], row["currency"]), "read": money(row["price"], row["currency"])}
