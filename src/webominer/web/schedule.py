"""Refreshing the crawled shops while the server runs, and sending the weekly report afterwards."""

from functools import partial
from threading import Event, Lock

from webominer import crawl
from webominer.analysis.alerts.channels import service_of
from webominer.api.warehouse import Warehouse
from webominer.crawl.schedule import interval
from webominer.errors import WebominerError
from webominer.warehouse.secrets import SecretStore
from webominer.web.jobs import in_background, log
from webominer.web.preferences import Preferences

_EVERY = "refresh_every"
_RECIPIENT = "report_recipient"


class Schedule:
    def __init__(self, warehouse: Warehouse, every: str | None = None) -> None:
        """`every` holds for this run, in place of what was saved."""
        if every:
            interval(every)
        self.every = every
        self._warehouse = warehouse
        self._preferences = Preferences(warehouse)
        self._lock = Lock()
        self._stop = Event()

    def start(self) -> None:
        self._run(self.every or self._preferences.get(_EVERY))

    def save(self, every: str | None) -> None:
        if every:
            interval(every)
        self._preferences.put(_EVERY, every)
        if every != self.every:
            self._run(every)

    def stop(self) -> None:
        self._stop.set()

    def report_service(self) -> str | None:
        service: str | None = (self._preferences.get(_RECIPIENT) or {}).get("service")
        return service

    def send_reports_to(self, address: str | None) -> None:
        """The address may hold a password, so the warehouse keeps only a reference to it."""
        old = self._preferences.get(_RECIPIENT)
        with self._warehouse._read() as connection:
            secrets = SecretStore(connection)
            new = {"service": service_of(address), "secret": secrets.put(address)} if address else None
        self._preferences.put(_RECIPIENT, new)
        if old:
            secrets.delete(old["secret"])

    def _run(self, every: str | None) -> None:
        with self._lock:
            self._stop.set()
            self.every, self._stop = every, Event()
            if every:
                in_background(partial(self._refresh, every, self._stop))

    def _refresh(self, every: str, stop: Event) -> None:
        on_error = partial(log.warning, "Could not refresh the shops: %s")
        crawl.refresh_every(self._warehouse, every, stop=stop, wait_first=True, on_round=self._after, on_error=on_error)

    def _after(self, reports: list[crawl.CrawlReport]) -> None:
        for each in reports:
            if not each.ok:
                log.warning("Refreshing %r ended as %s: %r", each.shop, each.status, " ".join(each.warnings))
        try:
            if recipient := self._preferences.get(_RECIPIENT):
                with self._warehouse._read() as connection:
                    address = SecretStore(connection).get(recipient["secret"])
                self._warehouse.send_report(address, every="7d")
        except WebominerError as error:
            log.warning("Could not send the report: %s", error)
