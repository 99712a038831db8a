"""From paths and streams to snapshots. A fault in one file becomes an `Unreadable`, and the rest are still read."""

import glob
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.compression import open_compressed, read_at_most
from webominer.sources.browser_files import read_har, read_mhtml
from webominer.sources.bundles import Member, tar_members, zip_members
from webominer.sources.faults import FAULTS, unreadable
from webominer.sources.file_names import time_in_name
from webominer.sources.kinds import is_catalogue, kind_of
from webominer.sources.revisits import with_revisits
from webominer.sources.snapshot import Saved, Snapshot, Unreadable, file_time
from webominer.sources.streams import WHOLE_FILE, Tapped
from webominer.sources.warc import read_warc

DEEPEST = 4
"""Levels of archives within archives. A .tar.gz counts as two."""

_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?|har|warc|wacz|zip|tar|tgz)(?:\.gz)?$", re.I)
_OTHER_NAME = re.compile(r"^~\$|\.(?:css|m?js|svg|md|docx|pptx|odt|epub|whl|jar|db(?:-wal|-shm)?)(?:\.gz)?$", re.I)
_TABLE_NAME = re.compile(r"\.(?:[ct]sv|xls[xmb]?|ods)(?:\.gz)?$", re.I)
_ASSETS = re.compile(r"^\.[^.]|^__MACOSX$|[_-](?:files|Dateien|fichiers|archivos|bestanden|pliki|arquivos)$")

Found = Iterator[Snapshot | Unreadable]


class File(NamedTuple):
    path: str
    is_named: bool
    """Whether the user named this very file. Of the others, only pages, catalogues and archives are read."""
    name: str | None = None
    """What to call it, if not by its path."""


def snapshots(paths: Iterable[str | os.PathLike[str]]) -> Found:
    """The pages in files, folders and glob patterns. "-" is standard input."""
    listed = list(files(paths))
    found = (one for file in listed for one in ([file] if isinstance(file, Unreadable) else read_file(file)))
    yield from with_revisits(found, lambda _: read_again(listed))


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


def read_with_positions(file: File, catalogues: bool = False) -> Iterator[tuple[Snapshot | Unreadable, int]]:
    """A file's pages, and its catalogues if they are wanted, each with how many of its bytes have been read."""
    if file.path == "-":
        place = _Place("standard input", datetime.now(UTC), True, True, catalogues)
        yield from ((found, 0) for found in _read_place(sys.stdin.buffer, place))
    elif file.is_named or not _is_other(os.path.basename(file.path), catalogues):
        try:
            with open(file.path, "rb") as stream:
                at = file_time(os.fstat(stream.fileno()).st_mtime) or datetime.now(UTC)
                for found in _read_place(stream, _Place(file.name or file.path, at, False, file.is_named, catalogues)):
                    yield found, stream.tell() if stream.seekable() else 0
        except OSError as error:
            yield unreadable(file.name or file.path, error), 0


def read_again(files: Iterable[File | Unreadable]) -> Found:
    """The pages of those files that can be read twice, which a pipe cannot."""
    for file in files:
        if isinstance(file, File) and os.path.isfile(file.path):
            yield from read_file(file)


def read_stream(stream: IO[bytes], name: str, at: datetime, *, is_named: bool = True) -> Found:
    """The pages in one file of any kind. `at` serves where neither the file nor its name gives a time."""
    return _read_place(stream, _Place(name, at, False, is_named, catalogues=False))


class _Place(NamedTuple):
    name: str
    at: datetime
    is_dated: bool
    is_named: bool
    catalogues: bool
    depth: int = 0

    def saved(self, body: bytes, is_catalogue: bool = False) -> Saved:
        return Saved(body, None, self.at, self.name, None, self.is_dated, is_catalogue, self.is_named)


def _is_other(base: str, catalogues: bool) -> bool:
    return bool(_OTHER_NAME.search(base) or (not catalogues and _TABLE_NAME.search(base)))


def _read_place(stream: IO[bytes], place: _Place) -> Found:
    if at := time_in_name(place.name).at:
        place = place._replace(at=at, is_dated=True)
    try:
        found = None
        for found in _read(stream, Tapped(stream), place):
            yield found
        if found is None and place.is_named:
            raise WebominerError("it holds no pages" + " or catalogues" * place.catalogues)
    except FAULTS as error:
        yield unreadable(place.name, error)


def _read(original: IO[bytes] | None, tapped: Tapped, place: _Place) -> Found:
    kind = kind_of(tapped.head)
    stream = io.BufferedReader(tapped, 1 << 16)
    inside = place._replace(depth=place.depth + 1)
    if kind in ("compressed", "zip", "tar") and place.depth >= DEEPEST:
        raise LimitError(f"its archives are nested deeper than the limit of {DEEPEST}")
    if kind == "compressed":
        yield from _read(None, Tapped(open_compressed(stream, tapped.head), tapped), inside)
    elif place.catalogues and is_catalogue(tapped.head, place.name, place.is_named):
        yield place.saved(read_at_most(stream, limits.CATALOGUE_BYTES, "the catalogue"), is_catalogue=True)
    elif kind == "zip":
        if place.depth or not (original and original.seekable()):
            original = io.BytesIO(read_at_most(stream, WHOLE_FILE, "the zip file"))
        yield from _read_members(zip_members(original), inside)
    elif kind == "tar":
        yield from _read_members(tar_members(stream), inside)
    elif kind == "warc":
        yield from read_warc(stream, place.name, place.at)
    elif kind == "har":
        yield from read_har(read_at_most(stream, WHOLE_FILE), place.name, place.at)
    elif kind == "mhtml":
        yield from read_mhtml(read_at_most(stream, WHOLE_FILE), place.name, place.at, place.is_dated)
    elif kind == "page" or place.is_named or _PAGE_NAME.search(place.name):
        claimed = re.search(r"\.(warc|har|zip|tar|mhtml|mht)(?:\.gz)?$", place.name, re.I)
        if claimed and kind != "page":
            raise WebominerError(f"it is empty, truncated, or not a {claimed[1].upper()} file")
        if kind in ("feed", "table"):
            raise WebominerError("it is a catalogue and not a web page; read it with `webominer load`")
        if kind == "binary":
            raise WebominerError("it is not a web page, a catalogue, or a WARC, MHTML, HAR, zip or tar file")
        yield place.saved(read_at_most(stream, limits.PAGE_BYTES, "the page"))


def _read_members(members: Iterable[Member], archive: _Place) -> Found:
    for member in members:
        *folders, base = PurePosixPath("/", member.name).parts
        if base.startswith(".") or _is_other(base, archive.catalogues) or any(_is_assets(one, ()) for one in folders):
            continue
        if any(map(_ASSETS.search, folders[1:])) and re.match(r"saved_resource|.*frame", base):
            continue
        at = archive.at if archive.is_dated else member.at or archive.at
        place = archive._replace(name=f"{archive.name}: {member.name}", at=at, is_named=False)
        try:
            with member.open() as stream:
                yield from _read_place(stream, place)
        except FAULTS as error:
            yield unreadable(place.name, error)
