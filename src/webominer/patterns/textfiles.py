"""A data file as text, whatever its compression, encoding and line ends."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import warnings
import zlib
from typing import IO

from webominer import limits
from webominer.errors import LimitError, UsageError, WebominerError

FilePath = str | os.PathLike[str]

_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


class ReadingWarning(UserWarning):
    """Says how an ambiguous file was read."""


def warn(message: str) -> None:
    warnings.warn(message, ReadingWarning, stacklevel=3)


def read_text(path: FilePath, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def read_bytes(path: FilePath) -> bytes:
    """The file, unpacked. `-` is standard input."""
    try:
        if path == "-":
            return read_unpacked(sys.stdin.buffer, "standard input")
        with open(path, "rb") as file:
            return read_unpacked(file, str(path))
    except OSError as error:
        raise WebominerError(f"cannot read {path}: {error.strerror}") from error


def read_unpacked(file: IO[bytes], name: str) -> bytes:
    data = _read_within_limit(file, name)
    try:
        if data.startswith(b"\x1f\x8b"):
            return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
        if data.startswith(b"BZh") and data[4:10] == b"1AY&SY":
            return _read_within_limit(bz2.BZ2File(io.BytesIO(data)), name)
        if data.startswith(b"\xfd7zXZ\0"):
            return _read_within_limit(lzma.LZMAFile(io.BytesIO(data)), name)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise WebominerError(f"{name} is damaged or cut short: {error}") from error
    return data


def _read_within_limit(file: IO[bytes] | io.BufferedIOBase, name: str) -> bytes:
    whole = io.BytesIO()
    while chunk := file.read(limits.MB):
        whole.write(chunk)
        check_size(whole.tell(), name)
    return whole.getvalue()


def check_size(size: int, name: str) -> None:
    if size > limits.DATA_FILE_BYTES:
        raise LimitError(f"{name} is larger, unpacked, than the limit of {limits.DATA_FILE_BYTES // limits.MB} MB")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with `\\n` line ends. A byte-order mark wins, then `encoding` or XML's, then UTF-8 or Windows-1252."""
    if not encoding and (declared := _XML_ENCODING.match(data)):
        encoding = declared[1].decode()
    encoding = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), encoding or _wide(data))
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError as error:
        raise UsageError(f"unknown encoding {encoding!r}") from error
    except UnicodeError as error:
        if encoding:
            raise WebominerError(f"{name} is not in {encoding}: {error}") from error
        text = data.decode("cp1252", "replace")
        if "\0" not in text:
            warn(f"{name} is not UTF-8 and was read as Windows-1252; if its letters look wrong, give --encoding.")
    if "\0" in text:
        raise WebominerError(f"{name} is not a text file")
    return text.removeprefix("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _wide(data: bytes) -> str | None:
    """UTF-16 with no mark shows itself by a zero in every other byte."""
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) * 4 <= min(len(data), 400) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"
