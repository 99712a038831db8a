"""An uploaded sheet of competitors' addresses: first a preview, then the crawl."""

from dataclasses import asdict

from pydantic import Field

from webominer import crawl, limits
from webominer.crawl.address_files import AddressFile
from webominer.errors import UsageError
from webominer.formats.compression import read_file
from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Shape
from webominer.web.site import Site
from webominer.web.views.shops import Started
from webominer.web.views.uploads import waiting

SHOWN = 15

routes = Routes("Uploads")


class Sheet(Input):
    upload: str
    shop: str | None = Field(None, description="Your shop, whose SKUs the sheet has. By default, the saved one.")
    sku_column: str | None = Field(None, description="Its heading.")
    address_column: list[str] = Field([], description="Their headings.")
    delay: float = Field(1.0, ge=0, le=3600, description="Seconds between requests to one shop.")


class AddressPreview(Shape):
    urls: list[str]
    skus: list[tuple[str, str]] = Field(description="Pairs of a SKU and an address.")
    headings: list[str]
    sku_column: str | None
    address_columns: list[str]
    problems: list[str]


@routes.view("/addresses", "addresses.html", AddressPreview)
def preview_addresses(site: Site, query: Sheet) -> Answer:
    """How an uploaded sheet of addresses is understood. Nothing is fetched."""
    own = query.shop or site.warehouse._own_shop()
    return {**asdict(_read(site, query)), "shops": site.shop_names(), "own_shop": own, "shown": SHOWN}


@routes.action("/addresses/crawl", Started, "/shops")
def crawl_addresses(site: Site, given: Sheet) -> Answer:
    """Track the sheet's addresses in the background, and link each to your offer with its SKU."""
    sheet, own = _read(site, given), given.shop or site.warehouse._own_shop()
    if sheet.skus and not own:
        raise UsageError("the sheet has SKUs, so upload your own catalogue first")
    job = f"sheet {given.upload}"
    options = {"skus": sheet.skus, "own_shop": own} if sheet.skus else {}
    site.jobs.start_crawl(job, crawl.crawl, site.warehouse, sheet.urls, delay=given.delay, **options)
    return {"job": job}


def _read(site: Site, given: Sheet) -> AddressFile:
    file, *others = waiting(site, given.upload).files
    if others:
        raise UsageError("upload one sheet of addresses at a time")
    content = read_file(file.path, limits.PAGE_BYTES)
    return crawl.read_addresses(content, file.name, sku_column=given.sku_column, address_columns=given.address_column)
