"""Work that outlasts a request: crawls above all."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock, Thread
from typing import Any, TypeVar

from webominer.crawl import CrawlReport
from webominer.errors import WebominerError

T = TypeVar("T")

log = logging.getLogger("webominer.web")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Run in a thread that does not keep the process alive."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except WebominerError as error:
            future.set_exception(error)
        except Exception as error:
            log.exception("a background job failed")
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


@dataclass
class Crawl:
    """A crawl or a refresh that this server started."""

    subject: str
    stop: Event = field(default_factory=Event)
    started: Event = field(default_factory=Event)
    reports: dict[str, CrawlReport] = field(default_factory=dict)
    outcome: Future[list[CrawlReport]] = field(default_factory=Future)

    def progress(self, report: CrawlReport) -> None:
        self.reports = {**self.reports, report.url: report}
        self.started.set()

    def errors(self) -> list[str]:
        """What went wrong that the warehouse has no record of."""
        if not self.outcome.done():
            return []
        if error := self.outcome.exception():
            return [f"{self.subject}: {error}"]
        return [f"{each.shop}: {' '.join(each.warnings)}" for each in self.outcome.result() if not each.started_at]


class Jobs:
    def __init__(self) -> None:
        self.closing = Event()
        self._lock = Lock()
        self._crawls: dict[str, Crawl] = {}

    def start_crawl(self, subject: str, run: Callable[..., list[CrawlReport]], *arguments: Any, **options: Any) -> None:
        """Call `run` unless it is running, and wait a moment, so that a refused address is refused to the caller."""
        with self._lock:
            crawl = self._crawls.get(subject)
            if crawl is None or crawl.outcome.done():
                self._crawls = {name: other for name, other in self._crawls.items() if not other.outcome.done()}
                self._crawls[subject] = crawl = Crawl(subject)
                crawl.outcome = in_background(
                    partial(run, *arguments, progress=crawl.progress, stop=crawl.stop, **options)
                )
                crawl.outcome.add_done_callback(lambda _: crawl.started.set())
        crawl.started.wait(1)
        if crawl.outcome.done() and (error := crawl.outcome.exception()):
            with self._lock:
                self._crawls.pop(subject, None)
            raise error

    def crawls(self) -> list[Crawl]:
        with self._lock:
            return list(self._crawls.values())

    def close(self) -> None:
        self.closing.set()
        crawls = self.crawls()
        for crawl in crawls:
            crawl.stop.set()
        wait([crawl.outcome for crawl in crawls], 10)
