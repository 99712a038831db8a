"""Uploading catalogues, feeds, past prices, saved pages and archives: first a preview, then the load."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import File, Form, Request, UploadFile
from pydantic import Field
from starlette.responses import RedirectResponse, Response

from webominer.ingest.report import LoadReport
from webominer.output.text import counted
from webominer.sources.catalogue import FIELDS
from webominer.sources.catalogue.report import SheetReport
from webominer.web import uploads
from webominer.web.formats import shop_address
from webominer.web.rendering import json_response
from webominer.web.routing import Answer, Input, NotFound, Routes, described, site_of
from webominer.web.shapes import Shape
from webominer.web.site import MORE_PATIENCE, Site
from webominer.web.tasks import Result, Task
from webominer.web.views.tasks import TASK_PAGE, Begun

_MAY_REPEAT = ("title", "rival")

routes = Routes("Uploads")


class Limits(Shape):
    most_bytes: int
    most_files: int


@routes.view("/upload", "upload.html", Limits)
def upload_limits(site: Site, query: Input) -> Answer:
    """How large one upload may be."""
    return {"most_bytes": uploads.MOST_BYTES, "most_files": uploads.MOST_FILES}


class Uploaded(Shape):
    upload: str = Field(description=f"Give it to the preview. The last {uploads.MOST_WAITING} uploads are kept.")


def upload_files(
    request: Request,
    files: Annotated[list[UploadFile], File()],
    kind: Annotated[Literal["own", "other", "addresses"], Form(description="Chooses the page that follows.")] = "other",
) -> Response:
    """Hand in files. Nothing is stored until /api/upload/store, or /api/addresses/crawl for a sheet of addresses."""
    key = site_of(request).uploads.add(uploads.saved(files))
    if request.scope["path"].startswith("/api/"):
        return json_response({"upload": key})
    page = "/addresses" if kind == "addresses" else "/preview"
    return RedirectResponse(f"{page}?upload={key}{'&own=true' * (kind == 'own')}", 303)


routes.post("/upload", include_in_schema=False)(upload_files)
routes.post("/api/upload", response_model=Uploaded, **described(upload_files))(upload_files)


class Reading(Input):
    upload: str
    own: bool = Field(False, description="Whether it is your own catalogue, whose position the pages then show.")
    shop: str | None = Field(None, description="By default, the file's name or the pages' host.")
    currency: str | None = Field(None, description="For rows that name none.")
    at: str | None = Field(None, description="When the prices were seen. By default, a date in the file or its name.")
    url: str | None = Field(None, description="The address of saved pages that name none.")
    date_order: Literal["dmy", "mdy"] | None = None
    sheet: list[str] = Field([], description="The sheets to read.")
    column: list[str] = Field([], description="FIELD=HEADING. With no field, the column is ignored.")
    complete: bool | None = Field(None, description="Whether the offers that a catalogue lacks are gone.")


class Column(Shape):
    heading: str
    field: str | None = Field(description="Null if it is ignored.")
    examples: list[str]


class Sheet(Shape):
    name: str
    columns: list[Column]
    ignored: str | None = Field(description="Why it is not used.")


class CatalogueShop(Shape):
    name: str
    rows: int
    first: datetime
    last: datetime
    current: int = Field(description="The offers that the shop's earlier catalogues left.")
    missing: int = Field(description="How many of those the file lacks. They are gone if it is complete.")
    is_complete: bool
    is_doubtful: bool = Field(description="Whether it is taken for a part only because it lacks most offers.")


class Catalogue(Shape):
    source: str
    format: str
    error: str | None
    sheets: list[Sheet]
    sample: list[dict[str, Any]]
    problems: list[str]
    left_out: dict[str, int] = Field(description="How many rows are no offers, by reason.")
    shops: list[CatalogueShop]


class Preview(Shape):
    files: list[str]
    pages: int = Field(description="How many saved pages would be read.")
    catalogues: list[Catalogue]
    warnings: list[str]
    failures: list[str]


@routes.view("/preview", "preview.html", Preview)
def preview(site: Site, query: Reading) -> Answer:
    """How an upload would be read. Nothing is stored."""
    files = waiting(site, query.upload).files
    report = site.slowly(("preview", repr(query)), lambda: _dry_run(site, query), MORE_PATIENCE)
    told = {problem for each in report.catalogues for problem in (each.error, *each.problems) if problem}
    return {
        "files": [file.name for file in files],
        "pages": report.pages,
        "catalogues": [asdict(each) for each in report.catalogues],
        "warnings": [text for text in report.warnings if not any(each in text for each in told)],
        "failures": [text for text in report.failures if not any(each in text for each in told)],
        "fields": FIELDS,
        "shops": site.shop_names(),
    }


@routes.action("/upload/store", Begun, TASK_PAGE)
def store_upload(site: Site, given: Reading) -> Answer:
    """Load an upload into the warehouse, in the background."""
    files = waiting(site, given.upload).files
    _dry_run(site, given)  # refuses wrong options at the form

    def work(task: Task) -> Result:
        def show(report: LoadReport, share: float | None) -> None:
            task.progress = f"{counted(report.pages + report.known, 'page')} and {counted(report.products, 'product')}"
            task.share = share

        report = _load(site, given, progress=show)
        shops = report.shops or [shop.name for each in report.catalogues if not each.error for shop in each.shops]
        links = [(shop_address(shops[0]), "See the shop") if len(shops) == 1 else ("/shops", "See the shops")]
        if given.own and len(shops) == 1:
            site.warehouse._choose_own_shop(shops[0])
            is_alone = len(site.shops()) < 2
            links.insert(0, ("/start", "Next: my competitors") if is_alone else ("/position", "See my position"))
        if report.failures:
            reading = urlencode(given.model_dump(exclude_defaults=True), doseq=True)
            links.append((f"/preview?{reading}", "Back to the preview"))
        errors = site.warehouse.check_alerts().errors if report.pages else ()
        return Result(report.summary(), [*report.warnings, *errors], report.failures, links)

    return {"task": site.start_task(f"Loading {files[0].name if len(files) == 1 else 'the files'}", work)}


def waiting(site: Site, key: str) -> uploads.Upload:
    if (upload := site.uploads.get(key)) is None:
        raise NotFound("this upload is no longer kept: upload the file again")
    return upload


def _dry_run(site: Site, given: Reading) -> LoadReport:
    return site.kept(("dry run", repr(given)), lambda: _load(site, given, dry_run=True))


def _load(site: Site, given: Reading, **options: Any) -> LoadReport:
    """The form sends every sheet and column. Only what the user changed is a choice, to be remembered for the shop."""
    upload = waiting(site, given.upload)
    options |= given.model_dump(include={"shop", "currency", "at", "url", "date_order", "complete"})
    if given.sheet and set(given.sheet) != {sheet.name for sheet in _used_sheets(site, given, sheet=[])}:
        options["sheet"] = given.sheet
    if given.column:
        found = {one.heading: one.field for sheet in _used_sheets(site, given) for one in sheet.columns}
        options["columns"] = _changes(found, given.column)
    return site.warehouse.load(upload.files, **options)


def _used_sheets(site: Site, given: Reading, **without: list[str]) -> list[SheetReport]:
    report = _dry_run(site, given.model_copy(update={"column": [], **without}))
    return [sheet for each in report.catalogues for sheet in each.sheets if not sheet.ignored]


def _changes(found: Mapping[str, str | None], chosen: Iterable[str]) -> dict[str, list[str]]:
    pairs = ((heading, field or None) for field, _, heading in (text.partition("=") for text in chosen))
    changed = {heading: field for heading, field in pairs if found.get(heading) != field}
    columns = {}
    for field in filter(None, {*changed.values(), *map(found.get, changed)}):
        new = [heading for heading, each in changed.items() if each == field]
        kept = [heading for heading, each in found.items() if each == field and heading not in changed]
        columns[field] = kept + new if field in _MAY_REPEAT else new or kept
    return columns
