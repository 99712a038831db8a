"""robots.txt, by RFC 9309."""

import re
from collections.abc import Awaitable
from time import monotonic

from protego import Protego

from webominer.fetch.responses import FetchError, Response, status_in_words
from webominer.fetch.settings import ROBOT_NAME
from webominer.formats.text import decode

ROBOTS_BYTES = 1024 * 1024  # the RFC asks for 500 KiB at least
_FRESH_SECONDS = 24 * 3600
_AGENT_LINE = re.compile(r"(?:^|(?<=\r))[ \t]*user[- ]?agent[ \t]*:?[ \t]*(\*|[\w-]*)[^\r\n]*", re.I | re.M)


class Robots:
    """The rules of one origin."""

    def __init__(self, text: str = "", failure: FetchError | None = None, is_cut: bool = False) -> None:
        self.is_cut = is_cut
        self._rules = Protego.parse(_AGENT_LINE.sub(_whole_token, text))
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
            return cls(failure=FetchError("status", response.url, status_in_words(response.status)))
        if response.status >= 300:
            return cls()
        body = response.body
        if len(body) > ROBOTS_BYTES:
            body = body[:ROBOTS_BYTES].rpartition(b"\n")[0]
        return cls(decode(body), is_cut=len(body) < len(response.body))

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


def _whole_token(line: re.Match[str]) -> str:
    """The RFC compares whole product tokens, without a version. The parser would take "Web" for our name."""
    return f"User-agent: {line[1] if line[1].lower() in ('*', ROBOT_NAME.lower()) else 'another'}"
