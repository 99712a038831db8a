"""The application: its routes, its answers to errors, and what runs beside it."""

import re
import reprlib
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from webominer import __version__, crawl
from webominer.api.warehouse import Warehouse
from webominer.errors import LimitError, WebominerError
from webominer.warehouse.database import WarehouseBusyError
from webominer.web.answers import Answers
from webominer.web.guards import Access, Guards
from webominer.web.jobs import in_background, log
from webominer.web.rendering import refusal
from webominer.web.routing import NotFound
from webominer.web.site import Site
from webominer.web.views import (
    alerts,
    compare,
    inspector,
    matches,
    overview,
    patterns,
    product,
    reference,
    search,
    shops,
    sign_in,
    sql,
)

SECTIONS = (overview, search, product, compare, matches, shops, alerts, inspector, patterns, sql, reference, sign_in)
RETRY_SECONDS = 60
DESCRIPTION = (
    "Every page's data, at the page's own address under /api. Amounts are dot-decimal strings and times are ISO 8601. "
    "If the server has a token, send it as `Authorization: Bearer TOKEN`."
)


def create_app(warehouse: Warehouse, access: Access, every: str | None = None) -> FastAPI:
    site = Site(warehouse, Answers(warehouse._database))
    if every:
        crawl.parse_interval(every)
        site.jobs.every = every

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        in_background(warehouse._catch_up)  # need not wait for the first visitor
        in_background(partial(_retry_alerts, site))
        if every:
            in_background(partial(_refresh, site, every))
        yield
        await run_in_threadpool(site.jobs.close)

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="WebOMiner",
        version=__version__,
        description=DESCRIPTION,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site, app.state.access = site, access
    for section in SECTIONS:
        app.include_router(section.routes)
    app.mount("/static", StaticFiles(packages=[("webominer.web", "static")]))
    app.add_middleware(Guards, access=access)
    for kind in (WebominerError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(request, 400, "; ".join(map(_fault, error.errors())))
    if isinstance(error, HTTPException):
        message = "There is no page at this address." if error.status_code == 404 else error.detail
        return refusal(request, error.status_code, message)
    if isinstance(error, WebominerError):
        statuses = {NotFound: 404, LimitError: 413, WarehouseBusyError: 503}
        return refusal(request, statuses.get(type(error), 400), str(error))
    return refusal(request, 500, "This is a fault in WebOMiner. The server's terminal has the details.")


def _fault(fault: Mapping[str, Any]) -> str:
    """One of Pydantic's complaints, with the name and the value that it is about."""
    name = next((part for part in reversed(fault["loc"][1:]) if isinstance(part, str)), None)
    cause = fault["msg"].removeprefix("Value error, ").partition(", unable to")[0]
    if name is None:
        return cause if fault["type"] == "value_error" else "the body should be a JSON object, sent as application/json"
    if fault["type"] == "missing":
        return f"`{name}` is required"
    return f"`{name}` cannot be {reprlib.repr(fault['input'])}: {re.sub(r'^.*?(?=should)', 'it ', cause)}"


def _retry_alerts(site: Site) -> None:
    while not site.jobs.closing.wait(RETRY_SECONDS):
        try:
            site.warehouse._retry_alerts()
        except WebominerError as error:
            log.warning("Could not send waiting alerts: %s", error)


def _refresh(site: Site, every: str) -> None:
    def report(reports: list[crawl.CrawlReport]) -> None:
        for each in reports:
            if not each.ok:
                log.warning("Refreshing %r ended as %s: %r", each.shop, each.status, " ".join(each.warnings))

    on_error = partial(log.warning, "Could not refresh the shops: %s")
    crawl.refresh_every(
        site.warehouse, every, stop=site.jobs.closing, wait_first=True, on_round=report, on_error=on_error
    )
