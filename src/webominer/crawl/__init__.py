"""All use of the network: fetching pages politely, and crawling shops into the warehouse. See docs/crawling.md."""

from webominer.crawl.fetcher import Fetcher, fetch
from webominer.crawl.responses import FetchError, Response
from webominer.crawl.settings import FetchSettings

__all__ = ["FetchError", "FetchSettings", "Fetcher", "Response", "fetch"]
