"""What a source yields."""

import os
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
    next_url: str | None = field(default=None, kw_only=True)
    """As an HTTP Link header gives it."""
    is_whole: bool | None = field(default=None, kw_only=True)
    """True where HTTP's length or last chunk proves that the page has ended. None where nothing does."""

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.source, self.url))) or "a page"

    def html(self) -> bytes | str:
        """What to extract. As in a browser, a declared charset beats the page's own, but not a byte order mark."""
        from webominer.formats.text import decode_declared

        return decode_declared(self.body, self.charset) if self.charset else self.body


@dataclass(frozen=True, slots=True)
class Saved(Snapshot):
    """A snapshot from a file, with what else is known about that file."""

    is_dated: bool = True
    """False where `at` is only the time at which the file was written, which copying it changes."""
    is_catalogue: bool = False
    is_named: bool = True
    """Whether the user named this very file, and not a folder or an archive that holds it."""
    shop: str | None = None
    """What its path suggests, for a page that names no address."""
    record_keys: tuple[str, ...] = ()
    """The names by which a WARC revisit record may refer to it."""


@dataclass(frozen=True, slots=True)
class NamedFile:
    """A file that is known by another name than its path, as an upload is."""

    path: str | os.PathLike[str]
    name: str


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file or archive member that could not be read, in the place of its snapshots."""

    source: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


def recorded_time(text: object) -> datetime | None:
    """The time in an archive's record, as ISO 8601 or as in a mail header."""
    from email.utils import parsedate_to_datetime

    for parse in (datetime.fromisoformat, parsedate_to_datetime) if text else ():
        with suppress(ValueError, OverflowError):
            at = parse(str(text))
            return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    return None


def file_time(seconds: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        return None
