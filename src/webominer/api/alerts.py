"""Saved searches that send a message."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from webominer.analysis.alerts import addresses, messages, outbox, watches
from webominer.analysis.alerts.candidates import candidates
from webominer.analysis.alerts.channels import service_of
from webominer.analysis.alerts.conditions import KINDS, Condition
from webominer.analysis.alerts.events import Check
from webominer.analysis.alerts.listing import event_rows, watch_rows
from webominer.analysis.alerts.watches import Watch
from webominer.analysis.questions.filters import listed
from webominer.api.questions import Questions
from webominer.errors import WebominerError
from webominer.output.rows import Rows
from webominer.warehouse.schema.alerts import alert

Number = Decimal | int | float | str


@dataclass(frozen=True, kw_only=True)
class AlertCheck:
    """What one check of the watches did."""

    events: int = 0
    sent: int = 0
    """Messages that their services accepted. One message tells of all of a watch's events in a check."""
    errors: tuple[str, ...] = ()
    """A sentence for each watch that could not be checked and each address that could not be reached."""
    checked: tuple[int, ...] = ()
    unchecked: tuple[int, ...] = ()
    """The ids of the watches that could not be checked. A paused watch is in neither list."""
    warnings: tuple[str, ...] = ()
    """What a watch could not see, such as prices with no exchange rate."""

    @property
    def failed(self) -> int:
        return len(self.errors)


class Alerts(Questions):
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

        `down` and `up` are shares: "10%", 10 or 0.1. `undercuts` names your own shop. `notify` takes webhooks and
        Apprise addresses. If the same watch is already saved, that one's id is returned.
        """
        condition = Condition.chosen(under=under, down=down, up=up, back_in_stock=back_in_stock, undercuts=undercuts)
        services, search = _services(notify), watches.checked_search({"words": words, **filters})
        new = self._tried(watches.Watch(name=name or "", search=search, condition=condition))
        with addresses.changing(self._database) as stored:
            for each in watches.alike(stored.connection, new):
                if name in (None, "", each.name) and stored.of(each.id).keys() == services.keys():
                    watches.pause(stored.connection, each, False)
                    return each.id
            id = watches.add(stored.connection, new)
            stored.replace(id, services)
        return id

    def edit_watch(
        self, watch_id: int, *, notify: str | Iterable[str] | None = None, name: str | None = None, **changes: Any
    ) -> None:
        """Change a watch's addresses, name, condition, `words` or filters. None drops a filter."""
        with self._read() as connection:
            old = watches.find(connection, watch_id)
        conditions = {kind: changes.pop(kind, None) for kind in KINDS}
        is_given = any(value is not None and value is not False for value in conditions.values())
        condition = Condition.chosen(**conditions) if is_given else old.condition
        search = watches.checked_search(old.search | changes)
        name = ("" if old.name == old.default_name else old.name) if name is None else name
        currency = None if condition.currencies or "currency" in changes.keys() & search.keys() else old.currency
        new = self._tried(watches.Watch(name=name, search=search, condition=condition, currency=currency))
        services = None if notify is None else _services(notify)
        with addresses.changing(self._database) as stored:
            watches.edit(stored.connection, watches.find(stored.connection, watch_id), new)
            if services is not None:
                stored.replace(watch_id, services)

    def pause_watch(self, watch_id: int, paused: bool = True) -> None:
        """Stop checking a watch and sending its messages; with `paused=False`, go on from the present."""
        with self._write() as connection:
            watches.pause(connection, watches.find(connection, watch_id), paused)

    def watches(self) -> Rows:
        """One row a watch: watch_id, name, search, condition, notify, alerts, unsent, checked_at, problem, paused."""
        with self._read() as connection:
            return watch_rows(connection)

    def unwatch(self, watch_id: int) -> None:
        """Remove a watch, with its alerts, its addresses and its unsent messages."""
        with addresses.changing(self._database) as stored:
            stored.replace(watches.find(stored.connection, watch_id).id, {})
            watches.remove(stored.connection, watch_id)

    def alerts(self, watch_id: int | None = None, *, limit: int | None = None, offset: int = 0) -> Rows:
        """Events, newest first, each with its watch, its offer and its price. Withdrawn events are left out."""
        with self._read() as connection:
            tests = [] if watch_id is None else [alert.c.watch_id == watch_id]
            return event_rows(connection, *tests, limit=limit, offset=offset)

    def check_alerts(self) -> AlertCheck:
        """Find every watch's new events, then send all waiting messages. A failure is reported, not raised."""
        with self._read() as connection:
            active = [each for each in watches.saved(connection) if not each.paused]
        if not active:
            return AlertCheck()
        self.match()
        behind = self._update(locations=any("near" in each.search for each in active))
        events, errors, warnings = 0, {}, [behind] if behind else []
        for each in active:
            try:
                found, remarks = self._check(each)
                events += found
                warnings += [f"watch {each.id}: {remark}" for remark in remarks]
            except WebominerError as error:
                errors[each.id] = f"could not check watch {each.id} ({each.name}): {error}"
                with self._write() as connection:
                    watches.note_problem(connection, each.id, str(error))
        sent, failures = outbox.deliver(self._database)
        return AlertCheck(
            events=events,
            sent=sent,
            errors=(*errors.values(), *failures),
            checked=tuple(each.id for each in active if each.id not in errors),
            unchecked=tuple(errors),
            warnings=tuple(dict.fromkeys(warnings)),
        )

    def send_test_alert(self, watch_id: int) -> AlertCheck:
        """Send a trial message to each address of a watch. It is not tried again."""
        with self._read() as connection:
            name, rows = watches.find(connection, watch_id).name, addresses.Addresses(connection).of(watch_id).values()
        if not rows:
            raise WebominerError(f"watch {watch_id} has no address to notify")
        trial = messages.Message(messages.inert(name), "This is a test. Alerts will arrive here.")
        errors = tuple(
            f"could not send to {row.service}: {error}"
            for row in rows
            if (error := outbox.send(self._database, row.address, trial))
        )
        return AlertCheck(sent=len(rows) - len(errors), errors=errors)

    def _retry_alerts(self) -> None:
        outbox.deliver(self._database, due_only=True)

    def _check(self, watch: Watch) -> tuple[int, list[str]]:
        if watch.missing:
            raise WebominerError(watch.missing)
        with self._read() as connection:
            check = Check(connection, watch)
        with self._write() as connection:
            return check.store(connection), check.found.warnings

    def _tried(self, new: Watch) -> Watch:
        """Run a watch's search once, so that a wrong one is not saved. This settles its currency and its name."""
        if "product_id" in new.search:
            self.product_id(new.search["product_id"])
        self._update(locations="near" in new.search)
        with self._read() as connection:
            return replace(new, name=new.name or new.default_name, currency=candidates(connection, new).currency)


def _services(notify: str | Iterable[str]) -> dict[str, str]:

    return {address: service_of(address) for address in map(str.strip, listed(notify))}
