"""Crawling shops into the warehouse: what to fetch next, and audits. See docs/crawling.md."""

from typing import TYPE_CHECKING

from webominer import lazy

if TYPE_CHECKING:
    from webominer.crawl.address_files import AddressFile, read_addresses
    from webominer.crawl.api import crawl, crawls, failures, refresh
    from webominer.crawl.auditing.api import audit, audits
    from webominer.crawl.mirror import extract_mirror, mirror_files, prune_mirror
    from webominer.crawl.report import CrawlReport
    from webominer.crawl.schedule import refresh_every
    from webominer.fetch.fetcher import fetch
    from webominer.fetch.responses import FetchError, Response
    from webominer.fetch.settings import FetchSettings

__all__ = [
    "AddressFile",
    "CrawlReport",
    "FetchError",
    "FetchSettings",
    "Response",
    "audit",
    "audits",
    "crawl",
    "crawls",
    "extract_mirror",
    "failures",
    "fetch",
    "mirror_files",
    "prune_mirror",
    "read_addresses",
    "refresh",
    "refresh_every",
]

__getattr__, __dir__ = lazy.exports(
    __name__,
    {
        "address_files": "AddressFile read_addresses",
        "auditing.api": "audit audits",
        "api": "crawl crawls failures refresh",
        ".fetch": "FetchError FetchSettings Response fetch",
        "mirror": "extract_mirror mirror_files prune_mirror",
        "report": "CrawlReport",
        "schedule": "refresh_every",
    },
)
