"""Audits, and the readings that wait for the user's word."""

from collections import Counter
from datetime import datetime

from pydantic import Field

from webominer import crawl
from webominer.output.text import counted
from webominer.web.routing import Answer, Id, Input, Paged, Routes
from webominer.web.shapes import Amount, Shape
from webominer.web.site import Site
from webominer.web.tasks import Result, Task
from webominer.web.views.tasks import TASK_PAGE, Begun

MOST_AUDITS = 200

routes = Routes("Audits")


class AuditQuery(Paged):
    shop: str | None = None


class Doubt(Shape):
    offer_id: int
    shop: str
    title: str | None
    at: datetime
    previous_price: Amount | None = Field(description="What the offer keeps meanwhile.")
    price: Amount | None = Field(description="What was read.")
    currency: str | None
    reason: str
    url: str | None
    page_id: int | None


class Check(Shape):
    title: str | None
    url: str | None
    card_price: Amount | None
    page_price: Amount | None
    agrees: bool | None
    problem: str | None = Field(description="Why the page could not be used.")


class Audit(Shape):
    shop: str
    at: datetime
    verdict: str = Field(description="verified, corrected, failed or unverified.")
    url: str | None = Field(description="A list that has this template.")
    cards: int
    checked: int
    agreed: int
    corrected: int
    note: str | None
    checks: list[Check]


class Audits(Shape):
    audits: list[Audit] = Field(description=f"The latest of each template; {MOST_AUDITS} at most.")
    total: int = Field(description="How many readings wait.")
    doubts: list[Doubt]


@routes.view("/audit", "audit.html", Audits)
def audits(site: Site, query: AuditQuery) -> Answer:
    """The readings that wait to be accepted, and the audits of the shops' cards."""
    doubts = site.warehouse.doubts(query.shop)
    shown = doubts[query.rows]
    return {
        "audits": list(crawl.audits(site.warehouse, query.shop, limit=MOST_AUDITS)),
        "total": len(doubts),
        "doubts": shown,
        "kept_pages": site.kept_pages(row["page_id"] for row in shown),
        "shops": site.shop_names(),
    }


class WhichShops(Input):
    shop: str | None = Field(None, description="By default, every crawled shop.")


@routes.action("/audit/run", Begun, TASK_PAGE)
def run_audit(site: Site, given: WhichShops) -> Answer:
    """Check a few cards of each template against their product pages, in the background."""

    def work(task: Task) -> Result:
        task.progress = "A few product pages are being fetched"
        rows = crawl.audit(site.warehouse, given.shop or (), stop=site.jobs.closing)
        verdicts = ", ".join(f"{count} {name}" for name, count in Counter(row["verdict"] for row in rows).items())
        summary = f"{counted(len(rows), 'template')}: {verdicts}." if rows else "Nothing was audited."
        return Result(summary, rows.warnings, links=[("/audit", "See the audits")])

    return {"task": site.start_task(f"Auditing {given.shop or 'the shops'}", work)}


class Readings(Input):
    offer_id: list[Id] = Field([], description="The offers whose readings are meant.")
    shop: str | None = Field(None, description="Or all of this shop's.")


class Decided(Shape):
    decided: int


@routes.action("/audit/accept", Decided, "/audit")
def accept_readings(site: Site, given: Readings) -> Answer:
    """Record waiting prices as changes."""
    count = len(site.warehouse.accept_doubts(given.shop, offer_ids=given.offer_id or None))
    errors = site.warehouse.check_alerts().errors if count else ()
    return {"decided": count, "notice": _decided(count, "accepted"), "warnings": errors}


@routes.action("/audit/reject", Decided, "/audit")
def reject_readings(site: Site, given: Readings) -> Answer:
    """Keep the old prices, and pass over these readings from now on."""
    count = len(site.warehouse.reject_doubts(given.shop, offer_ids=given.offer_id or None))
    return {"decided": count, "notice": _decided(count, "rejected")}


def _decided(count: int, verb: str) -> str:
    return f"{counted(count, 'price was', 'prices were')} {verb}." if count else "No such price was waiting."
