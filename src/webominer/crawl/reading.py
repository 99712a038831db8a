"""All the computing that a fetched page needs. It runs in worker processes."""

from array import array
from dataclasses import dataclass, field
from typing import NamedTuple

from webominer.crawl.entries import address_key, text_key
from webominer.crawl.links import Link, read_links
from webominer.crawl.mirror import response_record
from webominer.crawl.responses import FetchError, Response, snapshot_of
from webominer.ingest.extraction import Extractor
from webominer.page.dom import parse
from webominer.sources.snapshot import Unreadable
from webominer.tuples import Product
from webominer.warehouse.records import PageRecord, ShopSettings


@dataclass(slots=True)
class Reading:
    url: str
    """Where the redirects ended."""
    prepared: PageRecord | None = None
    """None for a sitemap, an image or anything else that is no page."""
    links: list[Link] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    products: bytes = b""
    """As in `Entry.products`."""
    trouble: str | None = None
    """Why the page may lack some of its products."""
    record: bytes = b""
    """For the mirror."""


class Task(NamedTuple):
    response: Response
    shop: str
    settings: ShopSettings
    is_mirrored: bool


def read_page(task: Task) -> Reading | FetchError:
    response = task.response
    prepared = Extractor({task.shop: task.settings}, task.shop)(snapshot_of(response))
    if not isinstance(prepared, PageRecord):
        assert isinstance(prepared, Unreadable)
        return FetchError("unreadable", response.url, prepared.reason)
    document = parse(response.html)
    own = prepared.products[:1] if prepared.kind == "detail" else prepared.products
    cards = {product.url for product in own if product.url}
    return Reading(
        response.url,
        prepared,
        read_links(document, response.url, cards if prepared.kind == "list" else set()),
        products=array("q", [key for product in own for key in _keys(product)]).tobytes(),
        trouble=response.trouble or ("it ends before its closing tags" if prepared.failure == "cut_short" else None),
        record=response_record(response) if task.is_mirrored else b"",
    )


def _keys(product: Product) -> tuple[int, int]:
    """The card's key leaves out the query, where some shops number every view of it."""
    path, image = ((address or "").partition("?")[0] for address in (product.url, product.image))
    card = text_key(f"{product.title}\n{product.price}\n{product.sku}\n{path}\n{image}")
    return address_key(product.url) if product.url else card, card
