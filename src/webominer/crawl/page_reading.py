"""All the computing that a fetched page needs. It runs in worker processes."""

import asyncio
from array import array
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from webominer.crawl.discovery import feeds
from webominer.crawl.discovery.links import MOST_LINKS, Link, has_too_many_links, read_links
from webominer.crawl.discovery.pagination import numbered_next
from webominer.crawl.discovery.sitemaps import Sitemap
from webominer.crawl.entries import product_key
from webominer.errors import UsageError
from webominer.fetch.responses import FetchError, Response, snapshot_of
from webominer.fetch.warc_records import response_record
from webominer.ingest.extraction import Extractor
from webominer.ingest.workers import Pool, cores
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.tuples import Product, Provenance
from webominer.warehouse import keys
from webominer.warehouse.records import PageRecord, ShopSettings

_FEW_PAGES = 10
"""Fewer than this are read sooner than a process starts."""


@dataclass(slots=True)
class Reading:
    url: str
    """Where the redirects ended."""
    record: PageRecord | None = None
    """None for a sitemap, an image or anything else that is no page."""
    links: list[Link] = field(default_factory=list)
    sitemap: Sitemap | None = None
    catalogue: Snapshot | None = None
    """A feed or a table of products, which is stored as `load` stores such a file."""
    is_redirected: bool = False
    is_json: bool = False
    is_empty_feed: bool = False
    feeds: list[str] = field(default_factory=list)
    """Those of the page's platform."""
    currency: str | None = None
    """The one that its platform says it is showing."""
    products: bytes = b""
    """As in `Entry.products`."""
    trouble: str | None = None
    """Why the page may lack some of its products."""
    warc: bytes = b""
    """For the mirror."""


class Task(NamedTuple):
    response: Response
    shop: str
    settings: ShopSettings
    is_mirrored: bool


def read_page(task: Task) -> Reading | FetchError:
    response = task.response
    result = Extractor({task.shop: task.settings}, task.shop).read(snapshot_of(response))
    if isinstance(result, Unreadable):
        return FetchError("unreadable", response.url, result.reason)
    record, document = result
    own = record.products[:1] if record.kind == "detail" else record.products
    cards = {product.url for product in own if product.url}
    links = read_links(document, response.url, cards if record.kind == "list" else set())
    if record.kind == "list" and not record.next_url and (following := numbered_next(response.url, links)):
        record.set_next(following)
        record.failure = None if record.failure == "loads_more" else record.failure
    too_many = f"only its first {MOST_LINKS:,} links were read" if has_too_many_links(document) else None
    return Reading(
        response.url,
        record,
        links,
        is_json=response.is_json,
        is_empty_feed=feeds.is_empty(response),
        feeds=feeds.platform_feeds(response),
        currency=feeds.shown_currency(response),
        products=array("q", chain.from_iterable(map(_keys, own, record.provenances))).tobytes(),
        trouble=response.trouble or too_many,
        warc=response_record(response) if task.is_mirrored else b"",
    )


def _keys(product: Product, how: Provenance) -> tuple[int, int]:
    """The card's key leaves out the query, where some shops number every view. It differs in a side box."""
    path, image = ((address or "").partition("?")[0] for address in (product.url, product.image))
    card = keys.key(f"{product.title}\n{product.price}\n{product.sku}\n{path}\n{image}\n{how.is_main}")
    return product_key(product.url) if product.url else card, card


class Extractors:
    def __init__(self, count: int | None) -> None:
        if count is not None and count < 1:
            raise UsageError("there must be at least one worker")
        self.count = count or cores()
        self._in_process = _FEW_PAGES if count is None else 0
        self._threads = ThreadPoolExecutor(self.count)
        self._pool = Pool(read_page, self.count, _crashed)

    def close(self) -> None:
        self._pool.__exit__()
        self._threads.shutdown(cancel_futures=True)

    async def read(self, task: Task) -> Reading | FetchError:
        self._in_process -= 1
        work = read_page if self.count == 1 or self._in_process >= 0 else self._pool.run
        return await asyncio.wrap_future(self._threads.submit(work, task))


def _crashed(task: Task) -> Reading | FetchError:
    return FetchError("unreadable", task.response.url, "extraction ran out of memory or was killed")
