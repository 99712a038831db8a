"""The report of a period: shown, downloaded, or sent each week."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Query, Request
from pydantic import Field
from starlette.responses import HTMLResponse, Response

from webominer.analysis.report.contents import Report
from webominer.web.downloads import Download
from webominer.web.guards import SANDBOX
from webominer.web.routing import Answer, Input, Routes, site_of
from webominer.web.shapes import Done, Shape
from webominer.web.site import Site

TABLES = ("position", "price_index", "moves", "stock_outs", "new_products", "false_sales", "levels", "shops")
_WITH_LINKS = "sandbox allow-popups allow-popups-to-escape-sandbox;"

routes = Routes("Pricing")


class ReportQuery(Input):
    shop: str | None = Field(None, description="Your shop. By default, the saved one.")
    q: str | None = Field(None, description="Only products with these words.")
    since: str = Field("7d", description="A date, or an age.")


class Reported(Shape):
    shop: str | None
    since: datetime
    until: datetime
    tables: dict[str, list[dict[str, Any]]] = Field(description=f"{', '.join(TABLES)}. None holds a cost.")
    warnings: list[str]
    sent_to: str | None = Field(description="The service that gets the report each week, without its key.")


@routes.view("/report", "report.html", Reported)
def report(site: Site, query: ReportQuery) -> Answer:
    """Your position, the moves in the market, and how far the data can be trusted."""
    found = site.slowly(_key(query), lambda: _report(site, query))
    return {
        **{name: getattr(found, name) for name in ("shop", "since", "until", "warnings")},
        "tables": {name: list(getattr(found, name)) for name in TABLES},
        "sent_to": site.schedule.report_service(),
        "every": site.schedule.every,
    }


@routes.get("/report/page", include_in_schema=False)
def report_page(request: Request, query: Annotated[ReportQuery, Query()]) -> Response:
    site = site_of(request)
    html = site.kept(_key(query), lambda: _report(site, query)).html()
    headers = {name: policy.replace("sandbox;", _WITH_LINKS) for name, policy in SANDBOX.items()}
    return HTMLResponse(
        html.replace("<head>", '<head><base target="_blank">', 1).encode(errors="replace"), 200, headers
    )


class ReportFile(ReportQuery):
    format: Literal["html", "xlsx"] = "html"


@routes.download("/report")
def download_report(site: Site, query: ReportFile) -> Download:
    """The report as one page that needs nothing else, or as a workbook with every row."""
    return f"report.{query.format}", site.kept(_key(query), lambda: _report(site, query)).save


class Recipient(Input):
    notify: str | None = Field(None, description="An Apprise address. Without it, no more reports are sent.")


@routes.action("/report/weekly", Done, "/report")
def send_weekly(site: Site, given: Recipient) -> Answer:
    """Send the report once a week, after a scheduled refresh."""
    site.schedule.send_reports_to(given.notify)
    return {"notice": "The address is saved." if given.notify else "No more reports are sent."}


def _key(query: ReportQuery) -> tuple[str | None, ...]:
    return "report", query.shop, query.q, query.since


def _report(site: Site, query: ReportQuery) -> Report:
    return site.warehouse.report(query.shop, query.q, since=query.since)
