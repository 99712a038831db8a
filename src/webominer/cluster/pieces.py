"""Cutting the input into pieces that are each a few seconds' work."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import IO, Any, NamedTuple

import fsspec
from warcio.archiveiterator import WARCIterator

from webominer.limits import MB
from webominer.sources import reading
from webominer.sources.faults import unreadable
from webominer.sources.snapshot import Snapshot, Unreadable

PIECE_BYTES = 8 * MB
PIECE_PAGES = 250

_WARC = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_MAY_HOLD_PAGES = re.compile(
    r"/[^./][^/]*\.(?:[sx]?html?|mht(?:ml)?|har|warc|wacz|zip|tar|tgz|php|aspx?)(?:\.gz)?$|/[^./]+$", re.IGNORECASE
)


class Span(NamedTuple):
    """A file, or some whole records of a WARC file."""

    path: str
    is_named: bool
    start: int
    end: int
    size: int
    """Of the whole file."""
    version: str
    """Changes when the file does."""


def find(paths: Iterable[str]) -> Iterator[Span | Unreadable]:
    """The files at local paths and fsspec addresses."""
    for path in paths:
        if "://" in path:
            yield from _find_remote(path)
            continue
        files = list(reading.files([os.path.abspath(os.path.expanduser(path))]))
        for file in files or [Unreadable(path, "it holds no files")]:
            try:
                if isinstance(file, Unreadable):
                    yield file
                else:
                    status = os.stat(file.path)
                    yield _whole(file.path, file.is_named, {"size": status.st_size, "mtime": status.st_mtime})
            except OSError as error:
                yield unreadable(error.filename, error)


def _find_remote(address: str) -> list[Span] | list[Unreadable]:
    try:
        system, path = fsspec.url_to_fs(address)
        if not fsspec.core.has_magic(path) and system.isfile(path):
            return [_whole(address, True, system.info(path))]
        found = system.glob(path, detail=True) if fsspec.core.has_magic(path) else system.find(path, detail=True)
    except Exception as error:  # each file system has errors of its own
        return [Unreadable(address, str(error))]
    # The inner part of a chained address, such as zip://*::s3://bucket/pages.zip, stays as it is.
    inner = "".join(address.partition("::")[1:])
    spans = [
        _whole(system.unstrip_protocol(name) + inner, False, facts)
        for name, facts in sorted(found.items())
        if facts["type"] == "file" and _MAY_HOLD_PAGES.search(f"/{name}")
    ]
    return spans or [Unreadable(address, "no pages or archives are there")]


def _whole(path: str, is_named: bool, facts: dict[str, Any]) -> Span:
    size = facts["size"] or 0
    changed = next((facts[name] for name in ("mtime", "ETag", "etag", "LastModified") if name in facts), "")
    return Span(path, is_named, 0, size, size, f"{size} {changed}")


def needs_cutting(span: Span) -> bool:
    return span.size > MB // 4 and bool(_WARC.search(span.path))


def cut(span: Span) -> list[Span]:
    """Cut a WARC file between records. Where it is damaged the last span takes the rest, and its reader says so."""
    cuts, pages = [0], 0
    with suppress(Exception), _open(span.path) as file:
        records = WARCIterator(file, no_record_parse=True)
        for record in records:
            pages += record.rec_type in ("response", "resource")
            start = records.get_record_offset()
            is_full = pages > PIECE_PAGES or start - cuts[-1] > PIECE_BYTES
            if is_full and cuts[-1] < start < span.size:
                cuts.append(start)
                pages = 1
    return [span._replace(start=start, end=end) for start, end in pairwise([*cuts, span.size])]


def gather(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Small files go together."""
    piece: list[Span] = []
    size = 0
    for span in spans:
        if not _WARC.search(span.path):
            piece.append(span)
            size += span.size
        else:
            yield from [piece, [span]] if piece else [[span]]
            piece, size = [], 0
        if size >= PIECE_BYTES or len(piece) >= PIECE_PAGES:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def snapshots(span: Span) -> Iterator[Snapshot | Unreadable]:
    is_whole = span.end - span.start == span.size
    if is_whole and "://" not in span.path:
        yield from reading.read_file(reading.File(span.path, span.is_named))
        return
    try:
        with _open(span.path) as file:
            if span.start:
                file.seek(span.start)
            stream = file if span.end == span.size else io.BytesIO(file.read(span.end - span.start))
            yield from reading.read_stream(stream, span.path, _modified(span.path), is_named=span.is_named and is_whole)
    except Exception as error:  # each file system has errors of its own
        yield Unreadable(span.path, str(error) or type(error).__name__)


@contextmanager
def _open(path: str) -> Iterator[IO[bytes]]:
    # The file system must outlive the file: that of a zip closes the archive when it goes.
    system, name = fsspec.url_to_fs(path)
    with system.open(name, "rb") as file:
        yield file


def _modified(path: str) -> datetime:
    system, name = fsspec.url_to_fs(path)
    try:
        at: datetime = system.modified(name)
    except NotImplementedError:
        return datetime.now(UTC)
    return at.replace(tzinfo=at.tzinfo or UTC)
