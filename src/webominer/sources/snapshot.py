"""What a source yields."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A page's bytes as they were at an address and a time."""

    body: bytes = field(repr=False)
    url: str | None
    """None where the source does not say; the page itself may."""
    at: datetime
    source: str = ""
    """The file or archive member, for messages."""
    charset: str | None = None
    """As an HTTP header or a MIME part declares it."""

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.source, self.url))) or "a page"

    def html(self) -> bytes | str:
        """What to extract. As in a browser, a declared charset beats the page's own, but not a byte order mark."""
        charset = (self.charset or "utf-8").lower()
        if charset in ("utf-8", "utf8") or self.body.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
            return self.body
        if not charset.startswith(("utf-16", "iso-2022")) and _is_utf8(self.body):
            return self.body
        try:
            return self.body.decode(_SUPERSETS.get(charset, charset))
        except (LookupError, ValueError):
            return self.body


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file or archive member that could not be read, in the place of its snapshots."""

    source: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


_SUPERSETS = {
    **dict.fromkeys(("iso-8859-1", "latin1", "us-ascii"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("shift_jis", "windows-31j"), "cp932"),
    "euc-kr": "cp949",
    "iso-8859-9": "cp1254",
    "windows-874": "cp874",
}


def _is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def recorded_time(text: object) -> datetime | None:
    """The time in an archive's record, as ISO 8601 or as in a mail header."""
    from email.utils import parsedate_to_datetime

    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            at = parse(str(text))
            return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    return None


def file_time(seconds: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        return None
