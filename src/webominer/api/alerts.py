"""Saved searches that send a message."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, cast

from webominer.api.base import WarehouseBase
from webominer.errors import UsageError, WebominerError

if TYPE_CHECKING:
    from webominer.analysis.alerts.conditions import Condition
    from webominer.analysis.alerts.events import Sighting
    from webominer.api.warehouse import Warehouse

Number = Decimal | int | float | str

_PASSING = ("min_price", "max_price", "in_stock", "on_sale")
"""Filters that an offer enters and leaves by the very changes that are watched for."""


@dataclass(frozen=True, kw_only=True)
class AlertCheck:
    """What one check of the watches did."""

    events: int = 0
    sent: int = 0
    """Messages that their services accepted. One message tells of all of a watch's events in a check."""
    errors: tuple[str, ...] = ()
    """A sentence for each watch that could not be checked and each address that could not be reached."""

    @property
    def failed(self) -> int:
        return len(self.errors)


class Alerts(WarehouseBase):
    def watch(
        self,
        words: str | None = None,
        *,
        under: Number | None = None,
        down: Number | None = None,
        up: Number | None = None,
        back_in_stock: bool = False,
        undercuts: str | None = None,
        notify: str | Iterable[str] = (),
        name: str | None = None,
        **filters: Any,
    ) -> int:
        """Save a search, with `search`'s filters and exactly one condition, and return its id.

        `down` and `up` are shares: "10%", 10 or 0.1. `undercuts` names your own shop. `notify` takes Apprise addresses.
        """
        from webominer.analysis.alerts import channels, events, watches
        from webominer.analysis.alerts.conditions import Condition

        condition = Condition.chosen(under=under, down=down, up=up, back_in_stock=back_in_stock, undercuts=undercuts)
        services = {each: channels.service_of(each) for each in ([notify] if isinstance(notify, str) else notify)}
        search = _storable({"words": words, **filters})
        if "product_id" in search:
            cast("Warehouse", self).product_id(search["product_id"])  # refuses an unknown one
        sighting = self._sighting(search, condition)
        name = name or f"{watches.describe_search(search)} {condition.describe(search.get('currency'))}"
        with self._write() as connection:
            watched = watches.add(connection, name, search, condition, services)
            if condition.is_about_change:
                events.record(connection, watched, sighting)
        return watched.id

    def watches(self) -> list[dict[str, Any]]:
        """One row a watch: watch_id, name, search, condition, notify, alerts, unsent, checked_at, problem."""
        from webominer.analysis.alerts import watches

        with self._read() as connection:
            return watches.listing(connection)

    def unwatch(self, watch_id: int) -> None:
        """Remove a watch, with its alerts and its unsent messages."""
        from webominer.analysis.alerts import watches

        with self._write() as connection:
            watches.remove(connection, watch_id)

    def alerts(self, watch_id: int | None = None, *, limit: int | None = None, offset: int = 0) -> list[dict[str, Any]]:
        """Events, newest first: at, watch_id, watch, shop, title, price, currency, event, offer_id, url, image."""
        from webominer.analysis.alerts import watches

        with self._read() as connection:
            return watches.told(connection, watch_id, limit, offset)

    def check_alerts(self) -> AlertCheck:
        """Find every watch's new events, then send all waiting messages. A failure is reported, not raised."""
        from webominer.analysis.alerts import events, outbox, watches

        with self._read() as connection:
            saved = watches.saved(connection)
        found, errors = 0, []
        for watched in saved:
            try:
                sighting = self._sighting(watched.search, watched.condition)
                with self._write() as connection:
                    found += events.record(connection, watched, sighting)
            except WebominerError as error:
                errors.append(f"could not check watch {watched.id}: {error}")
                with self._write() as connection:
                    watches.note_problem(connection, watched.id, str(error))
        sent, failures = outbox.deliver(self._database) if saved else (0, [])
        return AlertCheck(events=found, sent=sent, errors=(*errors, *failures))

    def send_test_alert(self, watch_id: int) -> AlertCheck:
        """Send a trial message to each address of a watch. It is not tried again."""
        from webominer.analysis.alerts import channels, watches

        with self._read() as connection:
            name, addresses = watches.find(connection, watch_id).name, watches.addresses(connection, watch_id)
        if not addresses:
            raise WebominerError(f"watch {watch_id} has no address to notify")
        errors = tuple(
            f"could not send to {service}: {error}"
            for address, service in addresses.items()
            if (error := channels.send(address, channels.inert(name), "This is a test. Alerts will arrive here."))
        )
        return AlertCheck(sent=len(addresses) - len(errors), errors=errors)

    def _retry_alerts(self) -> None:
        from webominer.analysis.alerts import outbox

        outbox.deliver(self._database, due_only=True)

    def _sighting(self, search: Mapping[str, Any], condition: Condition) -> Sighting:
        from webominer.analysis.alerts.events import Sighting
        from webominer.analysis.alerts.rivals import rivals

        whole = cast("Warehouse", self)
        found = whole.search(**search)
        ids = {row["offer_id"] for row in found}
        if condition.kind == "undercuts":
            whole.match()
            with self._read() as connection:
                followed = rivals(connection, condition.value, ids)
            return Sighting(followed, {row["offer_id"] for row in followed})
        if condition.is_about_change and any(name in search for name in _PASSING):
            found = whole.search(**{name: value for name, value in search.items() if name not in _PASSING})
        return Sighting(found, ids)


def _storable(search: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in search.items() if value is not None and value not in ("", [], ())}
    if wrong := sorted(given.keys() & {"as_of", "sort", "limit", "offset"}):
        raise UsageError(f"a watch follows every present offer that fits, so it takes no {wrong[0]}")
    for switch in ("on_sale", "include_gone"):
        if given.get(switch) is False:
            del given[switch]
    if "include_gone" in given:
        raise UsageError("a watch follows only offers that are still listed")
    plain = json.dumps(given, default=lambda value: list(value) if isinstance(value, Iterable) else str(value))
    return dict(json.loads(plain))
