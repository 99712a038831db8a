"""`webominer load`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.options import db_option
from webominer.cli.output import counted, note
from webominer.cli.reading_options import patterns_option
from webominer.errors import UsageError

if TYPE_CHECKING:
    from webominer.ingest.report import LoadReport

_CHANGES = {"new": "new", "price": "repriced", "stock": "in or out of stock", "gone": "gone", "back": "back"}


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--url", help="Where the pages came from. [default: what the archive or the page says]")
@click.option("--shop", metavar="NAME", help="The shop's name. [default: its host]")
@click.option("--at", metavar="DATE", help="When the pages were seen. [default: the archive's record, else the file's]")
@click.option("--currency", metavar="CODE", help="The currency of a catalogue that names none.")
@patterns_option
@click.option("--again", is_flag=True, help="Extract stored snapshots anew, and replace what they said.")
@click.option("--keep-pages/--no-keep-pages", default=True, help="Keep each address's latest bytes. [default: keep]")
@click.option("--workers", type=click.IntRange(1, 512), metavar="N", help="Extracting processes. [default: one a core]")
@click.option("--cluster", metavar="ADDRESS", help="Extract on the workers of this Dask scheduler.")
@click.option("--parquet", metavar="FOLDER", help="Write partitioned Parquet through Dask, not the warehouse.")
@db_option
def command(paths: tuple[str, ...], db: str, cluster: str | None, parquet: str | None, **options: Any) -> None:
    """Store saved pages, archives or a catalogue.

    A PATH is a file, a folder, a glob pattern, or - for standard input. Files may be HTML, WARC, MHTML, HAR, zip
    or tar, gzipped or not, or a CSV or xlsx catalogue. Loading a snapshot twice changes nothing.

    \b
    Examples:
      webominer load pages/
      webominer load monitors.html --url https://shop.example/monitors --at 2025-03-01
      webominer load prices.xlsx --shop mine --currency EUR
    """
    from webominer import Warehouse
    from webominer.warehouse.times import moment

    options["at"] = moment(options["at"]) if options["at"] else None
    if options["at"] and options["at"] > datetime.now(UTC) + timedelta(days=1):
        note(f"Warning: --at {options['at']:%Y-%m-%d} is in the future, so these prices will stay current until then.")
    with _progress_bar() as progress:
        if cluster or parquet:
            from webominer.cluster import load

            if options.pop("currency") or options.pop("workers"):
                raise UsageError("--currency and --workers do not go with --cluster or --parquet")
            report = load(db, paths, cluster or "local", parquet=parquet, progress=progress, **options)
        else:
            with Warehouse(db) as warehouse:
                report = warehouse.load(paths, progress=progress, **options)
    for warning in report.warnings:
        note(f"Warning: {warning}")
    for failure in report.failures:
        note(f"Error: {failure}")
    note(_summary(report))
    sys.exit(1 if report.failures else 0)


@contextmanager
def _progress_bar() -> Iterator[Callable[[LoadReport, float | None], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("Loading", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)

        def show(report: LoadReport, share: float | None) -> None:
            done = f"{counted(report.pages + report.known, 'page')}, {counted(report.products, 'product')}"
            bar.update(task, description=done, total=None if share is None else 1, completed=min(share or 0, 0.99))

        yield show


def _summary(report: LoadReport) -> str:
    parts = []
    if report.pages or not report.known:
        shops = report.shops[0] if len(report.shops) == 1 else counted(len(report.shops), "shop")
        stored = f"Stored {counted(report.pages, 'page')} with {counted(report.products, 'product')} from {shops}."
        parts.append(stored if report.pages else "Nothing was stored.")
    if report.known:
        parts.append(f"{counted(report.known, 'page')} had been stored before.")
    if changes := [f"{report.changes[kind]:,} {label}" for kind, label in _CHANGES.items() if kind in report.changes]:
        parts.append(f"Offers: {', '.join(changes)}.")
    if report.failures:
        parts.append(f"{counted(len(report.failures), 'source')} could not be read.")
    return " ".join(parts)
