"""How a site is asked for its pages."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from yarl import URL

from webominer import __version__, limits
from webominer.errors import UsageError

ROBOT_NAME = "WebOMiner"
USER_AGENT = f"{ROBOT_NAME}/{__version__} (product and price crawler; obeys robots.txt)"

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class FetchSettings:
    delay: float = 1.0
    """Seconds between two requests to one host. A longer Crawl-delay wins."""
    timeout: float = 30.0
    """Seconds for one whole response."""
    retries: int = 3
    backoff: float = 0.5
    """Seconds before the first retry. Each later one waits twice as long."""
    max_wait: float = 300.0
    """A host that asks for a longer wait is left for another time."""
    max_redirects: int = 10
    max_bytes: int = limits.PAGE_BYTES
    """One response, before and after decompression."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)
    proxy: str | None = field(default=None, repr=False)
    _address_keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    """From `credentials.hide_keys`. Only the request has the keys: its address and its answer have the placeholders."""

    def __post_init__(self) -> None:
        for name in ("delay", "timeout", "retries", "backoff", "max_wait", "max_redirects", "max_bytes"):
            if not 0 <= getattr(self, name) < math.inf:
                raise UsageError(f"{name} must be a number from 0 up, not {getattr(self, name)}")
        if not self.timeout:
            raise UsageError("timeout must be above 0")
        for name, value in (*self.headers.items(), *self.cookies.items()):
            if not _TOKEN.fullmatch(name) or re.search("[\x00-\x08\x0a-\x1f\x7f]", value):
                raise UsageError("a header or a cookie holds a character that HTTP does not allow")
        if self.proxy and not _is_proxy_address(self.proxy):
            raise UsageError("the proxy must be an address such as http://host:3128")


def _is_proxy_address(text: str) -> bool:
    try:
        return bool(re.fullmatch(r"https?://[^/\s]+/?", text) and URL(text).host)
    except ValueError:
        return False
