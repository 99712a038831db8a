"""The files in a zip or tar archive."""

import re
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from datetime import UTC, datetime
from functools import partial
from typing import IO, NamedTuple

from webominer.errors import WebominerError
from webominer.sources.snapshot import file_time
from webominer.sources.streams import check_inflation, check_members

_LARGE_COUNT = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", re.S)
_UNIX_TIME = re.compile(rb"UT[\x05\x09\x0d]\x00[\x01\x03\x07](.{4})", re.S)


class Member(NamedTuple):
    name: str
    at: datetime | None
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def zip_members(file: IO[bytes]) -> Iterator[Member]:
    # `zipfile` lists every member before it can be asked how many there are.
    file.seek(max(0, file.seek(0, 2) - 70_000))
    if counted := _LARGE_COUNT.search(file.read()):
        check_members(int.from_bytes(counted[1], "little"))
    try:
        archive = zipfile.ZipFile(file)
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile(error) from None
    with archive:
        members = archive.infolist()
        check_members(len(members))
        check_inflation(file.seek(0, 2), sum(member.file_size for member in members))
        for member in sorted(members, key=lambda member: member.filename):
            if not member.filename.endswith("/"):
                yield Member(member.filename, _zip_time(member), partial(_open_zipped, archive, member))


def _open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise WebominerError("it is encrypted; unpack the archive first")
    # Python unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise WebominerError("it is packed by a method other than Deflate; unpack the archive first")
    try:
        return archive.open(member)
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile(error) from None


def _zip_time(member: zipfile.ZipInfo) -> datetime | None:
    if exact := _UNIX_TIME.search(member.extra):
        return file_time(struct.unpack("<I", exact[1])[0])
    try:
        return datetime(*member.date_time, tzinfo=UTC) if member.date_time[0] > 1980 else None
    except ValueError:
        return None


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
        for count, member in enumerate(iter(archive.next, None), 1):
            check_members(count)
            archive.members.clear()  # type: ignore[attr-defined]
            if member.isfile() and not member.issparse() and (file := archive.extractfile(member)):
                at = file_time(member.mtime) if member.mtime > 0 else None
                yield Member(member.name, at, partial(closing, file))


class _StrictHeader(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "_StrictHeader":
        """`tarfile` takes a cut or damaged header for the end of the archive."""
        if len(buf) < tarfile.BLOCKSIZE:
            raise EOFError
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if any(buf):
                raise tarfile.ReadError(error) from None
            raise
