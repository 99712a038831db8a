"""`webominer watch`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows

if TYPE_CHECKING:
    from webominer.api.alerts import AlertCheck

WATCH_COLUMNS = ("watch_id", "name", "search", "condition", "notify", "alerts", "unsent", "checked_at", "problem")
ALERT_COLUMNS = ("at", "watch_id", "watch", "shop", "title", "price", "currency", "event", "offer_id", "url", "image")


@click.command()
@click.option("--under", metavar="PRICE", help="When an offer can be bought for less than this.")
@click.option("--down", metavar="SHARE", help="When a price falls by this much, such as 10%.")
@click.option("--up", metavar="SHARE", help="When a price rises by this much.")
@click.option("--back-in-stock", is_flag=True, help="When an offer can be bought again.")
@click.option("--undercuts", metavar="SHOP", help="When another shop sells for less than this one, your own.")
@click.option("--notify", multiple=True, metavar="URL", help="An Apprise address, such as mailto://... Repeatable.")
@click.option("--name", help="What to call it in messages.")
@filter_options
@click.option("--check", is_flag=True, help="Check every watch now, and send what is waiting.")
@click.option("--alerts", is_flag=True, help="List the events so far.")
@click.option("--test", type=int, metavar="ID", help="Send a trial message to a watch's addresses.")
@click.option("--remove", type=int, metavar="ID", help="Remove a watch.")
@db_option
@output_options
def command(
    check: bool,
    alerts: bool,
    test: int | None,
    remove: int | None,
    db: str,
    format: str,
    output: Path | None,
    **watch: Any,
) -> None:
    """Save a search with a condition, and be told once each time that it comes true.

    Watches are checked after each crawl and refresh. With no arguments, list them.

    \b
    Examples:
      webominer watch monitor --brand Samsung --under 200 --notify ntfy://my-topic
      webominer watch --category Monitors --down 10% --notify jsons://example.com/hook
      webominer watch --undercuts my-catalogue
      webominer watch --check
    """
    from webominer import Warehouse

    is_new = any(value is not None and value is not False and value not in ("", (), []) for value in watch.values())
    if sum([is_new, check, alerts, test is not None, remove is not None]) > 1:
        raise click.UsageError("give one of: a search with its condition, --check, --alerts, --test, --remove")
    with Warehouse(db, create=is_new) as warehouse:
        if is_new:
            note(f"Saved watch {warehouse.watch(**watch)}. It is checked after each crawl, or by `watch --check`.")
            if not watch["notify"]:
                note("It has no --notify, so its events are only listed: in `watch --alerts` and in `serve`.")
        elif check:
            _report(warehouse.check_alerts())
        elif test is not None:
            _report(warehouse.send_test_alert(test))
        elif remove is not None:
            warehouse.unwatch(remove)
            note(f"Removed watch {remove}.")
        elif alerts:
            shown = ("at", "watch_id", "shop", "title", "price", "currency", "event")
            write_rows(warehouse.alerts(), format, output, columns=ALERT_COLUMNS, table_columns=shown)
        else:
            _list(warehouse.watches(), format, output)


def _list(watches: list[dict[str, Any]], format: str, output: Path | None) -> None:
    if not watches:
        note("No watches yet. Try: webominer watch monitor --under 200")
    if format == "table":
        watches = [{**row, "notify": ", ".join(row["notify"])} for row in watches]
    shown = [name for name in WATCH_COLUMNS if name != "search"]
    write_rows(watches, format, output, columns=WATCH_COLUMNS, table_columns=shown)


def _report(check: AlertCheck) -> None:
    for error in check.errors:
        note(error)
    note(f"New events: {check.events}. Messages sent: {check.sent}.")
    if check.errors:
        raise SystemExit(1)
