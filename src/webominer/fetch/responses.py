"""What a request ends in: a response, or an error that names its kind."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime

from webominer.errors import LimitError, WebominerError
from webominer.sources.snapshot import Snapshot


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
    def html(self) -> bytes | str:
        """The body, ready for `extract`: decoded here if the HTTP header names its legacy encoding."""
        return snapshot_of(self).html()

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks to be left alone."""
        asked = self.headers.get("retry-after", "").strip()
        if asked.isascii() and asked.isdigit():
            return float(asked)
        try:
            moment = parsedate_to_datetime(asked)
        except (ValueError, OverflowError):
            return None
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - self.at).total_seconds())


def snapshot_of(response: Response) -> Snapshot:
    header = Message()
    header["content-type"] = response.headers.get("content-type", "")
    return Snapshot(response.body, response.url, response.at, charset=header.get_content_charset())
