"""All use of the network: fetching pages politely, and crawling shops into the warehouse. See docs/crawling.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webominer.crawl.commands import crawl, crawls, failures, refresh
    from webominer.crawl.fetcher import Fetcher, fetch
    from webominer.crawl.mirror_care import extract_mirror, mirror_files, prune_mirror
    from webominer.crawl.report import CrawlReport
    from webominer.crawl.responses import FetchError, Response
    from webominer.crawl.schedule import parse_interval, refresh_every
    from webominer.crawl.settings import FetchSettings

__all__ = [
    "CrawlReport",
    "FetchError",
    "FetchSettings",
    "Fetcher",
    "Response",
    "crawl",
    "crawls",
    "extract_mirror",
    "failures",
    "fetch",
    "mirror_files",
    "parse_interval",
    "prune_mirror",
    "refresh",
    "refresh_every",
]

# Imported when first used, so that fetching one page does not load the warehouse.
_MODULES = {
    "commands": ("crawl", "crawls", "failures", "refresh"),
    "fetcher": ("Fetcher", "fetch"),
    "mirror_care": ("extract_mirror", "mirror_files", "prune_mirror"),
    "report": ("CrawlReport",),
    "responses": ("FetchError", "Response"),
    "schedule": ("parse_interval", "refresh_every"),
    "settings": ("FetchSettings",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
