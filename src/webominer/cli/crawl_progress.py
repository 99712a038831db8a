"""What `crawl` and `refresh` share: options, live progress, Ctrl-C and the closing summary."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from time import monotonic
from typing import TYPE_CHECKING

import click

from webominer.cli.options import options
from webominer.cli.output import Output, note
from webominer.output.text import printable

if TYPE_CHECKING:
    from rich.live import Live

    from webominer.crawl.report import CrawlReport

_SUMMARY = ("shop", "status", "pages", "products", "changes", "failures", "dead_links")
_LOG_SECONDS = 30

run_options = options(
    click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Stop each address after this many."),
    click.option("--restart", is_flag=True, help="Start afresh even if an unfinished crawl could go on."),
    click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes. [default: one for each core]"),
)


@contextmanager
def watched() -> Iterator[tuple[Callable[[CrawlReport], None], threading.Event]]:
    """Yields the progress callback, and the event that the first Ctrl-C or SIGTERM sets."""
    stop = threading.Event()
    earlier = {}

    def ask_to_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    with suppress(ValueError):  # only the main thread hears signals
        earlier = {number: signal.signal(number, ask_to_stop) for number in (signal.SIGINT, signal.SIGTERM)}
    display = _Display()
    try:
        yield display.show, stop
    finally:
        display.close()
        for number, handler in earlier.items():
            signal.signal(number, handler)


class _Display:
    """A line for each running crawl on a terminal; elsewhere, a line now and then."""

    def __init__(self) -> None:
        self._lines: dict[str, str] = {}
        self._live: Live | None = None
        self._logged_at = monotonic()

    def show(self, report: CrawlReport) -> None:
        self._lines[report.url] = printable(
            f"{report.shop}: {report.pages:,} pages read, {report.queued:,} to go, {report.products:,} products"
            + f", {report.failures:,} failed" * bool(report.failures)
        )
        if report.status != "running":
            del self._lines[report.url]
        if not self._lines:
            self.close()
        elif sys.stderr.isatty():
            self._draw()
        elif monotonic() - self._logged_at > _LOG_SECONDS:
            self._logged_at = monotonic()
            for line in self._lines.values():
                note(line)

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _draw(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            self._live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
            self._live.start()
        self._live.update(Text("\n".join(self._lines.values())), refresh=True)


def summarise(reports: list[CrawlReport], output: Output) -> bool:
    """Print a row for each address, and its warnings. Returns whether all went well."""
    shares_a_shop = len({report.shop for report in reports}) < len(reports)
    columns = (_SUMMARY[0], "url", *_SUMMARY[1:]) if shares_a_shop else _SUMMARY
    output.write(map(asdict, reports), columns)
    sys.stdout.flush()
    for report in reports:
        for warning in report.warnings:
            note(f"{report.shop}: {warning}")
    if linked := sum(len(report.linked) for report in reports):
        note(f"Linked {linked:,} of your rivals' offers to your own.")
    if any(report.status == "stopped" for report in reports):
        note("Stopped. What was read is stored, and the same command goes on from there.")
    return all(report.ok for report in reports)
