"""All use of the network: HTTP, robots.txt, pacing, rendering and WARC records. It knows nothing of products."""

from typing import TYPE_CHECKING

from webominer import lazy
from webominer.fetch.responses import FetchError, Response
from webominer.fetch.settings import FetchSettings

if TYPE_CHECKING:
    from webominer.fetch.fetcher import Fetcher, fetch

__all__ = ["FetchError", "FetchSettings", "Fetcher", "Response", "fetch"]

__getattr__, __dir__ = lazy.exports(__name__, {"fetcher": "Fetcher fetch"})
