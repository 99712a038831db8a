from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

import webominer
from webominer.cli.options import db_option
from webominer.cli.output import Output, note, warn
from webominer.cli.reading_options import patterns_option
from webominer.errors import UsageError
from webominer.output.text import counted

if TYPE_CHECKING:
    from webominer.ingest.report import LoadReport
    from webominer.sources.catalogue.report import CatalogueReport, ShopReport

    Progress = Callable[[LoadReport, float | None], object]

_LOCAL_ONLY = {name: f"--{name.replace('_', '-')}" for name in "currency workers sheet date_order dry_run".split()}
_LOCAL_ONLY |= {"columns": "--column", "complete": "--whole"}
_SAMPLE_COLUMNS = "line shop date sku title price currency old_price cost availability gtin".split()


def _columns(_: click.Context, __: click.Parameter, choices: tuple[str, ...]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for choice in choices:
        field, equals, heading = choice.partition("=")
        if not equals:
            raise click.BadParameter(f"write FIELD=HEADING, such as 'price={choice}'")
        columns.setdefault(field, []).append(heading)
    return columns


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--url", help="Where the pages came from. [default: what the archive or the page says]")
@click.option("--shop", metavar="NAME", help="The shop's name. [default: its host, or the catalogue's name]")
@click.option("--at", metavar="DATE", help="When the prices were seen. [default: the archive's or the file's date]")
@click.option("--currency", metavar="CODE", help="The currency of a catalogue that names none.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADING",
    callback=_columns,
    help="Read a field from this column; with no heading, from none. Repeatable, and remembered for the shop.",
)
@click.option(
    "--sheet", multiple=True, metavar="NAME", help="Read this sheet. Repeatable, and remembered for the shop."
)
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 03/04/2026.")
@click.option(
    "--whole/--part",
    "complete",
    default=None,
    help="Whether the offers that a catalogue lacks are gone. [default: whole, unless it lacks most]",
)
@click.option("--dry-run", is_flag=True, help="Show how the catalogues would be read, and store nothing.")
@patterns_option
@click.option("--again", is_flag=True, help="Extract stored snapshots anew, and replace what they said.")
@click.option("--keep-pages/--no-keep-pages", default=True, help="Keep each address's latest bytes. [default: keep]")
@click.option("--workers", type=click.IntRange(1, 512), metavar="N", help="Extracting processes. [default: one a core]")
@click.option("--cluster", metavar="ADDRESS", help="Extract on the workers of this Dask scheduler.")
@click.option("--parquet", metavar="FOLDER", help="Write partitioned Parquet through Dask, not the warehouse.")
@db_option
def command(paths: tuple[str, ...], db: str, cluster: str | None, parquet: str | None, **settings: Any) -> None:
    """Store saved pages, catalogues, feeds and price histories.

    A PATH is a file, a folder, a glob pattern, or - for standard input. Pages may be HTML, WARC, MHTML or HAR.
    Catalogues may be CSV, Excel, XML, JSON or Parquet. Any of them may be compressed, or in a zip or tar file.
    Loading a file twice changes nothing.

    \b
    Examples:
      webominer load pages/
      webominer load monitors.html --url https://shop.example/monitors --at 2025-03-01
      webominer load prices.xlsx --shop mine --currency EUR
      webominer load prices.xlsx --column price=VK2 --sheet Current --dry-run
    """
    from webominer.warehouse.times import moment

    settings["at"] = moment(settings["at"]) if settings["at"] else None
    if settings["at"] and settings["at"] > datetime.now(UTC) + timedelta(days=1):
        note(f"Warning: --at {settings['at']:%Y-%m-%d} is in the future, so these prices will stay current until then.")
    with _progress_bar() as (progress, confirm):
        if cluster or parquet:
            from webominer.cluster import load

            if refused := [
                flag for name, flag in _LOCAL_ONLY.items() if settings.pop(name) not in (None, False, (), {})
            ]:
                raise UsageError(f"{refused[0]} does not go with --cluster or --parquet")
            report = load(db, paths, cluster or "local", parquet=parquet, progress=progress, **settings)
        else:
            if settings["complete"] is None and "-" not in paths:
                settings["complete"] = confirm
            # A dry run leaves no new warehouse behind.
            is_new = settings["dry_run"] and "://" not in db and not os.path.exists(os.path.expanduser(db))
            with (
                TemporaryDirectory() if is_new else nullcontext() as folder,
                webominer.Warehouse(os.path.join(folder, "empty.db") if folder else db) as warehouse,
            ):
                report = warehouse.load(paths, progress=progress, **settings)
    is_dry = bool(settings.get("dry_run"))
    _show_readings(report.catalogues, is_dry)
    warn(report.warnings)
    for failure in report.failures:
        note(f"Error: {failure}")
    note(_dry_summary(report) if is_dry else report.summary())
    sys.exit(1 if report.failures else 0)


@contextmanager
def _progress_bar() -> Iterator[tuple[Progress | None, Callable[[ShopReport], bool] | None]]:
    """Gives what moves the bar, and what asks the user. Either needs a terminal."""
    if not sys.stderr.isatty():
        yield None, _is_whole if sys.stdin.isatty() else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("Loading", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)

        def show(report: LoadReport, share: float | None) -> None:
            done = f"{counted(report.pages + report.known, 'page')}, {counted(report.products, 'product')}"
            bar.update(task, description=done, total=None if share is None else 1, completed=min(share or 0, 0.99))

        def ask(shop: ShopReport) -> bool:
            bar.stop()
            answer = _is_whole(shop)
            bar.start()
            return answer

        yield show, ask if sys.stdin.isatty() else None


def _is_whole(shop: ShopReport) -> bool:
    note(f"The file lacks {shop.missing:,} of the {shop.current:,} offers of {shop.name}.")
    return click.confirm("Is it the whole catalogue, so that those are gone?", err=True)


def _show_readings(catalogues: list[CatalogueReport], is_dry: bool) -> None:
    """Files that were read alike, such as one for each day, are described once."""
    alike: dict[tuple[str, ...], list[CatalogueReport]] = {}
    for catalogue in catalogues:
        if is_dry or not catalogue.error:
            alike.setdefault(tuple(_reading(catalogue)), []).append(catalogue)
    for lines, (first, *others) in alike.items():
        kind = "" if first.format == "table" else f" ({first.format})"
        note(f"{first.source}{f' and {len(others):,} more like it' * bool(others)}{kind}:")
        for line in lines:
            note(f"  {line}")
        for catalogue in (first, *others) if is_dry else ():
            for shop in catalogue.shops:
                days = " to ".join(dict.fromkeys(f"{at:%Y-%m-%d}" for at in (shop.first, shop.last)))
                gone = f"; {counted(shop.missing, 'offer')} would be gone" * bool(shop.is_complete and shop.missing)
                note(f"  Shop {shop.name}: {counted(shop.rows, 'row')} of {days}{gone}")
        if is_dry and first.sample:
            Output(None, "table").write(first.sample, _SAMPLE_COLUMNS)
            sys.stdout.flush()


def _reading(catalogue: CatalogueReport) -> Iterator[str]:
    by_columns: dict[tuple[str, str], list[str]] = {}
    for sheet in catalogue.sheets:
        if sheet.ignored:
            yield f"Ignored sheet: {sheet.name}, since {sheet.ignored}"
        else:
            used = ", ".join(f"{one.field}={one.heading}" for one in sheet.columns if one.field)
            ignored = ", ".join(one.heading for one in sheet.columns if not one.field)
            by_columns.setdefault((used, ignored), []).append(sheet.name)
    for (used, ignored), names in by_columns.items():
        for label, text in (("Sheet", ", ".join(names)), ("Columns", used), ("Ignored columns", ignored)):
            if text:
                yield f"{label}: {text}"
    for reason, count in catalogue.left_out.items():
        yield f"Left out {counted(count, 'row')}: {reason}"


def _dry_summary(report: LoadReport) -> str:
    pages = f" {counted(report.pages, 'page')} would be read." * bool(report.pages)
    return f"This was a dry run, so nothing was stored.{pages}"
