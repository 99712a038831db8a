"""Refreshing the crawled shops while the server runs."""

from functools import partial
from threading import Event, Lock

from webominer import crawl
from webominer.analysis import settings
from webominer.api.warehouse import Warehouse
from webominer.crawl.schedule import interval
from webominer.web.jobs import in_background, log

_SETTING = "refresh_every"


class Schedule:
    def __init__(self, warehouse: Warehouse, every: str | None = None) -> None:
        """`every` holds for this run, in place of what was saved."""
        if every:
            interval(every)
        self.every = every
        self._warehouse = warehouse
        self._lock = Lock()
        self._stop = Event()

    def start(self) -> None:
        with self._warehouse._read() as connection:
            self._run(self.every or settings.get(connection, _SETTING) or None)

    def save(self, every: str | None) -> None:
        if every:
            interval(every)
        with self._warehouse._write() as connection:
            settings.put(connection, _SETTING, every or "")
        if every != self.every:
            self._run(every)

    def stop(self) -> None:
        self._stop.set()

    def _run(self, every: str | None) -> None:
        with self._lock:
            self._stop.set()
            self.every, self._stop = every, Event()
            if every:
                in_background(partial(self._refresh, every, self._stop))

    def _refresh(self, every: str, stop: Event) -> None:
        on_error = partial(log.warning, "Could not refresh the shops: %s")
        crawl.refresh_every(self._warehouse, every, stop=stop, wait_first=True, on_round=_report, on_error=on_error)


def _report(reports: list[crawl.CrawlReport]) -> None:
    for each in reports:
        if not each.ok:
            log.warning("Refreshing %r ended as %s: %r", each.shop, each.status, " ".join(each.warnings))
