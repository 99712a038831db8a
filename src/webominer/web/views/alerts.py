"""Watches and their alerts."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from webominer.analysis.alerts.watches import describe_search
from webominer.errors import UsageError, WebominerError
from webominer.web.formats import counted
from webominer.web.routing import Answer, Id, Input, Paged, Routes
from webominer.web.shapes import Amount, Done, Shape
from webominer.web.site import Site
from webominer.web.views.search import Filters, search_address

routes = Routes("Alerts")


class AlertsQuery(Paged, Filters):
    """The filters only fill the page's form for a new watch."""

    name: str | None = None
    value: str | None = None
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
        "shops": [shop["shop"] for shop in site.shops()],
    }


class NewWatch(Filters):
    condition: Literal["under", "down", "up", "back_in_stock", "undercuts"]
    value: str | None = Field(None, description="The price, the percentage, or the name of your own shop.")
    notify: list[str] = Field([], description="Apprise addresses.")
    name: str | None = None


class Saved(Shape):
    watch_id: int


@routes.action("/alerts/add", Saved, lambda _: "/alerts")
def add_watch(site: Site, given: NewWatch) -> Answer:
    """Save a search with a condition."""
    if given.condition != "back_in_stock" and not given.value:
        raise UsageError("this condition needs a value: a price, a percentage or your own shop's name")
    value = f"{given.value}".removesuffix("%") + "%" if given.condition in ("down", "up") else given.value
    condition: dict[str, Any] = {given.condition: given.condition == "back_in_stock" or value}
    id = site.warehouse.watch(**given.keywords(), **condition, notify=given.notify, name=given.name)
    return {"watch_id": id, "notice": "The watch is saved."}


class WhichWatch(Input):
    watch_id: Id


@routes.action("/alerts/remove", Done, lambda _: "/alerts")
def remove_watch(site: Site, given: WhichWatch) -> Answer:
    """Remove a watch, with its alerts."""
    site.warehouse.unwatch(given.watch_id)
    return {}


@routes.action("/alerts/test", Done, lambda _: "/alerts")
def test_watch(site: Site, given: WhichWatch) -> Answer:
    """Send a trial message to each of a watch's addresses."""
    if errors := site.warehouse.send_test_alert(given.watch_id).errors:
        raise WebominerError("; ".join(errors))
    return {"notice": "The trial message was sent."}


class Checked(Shape):
    events: int
    sent: int
    errors: list[str]


@routes.action("/alerts/check", Checked, lambda _: "/alerts")
def check_alerts(site: Site, given: Input) -> Answer:
    """Check every watch now, and send what is waiting."""
    report = site.warehouse.check_alerts()
    notice = f"The check found {counted(report.events, 'new event')} and sent {counted(report.sent, 'message')}."
    return asdict(report) | {"notice": notice, "warnings": report.errors}
