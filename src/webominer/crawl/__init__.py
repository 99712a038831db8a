"""All use of the network: fetching pages politely, and crawling shops into the warehouse. See docs/crawling.md."""

from typing import TYPE_CHECKING

from webominer import lazy

if TYPE_CHECKING:
    from webominer.crawl.commands import crawl, crawls, failures, refresh
    from webominer.crawl.fetcher import Fetcher as Fetcher
    from webominer.crawl.fetcher import fetch
    from webominer.crawl.mirror_care import extract_mirror, mirror_files, prune_mirror
    from webominer.crawl.report import CrawlReport
    from webominer.crawl.responses import FetchError, Response
    from webominer.crawl.schedule import parse_interval as parse_interval
    from webominer.crawl.schedule import refresh_every
    from webominer.crawl.settings import FetchSettings

__all__ = [
    "CrawlReport",
    "FetchError",
    "FetchSettings",
    "Response",
    "crawl",
    "crawls",
    "extract_mirror",
    "failures",
    "fetch",
    "mirror_files",
    "prune_mirror",
    "refresh",
    "refresh_every",
]

# `Fetcher` and `parse_interval` serve the layers above, and are not public.
__getattr__ = lazy.exports(
    __name__,
    {
        "commands": "crawl crawls failures refresh",
        "fetcher": "Fetcher fetch",
        "mirror_care": "extract_mirror mirror_files prune_mirror",
        "report": "CrawlReport",
        "responses": "FetchError Response",
        "schedule": "parse_interval refresh_every",
        "settings": "FetchSettings",
    },
)


def __dir__() -> list[str]:
    return __all__
