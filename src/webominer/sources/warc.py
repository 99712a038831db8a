"""WARC files. The framing is read here because the usual libraries pass over a cut or damaged record in silence."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import IO

from webominer import limits
from webominer.errors import WebominerError
from webominer.formats.compression import decode_content, too_large
from webominer.sources.faults import FAULTS, unreadable
from webominer.sources.kinds import charset_of, could_be_page, is_page_type, next_link
from webominer.sources.revisits import Revisit, Revisits, address_key
from webominer.sources.snapshot import Saved, Snapshot, Unreadable, recorded_time
from webominer.sources.streams import check_members

Headers = dict[str, str]

_LONGEST_HEADERS = limits.MB
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_ASSET = re.compile(r"//[^/?]*/[^?]*\.(?![sx]?html?\b|php|aspx?\b|jsp)\w{2,5}(?:\?|$)", re.I)
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]{0,200})?\r?\n")


def read_warc(stream: IO[bytes], name: str, at: datetime) -> Iterator[Snapshot | Unreadable]:
    revisits = []
    for record, block, is_whole in _joined_records(stream):
        url, seen = record["warc-target-uri"].strip("<>"), recorded_time(record.get("warc-date")) or at
        try:
            if record["warc-type"] == "revisit":
                revisits += _revisit(record, block, url, seen)
            elif page := _page(record, block, is_whole, url, seen):
                keys = record.get("warc-payload-digest"), record.get("warc-record-id"), address_key(url, seen)
                yield replace(page, source=name, record_keys=tuple(filter(None, keys)))
        except FAULTS as error:
            yield unreadable(f"{name}: {url}", error)
    if revisits:
        yield Revisits.of(name, revisits)


def _joined_records(stream: IO[bytes]) -> Iterator[tuple[Headers, bytes, bool]]:
    """Each web record's headers and block, and whether that is within the limit. Segments are joined."""
    most = limits.PAGE_BYTES + _LONGEST_HEADERS
    begun: dict[str, tuple[Headers, list[bytes]]] = {}
    count = held = 0
    while (record := _record_headers(stream)) is not None:
        count += 1
        check_members(count)
        length = record.get("content-length", "")
        if not (length.isascii() and length.isdigit() and len(length) < 19):
            raise WebominerError(f"record {count} is damaged: it states no length")
        kind, url = record.get("warc-type"), record.get("warc-target-uri", "").strip("<>")
        origin = record.get("warc-segment-origin-id", "") if kind == "continuation" else None
        is_wanted = kind in ("response", "resource", "revisit") and url.lower().startswith("http")
        block = _read_block(stream, int(length), most if is_wanted or origin in begun else 0)
        has_room = held + int(length) <= most
        if is_wanted and "warc-segment-number" in record and has_room:
            begun[record.get("warc-record-id") or str(count)] = (record, [block])
            held += len(block)
        elif is_wanted:
            yield record, block, len(block) == int(length)
        elif origin is not None and origin in begun:
            first, blocks = begun[origin]
            if has_room and record.get("warc-segment-number") == str(len(blocks) + 1):
                blocks.append(block)
                held += len(block)
                size = sum(map(len, blocks)) if "warc-segment-total-length" in record else 0
                if str(size) == record.get("warc-segment-total-length"):
                    del begun[origin], first["warc-segment-number"]
                    held -= size
                    first |= {key: record[key] for key in record.keys() & {"warc-truncated"}}
                    yield first, b"".join(blocks), True
    yield from ((first, blocks[0], True) for first, blocks in begun.values())


def _revisit(record: Headers, block: bytes, url: str, at: datetime) -> list[Revisit]:
    """Nothing for a redirect, an error or a picture that was visited again."""
    status, headers = _response(io.BytesIO(block + b"\r\n\r\n")) if block.strip() else (b"304", {})
    content_type = headers.get("content-type", "")
    if status not in (b"200", b"203", b"304") or not could_be_page(content_type):
        return []
    then = recorded_time(record.get("warc-refers-to-date"))
    address = address_key(record.get("warc-refers-to-target-uri", url).strip("<>"), then) if then else None
    keys = tuple(filter(None, (record.get("warc-payload-digest"), record.get("warc-refers-to"), address)))
    return [Revisit(url, at, keys, "html" in content_type if content_type else not _ASSET.search(url))]


def _response(stream: IO[bytes]) -> tuple[bytes, Headers]:
    """The final status and its headers, past any interim answer such as 103 Early Hints."""
    while status := _STATUS.match(stream.readline(1000)):
        if not status[1].startswith((b"1", b"2", b"304")):
            return status[1], {}
        headers = _headers(stream)
        if not status[1].startswith(b"1"):
            return status[1], headers
    return b"", {}


def _record_headers(stream: IO[bytes]) -> Headers | None:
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


def _headers(stream: IO[bytes]) -> Headers:
    headers: Headers = {}
    room = _LONGEST_HEADERS
    while (line := stream.readline(room)) not in (b"\r\n", b"\n"):
        room -= len(line)
        if room <= 0:
            raise too_large("a record's header", _LONGEST_HEADERS)
        if not line.endswith(b"\n"):
            raise EOFError
        name, _, value = line.decode(errors="replace").partition(":")
        name, value = name.strip().lower(), value.strip()
        headers[name] = f"{headers[name]}, {value}" if name == "link" and name in headers else value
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


def _page(record: Headers, block: bytes, is_whole: bool, url: str, at: datetime) -> Saved | None:
    """The page, if the record holds one that was served successfully."""
    stream = io.BytesIO(block)
    headers = {"content-type": record.get("content-type", "")}
    if record["warc-type"] == "response":
        status, headers = _response(stream)
        if status not in (b"200", b"203"):
            return None
    content_type = headers.get("content-type", "")
    if not could_be_page(content_type):
        return None
    body = stream.read()
    if not is_whole or "warc-truncated" in record or "warc-segment-number" in record:
        if not is_page_type(content_type, body):
            return None
        if not is_whole:
            raise too_large("the page", limits.PAGE_BYTES)
        if "warc-truncated" in record:
            raise WebominerError("the archiver cut this page short")
        raise WebominerError("the page is split into segments, and not all of them are in this file; join the files")
    stated = headers.get("content-length", "")
    has_ended = stated == str(len(body))
    if "chunked" in headers.get("transfer-encoding", "").lower():
        has_ended = bool(_CHUNK.match(body))
        body = _joined(body)
    elif re.fullmatch("[0-9]{1,18}", stated) and int(stated) > len(body) and b"</html>" not in body[-1000:].lower():
        raise WebominerError(f"the page was cut short: {len(body):,} of {int(stated):,} bytes were archived")
    body = decode_content(body, headers.get("content-encoding", ""), limits.PAGE_BYTES, "the page")
    if not is_page_type(content_type, body):
        return None
    next_url = next_link(headers.get("link", ""), url)
    return Saved(body, url, at, charset=charset_of(content_type), next_url=next_url, is_whole=has_ended or None)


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
