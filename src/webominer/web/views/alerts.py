"""Watches and their alerts."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from webominer.analysis.alerts.watches import describe_search
from webominer.errors import UsageError, WebominerError
from webominer.output.text import counted
from webominer.web.routing import Answer, Id, Input, Paged, Routes
from webominer.web.shapes import Amount, Done, Shape
from webominer.web.site import Site
from webominer.web.views.search import Filters, search_address

routes = Routes("Alerts")


class AlertsQuery(Paged, Filters):
    """The filters only fill the page's form for a new watch."""

    name: str | None = None
    value: str | None = None
    edit: Id | None = Field(None, description="The watch that the page's form edits.")
    done: str | None = Field(None, description="Names the form whose outcome the page reports.")


class Watch(Shape):
    watch_id: int
    name: str
    search: dict[str, Any] = Field(description="The filters, as Python's `Warehouse.search` names them.")
    search_text: str
    condition: str
    notify: list[str] = Field(description="The services, without their keys and passwords.")
    alerts: int
    unsent: int
    checked_at: datetime | None
    problem: str | None
    paused: bool
    condition_kind: str
    condition_value: str


class Alert(Shape):
    at: datetime
    watch_id: int
    watch: str = Field(description="Its name.")
    offer_id: int
    shop: str
    title: str | None
    price: Amount | None
    currency: str | None
    event: str
    url: str | None
    image: str | None


class Alerts(Shape):
    watches: list[Watch]
    alerts: list[Alert]
    more: bool


@routes.view("/alerts", "alerts.html", Alerts)
def alerts(site: Site, query: AlertsQuery) -> Answer:
    """The watches, and their events, newest first."""
    watches = site.warehouse.watches()
    told = site.warehouse.alerts(limit=query.size + 1, offset=query.offset)
    return {
        "watches": [row | {"search_text": describe_search(row["search"])} for row in watches],
        "searches": {row["watch_id"]: search_address(row["search"]) for row in watches},
        "alerts": told[: query.size],
        "more": len(told) > query.size,
        "shops": site.shop_names(),
    }


class Condition(Input):
    condition: Literal["under", "down", "up", "back_in_stock", "undercuts"]
    value: str | None = Field(None, description="The price, the percentage, or the name of your own shop.")

    def chosen(self) -> dict[str, Any]:
        if self.condition == "back_in_stock":
            return {self.condition: True}
        if not self.value:
            raise UsageError("this condition needs a `value`: a price, a percentage or your own shop's name")
        is_share = self.condition in ("down", "up")
        return {self.condition: f"{self.value.strip().removesuffix('%')}%" if is_share else self.value}


class NewWatch(Condition, Filters):
    notify: list[str] = Field([], description="Apprise addresses.")
    name: str | None = None


class Saved(Shape):
    watch_id: int


@routes.action("/alerts/add", Saved, "/alerts")
def add_watch(site: Site, given: NewWatch) -> Answer:
    """Save a search with a condition."""
    id = site.warehouse.watch(**given.keywords(), **given.chosen(), notify=given.notify, name=given.name)
    return {"watch_id": id, "notice": "The watch is saved."}


class WhichWatch(Input):
    watch_id: Id


class EditedWatch(WhichWatch, Condition):
    q: str | None = Field(None, description="Its words. Its other filters stay.")
    name: str | None = None
    notify: list[str] = Field([], description="Addresses in place of the present ones, which otherwise stay.")
    silent: bool = Field(False, description="Drop its addresses, so that its events are only listed.")


@routes.action("/alerts/edit", Done, "/alerts")
def edit_watch(site: Site, given: EditedWatch) -> Answer:
    """Change a watch's words, condition, name or addresses."""
    notify = given.notify or ([] if given.silent else None)
    site.warehouse.edit_watch(given.watch_id, words=given.q, **given.chosen(), name=given.name, notify=notify)
    return {"notice": "The watch is changed."}


class Pause(WhichWatch):
    paused: bool = Field(True, description="False goes on, from the present.")


@routes.action("/alerts/pause", Done, "/alerts")
def pause_watch(site: Site, given: Pause) -> Answer:
    """Stop checking a watch, or go on with it."""
    site.warehouse.pause_watch(given.watch_id, given.paused)
    return {}


@routes.action("/alerts/remove", Done, "/alerts")
def remove_watch(site: Site, given: WhichWatch) -> Answer:
    """Remove a watch, with its alerts."""
    site.warehouse.unwatch(given.watch_id)
    return {}


@routes.action("/alerts/test", Done, "/alerts")
def test_watch(site: Site, given: WhichWatch) -> Answer:
    """Send a trial message to each of a watch's addresses."""
    if errors := site.warehouse.send_test_alert(given.watch_id).errors:
        raise WebominerError("; ".join(errors))
    return {"notice": "The trial message was sent."}


class Checked(Shape):
    events: int
    sent: int
    errors: list[str]


@routes.action("/alerts/check", Checked, "/alerts")
def check_alerts(site: Site, given: Input) -> Answer:
    """Check every watch now, and send what is waiting."""
    report = site.warehouse.check_alerts()
    checked = f"{counted(len(report.checked), 'watch was', 'watches were')} checked"
    checked += f", and {len(report.unchecked)} could not be" if report.unchecked else ""
    notice = f"{checked}: {counted(report.events, 'new event')}, {counted(report.sent, 'message')} sent."
    return asdict(report) | {"notice": notice, "warnings": [*report.errors, *report.warnings]}
