"""The application: its routes, its answers to errors, and what runs beside it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from webominer import __version__
from webominer.api.warehouse import Warehouse
from webominer.errors import WebominerError
from webominer.web.answers import Answers
from webominer.web.failures import explain_failure
from webominer.web.guards import Access, Guards
from webominer.web.jobs import in_background, log
from webominer.web.preferences import Preferences
from webominer.web.schedule import Schedule
from webominer.web.site import Site

_VIEWS = (
    "overview start pricing.position pricing.rivals pricing.report search product compare pricing.levels changes "
    "pricing.sales alerts shops uploads address_sheets tasks settings matches audit inspector corrections patterns sql "
    "reference sign_in"
)
SECTIONS = [import_module(f"webominer.web.views.{name}") for name in _VIEWS.split()]
"""In the order of the OpenAPI description."""
RETRY_SECONDS = 60
DESCRIPTION = (
    "Every page's data, at the page's own address under /api. Amounts are dot-decimal strings and times are ISO 8601. "
    "If the server has a token, send it as `Authorization: Bearer TOKEN`."
)


def create_app(warehouse: Warehouse, access: Access, every: str | None = None) -> FastAPI:
    site = Site(warehouse, Answers(warehouse._database), Preferences(warehouse), Schedule(warehouse, every))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        in_background(warehouse._catch_up)  # need not wait for the first visitor
        in_background(partial(_retry_alerts, site))
        site.schedule.start()
        yield
        site.schedule.stop()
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
        app.add_exception_handler(kind, explain_failure)
    return app


def _retry_alerts(site: Site) -> None:
    while not site.jobs.closing.wait(RETRY_SECONDS):
        try:
            site.warehouse._retry_alerts()
        except WebominerError as error:
            log.warning("Could not send waiting alerts: %s", error)
