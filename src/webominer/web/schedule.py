"""Refreshing the crawled shops while the server runs."""

from functools import partial
from threading import Event, Lock

from webominer import crawl
from webominer.api.warehouse import Warehouse
from webominer.crawl.schedule import interval
from webominer.web.jobs import in_background, log
from webominer.web.preferences import Preferences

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
        self._run(self.every or Preferences(self._warehouse).get(_SETTING))

    def save(self, every: str | None) -> None:
        if every:
            interval(every)
        Preferences(self._warehouse).put(_SETTING, every)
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
