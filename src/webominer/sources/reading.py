"""From paths and streams to snapshots. A fault in one file becomes an `Unreadable`, and the rest are still read."""

import glob
import gzip
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from webominer.errors import LimitError, WebominerError
from webominer.sources.bundles import Member, tar_members, zip_members
from webominer.sources.faults import FAULTS, unreadable
from webominer.sources.kinds import kind_of, wide_encoding
from webominer.sources.snapshot import Snapshot, Unreadable, file_time
from webominer.sources.streams import WHOLE_FILE, Tapped, read_at_most
from webominer.sources.warc import read_warc

DEEPEST = 4
"""Levels of archives within archives. A .tar.gz counts as two."""

_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?|har|warc|wacz|zip|tar|tgz)(?:\.gz)?$", re.I)
_OTHER_NAME = re.compile(
    r"\.(?:css|m?js|svg|md|[ct]sv|xlsx|docx|pptx|od[st]|epub|whl|jar|db(?:-wal|-shm)?)(?:\.gz)?$", re.I
)
_ASSETS = re.compile(r"^\.[^.]|^__MACOSX$|[_-](?:files|Dateien|fichiers|archivos|bestanden|pliki|arquivos)$")

Found = Iterator[Snapshot | Unreadable]


class File(NamedTuple):
    path: str
    is_named: bool
    """Whether the user named this very file. Of the others, only pages and archives are read."""


def snapshots(paths: Iterable[str | os.PathLike[str]]) -> Found:
    """The pages in files, folders and glob patterns. "-" is standard input."""
    for file in files(paths):
        yield from [file] if isinstance(file, Unreadable) else read_file(file)


def files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[File | Unreadable]:
    for given in (os.fspath(path) for path in paths):
        path = given if os.path.lexists(given) else os.path.expanduser(given)
        if os.path.isdir(path):
            yield from _files_under(path)
        elif path == "-" or os.path.lexists(path):
            yield File(path, True)
        elif matches := sorted(glob.glob(path, recursive=True)):
            for match in matches:
                if not os.path.isdir(match):
                    yield File(match, False)
                elif "**" not in path:
                    yield from _files_under(match)
        elif re.match("https?://", given):
            yield Unreadable(given, "this reads saved pages; for a live shop use `webominer crawl`")
        else:
            yield Unreadable(given, "nothing matches" if glob.has_magic(given) else "no such file or folder")


def _files_under(folder: str) -> Iterator[File | Unreadable]:
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not _is_assets(name, names))
        for name in sorted(names):
            path = os.path.join(parent, name)
            if not name.startswith(".") and (os.path.isfile(path) or not os.path.exists(path)):
                yield File(path, False)
    yield from (unreadable(error.filename, error) for error in errors)


def _is_assets(folder: str, siblings: Iterable[str]) -> bool:
    """Hidden folders, and those in which a browser puts a saved page's pictures and frames."""
    found = _ASSETS.search(folder)
    return bool(found and (not found.start() or any(Path(name).stem == folder[: found.start()] for name in siblings)))


def read_file(file: File) -> Found:
    return (found for found, _ in read_with_positions(file))


def read_with_positions(file: File) -> Iterator[tuple[Snapshot | Unreadable, int]]:
    """A file's pages, each with how many of the file's bytes have been read."""
    if file.path == "-":
        yield from ((found, 0) for found in read_stream(sys.stdin.buffer, "standard input", datetime.now(UTC)))
    elif file.is_named or not _OTHER_NAME.search(file.path):
        try:
            with open(file.path, "rb") as stream:
                at = file_time(os.fstat(stream.fileno()).st_mtime) or datetime.now(UTC)
                for found in read_stream(stream, file.path, at, is_named=file.is_named):
                    yield found, stream.tell() if stream.seekable() else 0
        except OSError as error:
            yield unreadable(file.path, error), 0


def read_stream(stream: IO[bytes], name: str, at: datetime, *, is_named: bool = True, depth: int = 0) -> Found:
    """The pages in one file of any kind. `at` serves where the file records no time."""
    is_expected = is_named or bool(_PAGE_NAME.search(name))
    try:
        found = _read(stream, Tapped(stream), name, at, is_expected, depth)
        first = next(found, None)
        if first is None and is_named:
            raise WebominerError("it holds no pages")
        yield from [] if first is None else [first]
        yield from found
    except FAULTS as error:
        yield unreadable(name, error)


def _read(original: IO[bytes] | None, tapped: Tapped, name: str, at: datetime, is_expected: bool, depth: int) -> Found:
    kind = kind_of(tapped.head)
    stream = io.BufferedReader(tapped, 1 << 16)
    if kind in ("gzip", "zip", "tar") and depth >= DEEPEST:
        raise LimitError(f"its archives are nested deeper than the limit of {DEEPEST}")
    if kind == "gzip":
        yield from _read(None, Tapped(gzip.GzipFile(fileobj=stream), tapped), name, at, is_expected, depth + 1)
    elif kind == "zip":
        if depth or not (original and original.seekable()):
            original = io.BytesIO(read_at_most(stream, WHOLE_FILE, "the zip file"))
        yield from _read_members(zip_members(original), name, at, depth + 1)
    elif kind == "tar":
        yield from _read_members(tar_members(stream), name, at, depth + 1)
    elif kind == "warc":
        yield from read_warc(stream, name, at)
    elif kind in ("mhtml", "har"):
        from webominer.sources.browser_files import read_har, read_mhtml

        yield from (read_har if kind == "har" else read_mhtml)(read_at_most(stream, WHOLE_FILE, "it"), name, at)
    elif kind == "page" or is_expected:
        claimed = re.search(r"\.(warc|har|zip|tar|mhtml|mht)(?:\.gz)?$", name, re.I)
        if claimed and kind != "page":
            raise WebominerError(f"it is empty, truncated, or not a {claimed[1].upper()} file")
        if kind == "binary":
            raise WebominerError("it is not a web page, nor a WARC, MHTML, HAR, zip, tar or gzip file")
        yield Snapshot(read_at_most(stream), None, at, name, wide_encoding(tapped.head))


def _read_members(members: Iterable[Member], name: str, at: datetime, depth: int) -> Found:
    for member in members:
        *folders, base = PurePosixPath("/", member.name).parts
        if base.startswith(".") or _OTHER_NAME.search(base) or any(_is_assets(folder, ()) for folder in folders):
            continue
        if any(map(_ASSETS.search, folders[1:])) and re.match(r"saved_resource|.*frame", base):
            continue
        try:
            with member.open() as stream:
                yield from read_stream(stream, f"{name}: {member.name}", member.at or at, is_named=False, depth=depth)
        except FAULTS as error:
            yield unreadable(f"{name}: {member.name}", error)
