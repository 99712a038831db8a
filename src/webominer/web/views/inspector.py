"""A stored or uploaded page, with its blocks and fields outlined and the evidence for each."""

from typing import Annotated, Any

from fastapi import File, Form, Query, Request, UploadFile
from pydantic import Field
from sqlalchemy import select
from starlette.responses import HTMLResponse, RedirectResponse, Response

from webominer.errors import UsageError, WebominerError
from webominer.miner.explaining import explain, outlined_html
from webominer.sources.snapshot import Snapshot
from webominer.warehouse.schema.core import company, page
from webominer.web.guards import SANDBOX
from webominer.web.rendering import json_response
from webominer.web.routing import Answer, Id, Input, NotFound, Paged, Routes, described, site_of
from webominer.web.shapes import Shape, StoredPage
from webominer.web.site import Site
from webominer.web.uploads import MOST_WAITING

routes = Routes("Inspector")


class PagesQuery(Paged):
    shop: str | None = None


class Pages(Shape):
    pages: list[StoredPage]
    more: bool


@routes.view("/inspector", "inspector.html", Pages)
def stored_pages(site: Site, query: PagesQuery) -> Answer:
    """The stored pages, newest first."""
    rows = site.warehouse.pages(query.shop, limit=query.size + 1, offset=query.offset)
    return {"pages": rows[: query.size], "more": len(rows) > query.size}


class WhichPage(Input):
    page_id: Id | None = Field(None, description="A stored page.")
    upload: str | None = Field(None, description="Or what /api/inspector/upload answered.")


Evidence = Annotated[list[tuple[str, float]], Field(description="Features and their weights. Releases change both.")]


class BlockField(Shape):
    role: str
    text: str
    score: float | None
    evidence: Evidence
    rivals: list[tuple[str, float]] = Field(description="The next best texts for the role, with their scores.")


class Block(Shape):
    id: str
    label: str
    number: int | None = Field(description="A product's place on the page, from 1.")
    start: int = Field(
        description="Among the page's content objects. It equals `end` if the block is not in the markup."
    )
    end: int
    path: str | None = Field(description="The roles on its accepting path.")
    row: str | None = Field(description="The row of the pattern table that accepted it.")
    confidence: float | None
    evidence: Evidence
    fields: list[BlockField]
    values: dict[str, str] = Field(description="A product's fields as extracted.")


class Region(Shape):
    type: str
    detail: str | None = Field(description="A list's type, or where products that have no card came from.")
    zone: str
    blocks: list[Block]


class Explanation(Shape):
    url: str | None
    title: str | None
    kind: str
    next_url: str | None
    stated_total: int | None = Field(description="How many products the page says that its listing has.")
    warnings: list[str]
    regions: list[Region]


@routes.view("/inspect", "inspect.html", Explanation)
def inspect(site: Site, query: WhichPage) -> Answer:
    """Why a page was read as it was."""
    return site.slowly(("inspect", repr(query)), lambda: _read(site, query))[0]


@routes.get("/inspect/outline", include_in_schema=False)
def outline(request: Request, query: Annotated[WhichPage, Query()]) -> Response:
    site = site_of(request)
    _, html = site.kept(("inspect", repr(query)), lambda: _read(site, query))
    return HTMLResponse(html, headers=SANDBOX)


class Uploaded(Shape):
    upload: str = Field(description=f"Give it to /api/inspect. The last {MOST_WAITING} uploads are kept, in memory.")


def upload_page(
    request: Request,
    file: Annotated[UploadFile, File(description="A saved HTML page.")],
    url: Annotated[str, Form(description="The address that it was saved from.")] = "",
) -> Response:
    """Hand in a page to inspect. It does not enter the warehouse."""
    key = site_of(request).inspected.add((file.file.read(), url.strip() or None))
    if request.scope["path"].startswith("/api/"):
        return json_response({"upload": key})
    return RedirectResponse(f"/inspect?upload={key}", 303)


routes.post("/inspector/upload", include_in_schema=False)(upload_page)
routes.post("/api/inspector/upload", response_model=Uploaded, **described(upload_page))(upload_page)


def _read(site: Site, query: WhichPage) -> tuple[Answer, bytes]:
    if query.upload:
        if (upload := site.inspected.get(query.upload)) is None:
            raise NotFound("this upload is no longer kept: upload the page again")
        explanation = explain(*upload)
    elif query.page_id:
        _, snapshot, learned = stored_page(site, query.page_id)
        explanation = explain(snapshot.html(), snapshot.url, at=snapshot.at, **learned)
    else:
        raise UsageError("name a page to inspect, with page_id or upload")
    return explanation.to_json(), outlined_html(explanation).encode(errors="replace")


def stored_page(site: Site, page_id: int) -> tuple[str, Snapshot, dict[str, Any]]:
    """Its shop, its bytes, and the options with which the shop's pages are read."""
    try:
        snapshot = site.warehouse.snapshot(page_id)
    except WebominerError as error:
        raise NotFound(str(error)) from error
    settings = select(*company.c["name", "wrapper", "corrections"]).join(page).where(page.c.id == page_id)
    with site.warehouse._read() as connection:
        shop, wrapper, corrections = connection.execute(settings).one()
    return shop, snapshot, {"wrapper": wrapper, "corrections": corrections}
