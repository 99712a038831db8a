"""`webominer watch`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.filter_options import filled, filter_options
from webominer.cli.options import db_option, output_options
from webominer.cli.output import note, write_rows

if TYPE_CHECKING:
    from webominer.api.alerts import AlertCheck
    from webominer.output.rows import Rows


@click.command()
@click.option("--under", metavar="PRICE", help="When an offer can be bought for less than this.")
@click.option("--down", metavar="SHARE", help="When a price falls by this much, such as 10%.")
@click.option("--up", metavar="SHARE", help="When a price rises by this much.")
@click.option("--back-in-stock", is_flag=True, help="When an offer can be bought again.")
@click.option("--undercuts", metavar="SHOP", help="When another shop sells for less than this one, your own.")
@click.option("--notify", multiple=True, metavar="URL", help="A webhook, or an Apprise address. Repeatable.")
@click.option("--name", help="What to call it in messages.")
@filter_options
@click.option("--check", is_flag=True, help="Check every watch now, and send what is waiting.")
@click.option("--alerts", is_flag=True, help="List the events so far.")
@click.option("--test", type=int, metavar="ID", help="Send a trial message to a watch's addresses.")
@click.option("--edit", type=int, metavar="ID", help="Change a watch: what you give replaces what it had.")
@click.option("--pause", type=int, metavar="ID", help="Stop checking a watch.")
@click.option("--resume", type=int, metavar="ID", help="Check a paused watch again.")
@click.option("--remove", type=int, metavar="ID", help="Remove a watch.")
@db_option
@output_options
def command(
    check: bool,
    alerts: bool,
    test: int | None,
    edit: int | None,
    pause: int | None,
    resume: int | None,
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
      webominer watch --category Monitors --down 10% --notify https://example.com/hook
      webominer watch --undercuts my-catalogue
      webominer watch --edit 1 --under 180
      webominer watch --check
    """
    from webominer import Warehouse

    given = {
        name: it for name, it in watch.items() if it not in (None, "", ()) and (it or name in ("in_stock", "on_sale"))
    }
    if (
        sum([bool(given) or edit is not None, check, alerts, *(id is not None for id in (test, pause, resume, remove))])
        > 1
    ):
        raise click.UsageError(
            "give a search with its condition, or one of --check, --alerts, --test, --pause, --resume, --remove"
        )
    with Warehouse(db, create=bool(given) and edit is None) as warehouse:
        if edit is not None:
            warehouse.edit_watch(edit, **given)
            _describe("Changed", edit, warehouse.watches())
        elif given:
            known = {row["watch_id"] for row in warehouse.watches()}
            id = warehouse.watch(**given)
            _describe("You already have" if id in known else "Saved", id, warehouse.watches())
        elif (switched := pause if pause is not None else resume) is not None:
            warehouse.pause_watch(switched, pause is not None)
            note(f"{'Resumed' if pause is None else 'Paused'} watch {switched}.")
        elif check:
            _report(warehouse.check_alerts())
        elif test is not None:
            _report(warehouse.send_test_alert(test))
        elif remove is not None:
            warehouse.unwatch(remove)
            note(f"Removed watch {remove}.")
        elif alerts:
            shown = ("at", "watch_id", "shop", "title", "price", "currency", "event")
            rows = warehouse.alerts()
            write_rows(rows, format, output, columns=rows.columns, table_columns=shown)
        else:
            _list(warehouse.watches(), format, output)


def _describe(verb: str, watch_id: int, watches: Rows) -> None:
    row = next(row for row in watches if row["watch_id"] == watch_id)
    note(f"{verb} watch {watch_id}: {row['condition']}. It is checked after each crawl, or by `watch --check`.")
    if not row["notify"]:
        note("It has no --notify, so its events are only listed: in `watch --alerts` and in `serve`.")


def _list(watches: Rows, format: str, output: Path | None) -> None:
    if not watches:
        note("No watches yet. Try: webominer watch monitor --under 200")
    if format == "table":
        watches[:] = [row | {"notify": ", ".join(row["notify"]), "paused": "yes" * row["paused"]} for row in watches]
    shown = ["watch_id", "name", "condition", "notify", "alerts", "unsent", "checked_at", "paused", "problem"]
    write_rows(watches, format, output, columns=watches.columns, table_columns=filled(watches, shown))


def _report(check: AlertCheck) -> None:
    for remark in (*check.errors, *(f"Warning: {warning}" for warning in check.warnings)):
        note(remark)
    unchecked = f" Watches not checked: {len(check.unchecked)}." if check.unchecked else ""
    note(f"New events: {check.events}. Messages sent: {check.sent}.{unchecked}")
    if check.errors:
        raise SystemExit(1)
