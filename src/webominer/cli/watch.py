import sys
from typing import Any

import click

from webominer.cli.filter_options import filter_options
from webominer.cli.options import db_option, given, open_warehouse, output_options
from webominer.cli.output import Output, note, warn
from webominer.output.rows import Row, Rows

_SHOWN = ["watch_id", "name", "condition", "notify", "alerts", "unsent", "checked_at", "paused", "problem"]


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
def command(check: bool, alerts: bool, edit: int | None, db: str, output: Output, **values: Any) -> None:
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
    jobs = given(**{name: values.pop(name) for name in ("test", "pause", "resume", "remove")})
    # For these two filters, False is a choice too.
    watch = {name: it for name, it in given(**values).items() if it or name in ("in_stock", "on_sale")}
    if (bool(watch) or edit is not None) + check + alerts + len(jobs) > 1:
        raise click.UsageError(
            "give a search with its condition, or one of --check, --alerts, --test, --pause, --resume, --remove"
        )
    warehouse = open_warehouse(db, create=bool(watch) and edit is None)
    if edit is not None:
        warehouse.edit_watch(edit, **watch)
        _describe("Changed", edit, warehouse.watches())
    elif watch:
        known = {row["watch_id"] for row in warehouse.watches()}
        id = warehouse.watch(**watch)
        _describe("You already have" if id in known else "Saved", id, warehouse.watches())
    elif "pause" in jobs or "resume" in jobs:
        (id,) = jobs.values()
        warehouse.pause_watch(id, "pause" in jobs)
        note(f"{'Paused' if 'pause' in jobs else 'Resumed'} watch {id}.")
    elif "remove" in jobs:
        warehouse.unwatch(jobs["remove"])
        note(f"Removed watch {jobs['remove']}.")
    elif check or "test" in jobs:
        done = warehouse.check_alerts() if check else warehouse.send_test_alert(jobs["test"])
        for error in done.errors:
            note(error)
        warn(done.warnings)
        unchecked = f" Watches not checked: {len(done.unchecked)}." if done.unchecked else ""
        note(f"New events: {done.events}. Messages sent: {done.sent}.{unchecked}")
        sys.exit(1 if done.errors else 0)
    elif alerts:
        if not output.write(warehouse.alerts(), ["at", "watch_id", "shop", "title", "price", "currency", "event"]):
            note("No events yet. `watch --check` looks for them now.")
    elif not output.write(warehouse.watches(), _SHOWN, _line):
        note("No watches yet. Try: webominer watch monitor --under 200")


def _line(watch: Row) -> Row:
    return watch | {"notify": ", ".join(watch["notify"]), "paused": "yes" * watch["paused"]}


def _describe(verb: str, watch_id: int, watches: Rows) -> None:
    row = next(row for row in watches if row["watch_id"] == watch_id)
    note(f"{verb} watch {watch_id}: {row['condition']}. It is checked after each crawl, or by `watch --check`.")
    if not row["notify"]:
        note("It has no --notify, so its events are only listed: in `watch --alerts` and in `serve`.")
