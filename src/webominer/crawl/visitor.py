"""From an address to its reading: fetching it, drawing it, and extracting it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from webominer import addresses
from webominer.crawl.discovery.link_priority import is_off_limits
from webominer.crawl.discovery.sitemaps import is_sitemap, read_sitemap
from webominer.crawl.entries import Entry, Role
from webominer.crawl.options import CrawlOptions
from webominer.crawl.page_reading import Extractors, Reading, Task
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.rendering import Renderer
from webominer.fetch.responses import FetchError, Response, as_fetch_error, snapshot_of
from webominer.fetch.warc_records import response_record
from webominer.formats.compression import decompress
from webominer.sources.kinds import is_catalogue
from webominer.warehouse.records import ShopSettings


@dataclass
class Visitor:
    options: CrawlOptions
    fetcher: Fetcher
    renderer: Renderer
    extractors: Extractors
    shop: str = ""
    settings: ShopSettings = ShopSettings()  # noqa: RUF009
    earlier_copy: Callable[[Entry], Response | None] = lambda entry: None

    def may_read(self, url: str) -> bool:
        return self.fetcher.holds(url) and not is_off_limits(url) and not self.options.excludes(url)

    async def read(self, url: str) -> Reading | FetchError:
        """A page that is not in the frontier."""
        return await self.visit(Entry(0, url, Role.PRODUCT))

    async def visit(self, entry: Entry) -> Reading | FetchError:
        try:
            response = await self._fetch(entry)
            if entry.role == Role.IMAGE:
                return Reading(response.url, warc=b"" if response.is_html else response_record(response))
            if entry.role in (Role.START, Role.SITEMAP):
                with as_fetch_error(response.url):
                    body = await asyncio.to_thread(
                        decompress, response.body, self.fetcher.settings.max_bytes, "the file"
                    )
                response = replace(response, body=body)
                if entry.role == Role.SITEMAP or is_sitemap(response):
                    return Reading(response.url, sitemap=await asyncio.to_thread(read_sitemap, response))
            if entry.role == Role.START and _is_catalogue(response):
                return Reading(response.url, catalogue=snapshot_of(response))
            if not (response.is_json or response.is_html):
                return Reading(response.url)
            if self.options.render and not response.is_json:
                response = await self.renderer.render(response, self.fetcher)
        except FetchError as error:
            return error
        reading = await self.extractors.read(Task(response, self.shop, self.settings, self.options.mirror))
        if isinstance(reading, FetchError) or reading.record is None:
            return reading
        if entry.role == Role.START and response.is_json and not reading.record.products:
            return Reading(response.url, catalogue=snapshot_of(response))
        reading.is_redirected = not addresses.same_page(entry.url, response.url)
        if reading.record.wrapper:
            # A last page with a single product can be read only with what the pages before it taught.
            self.settings = self.settings._replace(wrapper=reading.record.wrapper)
        return reading

    async def _fetch(self, entry: Entry) -> Response:
        # A drawn page can change while its HTML does not.
        copy = None if self.options.render and entry.role != Role.IMAGE else self.earlier_copy(entry)
        response = await self.fetcher.get(entry.url, copy.headers if copy else None, asset=entry.role == Role.IMAGE)
        if copy is None or response.status != 304:
            return response
        # The validators speak of the copy, and a redirect may have led elsewhere.
        return replace(copy, at=response.at) if copy.url == response.url else await self.fetcher.get(entry.url)


def _is_catalogue(response: Response) -> bool:
    """JSON may be a platform's feed, which is read as a page, so it is tried as one first."""
    name = response.url.partition("?")[0]
    return not response.is_json and is_catalogue(response.body[:4096], name, "html" not in response.media_type)
