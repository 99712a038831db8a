"""What a request ends in: a response, or an error that names its kind."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from webominer.errors import LimitError, WebominerError
from webominer.sources.kinds import charset_of, next_link
from webominer.sources.snapshot import Snapshot, recorded_time

BOT_CHECK = "the site answered with a bot check; ask its owner for access or a product feed"

_REFUSALS = {
    400: "the site did not understand the request",
    401: "the site asks for a login or a key",
    403: "the site refuses to show it to this crawler; ask its owner for access or a product feed",
    404: "there is no such page",
    407: "the proxy asks for a password",
    410: "the page was removed",
    419: "the session has expired",
    429: "the site wants fewer requests; try a longer delay",
    451: "the site blocks it for legal reasons, often by country",
}


def status_in_words(status: int) -> str:
    return f"HTTP {status}: {_REFUSALS[status]}" if status in _REFUSALS else f"HTTP {status}"


class FetchError(WebominerError):
    """A page that could not be had.

    `kind` is one of: missing (404, 410), status, network, timeout, too_large, redirects, off_site, private_address,
    robots (the page is forbidden), and three that hold for the whole host: robots_unreachable, bot_check, busy.
    """

    def __init__(self, kind: str, url: str, reason: str) -> None:
        super().__init__(kind, url, reason)
        self.kind = kind
        self.url = url
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}"


@contextmanager
def as_fetch_error(url: str) -> Iterator[None]:
    """Around the decompression of an answer."""
    try:
        yield
    except WebominerError as error:
        raise FetchError("too_large" if isinstance(error, LimitError) else "network", url, str(error)) from None


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    """Where the redirects ended."""
    status: int
    headers: Mapping[str, str]
    """By lower-case name."""
    body: bytes
    """Decompressed."""
    at: datetime
    trouble: str | None = None
    """Why the body may not be the whole page."""

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def is_html(self) -> bool:
        if self.media_type in ("", "text/plain", "application/octet-stream"):
            return self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        return "html" in self.media_type

    @property
    def is_json(self) -> bool:
        return self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))

    @property
    def html(self) -> bytes | str:
        """The body, ready for `extract`: decoded here if the HTTP header names its legacy encoding."""
        return snapshot_of(self).html()

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks to be left alone."""
        asked = self.headers.get("retry-after", "").strip()
        if asked.isascii() and asked.isdigit():
            return float(asked)
        moment = recorded_time(asked)
        return max(0.0, (moment - self.at).total_seconds()) if moment else None


def snapshot_of(response: Response) -> Snapshot:
    return Snapshot(
        response.body,
        response.url,
        response.at,
        charset=charset_of(response.headers.get("content-type", "")),
        next_url=next_link(response.headers.get("link", ""), response.url),
        is_whole=response.trouble is None,
    )
