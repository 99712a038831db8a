"""From an address in the frontier to its reading."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from webominer.crawl.entries import Entry, Role
from webominer.crawl.options import CrawlOptions
from webominer.crawl.page_reading import Extractors, Reading, Task
from webominer.crawl.sitemaps import is_sitemap, read_sitemap
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.rendering import Renderer
from webominer.fetch.responses import FetchError, Response
from webominer.fetch.warc_records import response_record
from webominer.warehouse.records import ShopSettings


@dataclass
class Visitor:
    shop: str
    settings: ShopSettings
    options: CrawlOptions
    fetcher: Fetcher
    renderer: Renderer
    extractors: Extractors
    earlier_copy: Callable[[Entry], Response | None]

    async def visit(self, entry: Entry) -> Reading | FetchError:
        try:
            response = await self._fetch(entry)
            if entry.role == Role.SITEMAP or (entry.role == Role.START and is_sitemap(response)):
                links, sitemaps = await asyncio.to_thread(read_sitemap, response)
                return Reading(response.url, links=links, sitemaps=sitemaps)
            if entry.role == Role.IMAGE:
                return Reading(response.url, warc=b"" if response.is_html else response_record(response))
            if not response.is_html:
                return Reading(response.url)
            if self.options.render:
                response = await self.renderer.render(response, self.fetcher)
        except FetchError as error:
            return error
        reading = await self.extractors.read(Task(response, self.shop, self.settings, self.options.mirror))
        if isinstance(reading, Reading) and reading.record and reading.record.wrapper:
            # A last page with a single product can be read only with what the pages before it taught.
            self.settings = self.settings._replace(wrapper=reading.record.wrapper)
        return reading

    async def _fetch(self, entry: Entry) -> Response:
        # A drawn page can change while its HTML does not.
        copy = None if self.options.render and entry.role != Role.IMAGE else self.earlier_copy(entry)
        validators = copy.headers if copy else {}
        response = await self.fetcher.get(
            entry.url,
            etag=validators.get("etag"),
            last_modified=validators.get("last-modified"),
            asset=entry.role == Role.IMAGE,
        )
        if copy is None or response.status != 304:
            return response
        # The validators speak of the copy, and a redirect may have led elsewhere.
        return replace(copy, at=response.at) if copy.url == response.url else await self.fetcher.get(entry.url)
