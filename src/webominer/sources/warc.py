"""WARC files. The framing is read here because the usual libraries pass over a cut or damaged record in silence."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import IO

from webominer import limits
from webominer.errors import WebominerError
from webominer.sources.faults import FAULTS, unreadable
from webominer.sources.kinds import charset_of, could_be_page, is_page_type
from webominer.sources.snapshot import Snapshot, Unreadable, recorded_time
from webominer.sources.streams import check_members, decode_content, too_large

_LONGEST_HEADERS = limits.MB
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_HTML_TYPE = re.compile(rb"^content-type: *text/html", re.I | re.M)
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]{0,200})?\r?\n")


def read_warc(stream: IO[bytes], name: str, at: datetime) -> Iterator[Snapshot | Unreadable]:
    count = revisits = 0
    while (headers := _record_headers(stream)) is not None:
        count += 1
        check_members(count)
        length = headers.get("content-length", "")
        if not (length.isascii() and length.isdigit() and len(length) < 19):
            raise WebominerError(f"record {count} is damaged: it states no length")
        url = headers.get("warc-target-uri", "").strip("<>")
        is_wanted = headers.get("warc-type") in ("response", "resource") and url.lower().startswith("http")
        block = _read_block(stream, int(length), limits.PAGE_BYTES + _LONGEST_HEADERS if is_wanted else 0)
        revisits += headers.get("warc-type") == "revisit" and bool(_HTML_TYPE.search(block))
        if is_wanted:
            try:
                page = _page(headers, block, len(block) == int(length))
            except FAULTS as error:
                yield unreadable(f"{name}: {url}", error)
                continue
            if page:
                yield Snapshot(page[0], url, recorded_time(headers.get("warc-date")) or at, name, charset_of(page[1]))
    if revisits:
        yield Unreadable(
            name, f"{revisits:,} of its pages are revisit records, which hold no content, and were left out"
        )


def _record_headers(stream: IO[bytes]) -> dict[str, str] | None:
    for _ in range(100):
        line = stream.readline(100)
        if line not in (b"\r\n", b"\n"):
            break
    if line in (b"", b"\r"):
        return None
    if not line.startswith(b"WARC/"):
        if b"WARC/".startswith(line):
            raise EOFError
        raise WebominerError("it is damaged: a record is not where the one before it says, so the rest was not read")
    return _headers(stream)


def _headers(stream: IO[bytes]) -> dict[str, str]:
    headers = {}
    room = _LONGEST_HEADERS
    while (line := stream.readline(room)) not in (b"\r\n", b"\n"):
        room -= len(line)
        if room <= 0:
            raise too_large("a record's header", _LONGEST_HEADERS)
        if not line.endswith(b"\n"):
            raise EOFError
        name, _, value = line.decode(errors="replace").partition(":")
        headers[name.strip().lower()] = value.strip()
    return headers


def _read_block(stream: IO[bytes], length: int, limit: int) -> bytes:
    """The whole block or, of one past the limit, enough to tell what it is."""
    kept: list[bytes] = []
    remaining = length
    while remaining:
        piece = stream.read(min(remaining, limits.MB))
        if not piece:
            raise EOFError
        if length <= limit or not kept:
            kept.append(piece)
        remaining -= len(piece)
    return b"".join(kept)


def _page(record: dict[str, str], block: bytes, is_whole: bool) -> tuple[bytes, str] | None:
    """The body and its content type, if the record holds a page that was served successfully."""
    stream = io.BytesIO(block)
    headers = {"content-type": record.get("content-type", "")}
    if record["warc-type"] == "response":
        status = _STATUS.match(stream.readline(1000))
        if not status or status[1] not in (b"200", b"203"):
            return None
        headers = _headers(stream)
    content_type = headers.get("content-type", "")
    if not could_be_page(content_type):
        return None
    body = stream.read()
    if not is_whole or "warc-truncated" in record:
        if not is_page_type(content_type, body):
            return None
        raise WebominerError("the archiver cut this page short") if is_whole else too_large()
    stated = headers.get("content-length", "")
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = _joined(body)
    elif re.fullmatch("[0-9]{1,18}", stated) and int(stated) > len(body) and b"</html>" not in body[-1000:].lower():
        raise WebominerError(f"the page was cut short: {len(body):,} of {int(stated):,} bytes were archived")
    body = decode_content(body, headers.get("content-encoding", ""))
    return (body, content_type) if is_page_type(content_type, body) else None


def _joined(body: bytes) -> bytes:
    if not _CHUNK.match(body):
        return body  # some archivers join the chunks and leave the header
    chunks: list[bytes] = []
    position = 0
    while found := _CHUNK.match(body, position):
        if not (size := int(found[1], 16)):
            return b"".join(chunks)
        position = found.end() + size
        chunks.append(body[found.end() : position])
    raise WebominerError("the page was cut short: its last chunk is missing")
