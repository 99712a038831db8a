"""robots.txt, by RFC 9309."""

from collections.abc import Awaitable
from time import monotonic

from protego import Protego

from webominer.fetch.responses import FetchError, Response
from webominer.fetch.settings import ROBOT_NAME
from webominer.formats.text import decode

_PARSED_BYTES = 1024 * 1024  # the RFC asks for 500 KiB at least
_FRESH_SECONDS = 24 * 3600


class Robots:
    """The rules of one origin."""

    def __init__(self, text: str = "", failure: FetchError | None = None) -> None:
        self._rules = Protego.parse(text)
        self._failure = failure
        self._read_at = monotonic()

    @classmethod
    async def read(cls, answer: Awaitable[Response]) -> "Robots":
        """A file that is not there allows everything. One that cannot be reached allows nothing."""
        try:
            response = await answer
        except FetchError as error:
            return cls() if error.kind == "redirects" else cls(failure=error)
        if response.status >= 500 or response.status == 429:
            return cls(failure=FetchError("status", response.url, f"HTTP {response.status}"))
        if response.status >= 300:
            return cls()
        body = response.body
        if len(body) > _PARSED_BYTES:
            body = body[:_PARSED_BYTES].rpartition(b"\n")[0]
        return cls(decode(body))

    @property
    def stale(self) -> bool:
        return monotonic() - self._read_at > _FRESH_SECONDS

    @property
    def delay(self) -> float:
        rate = self._rules.request_rate(ROBOT_NAME)
        return max(self._rules.crawl_delay(ROBOT_NAME) or 0.0, rate.seconds / rate.requests if rate else 0.0)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)

    def check(self, url: str) -> None:
        if self._failure and self._failure.kind in ("private_address", "bot_check", "busy"):
            raise FetchError(self._failure.kind, url, self._failure.reason)
        if self._failure:
            reason = f"robots.txt could not be read ({self._failure.reason}), so nothing may be fetched"
            raise FetchError("robots_unreachable", url, reason)
        if not self._rules.can_fetch(url, ROBOT_NAME):
            raise FetchError("robots", url, "robots.txt forbids it")
