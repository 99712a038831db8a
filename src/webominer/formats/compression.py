"""Reading and decompressing untrusted bytes, in no more memory than a limit."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable
from typing import Any

from webominer import limits
from webominer.errors import LimitError, WebominerError

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

CONTENT_ENCODINGS = "gzip, deflate, br, zstd"
"""What `decode_content` can undo, in the form of an Accept-Encoding header."""

DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError, zstd.ZstdError)
"""What a stream from `open_compressed` raises on bad data. bzip2 raises a plain OSError."""

_OPENERS: dict[re.Pattern[bytes], Callable[[Any], io.BufferedIOBase]] = {
    re.compile(rb"\x1f\x8b"): lambda stream: gzip.GzipFile(fileobj=stream),
    re.compile(rb"BZh[1-9]1AY&SY"): bz2.BZ2File,
    re.compile(rb"\xfd7zXZ\0"): lzma.LZMAFile,
    re.compile(rb"\x28\xb5\x2f\xfd"): zstd.ZstdFile,
}


class DamagedError(WebominerError):
    """Compressed data that is cut short or corrupt."""


def too_large(what: str, limit: int) -> LimitError:
    return LimitError(f"{what} is larger than the limit of {limit / limits.MB:g} MB")


def read_at_most(stream: Any, limit: int, what: str = "it") -> bytes:
    # In pieces, since one large read would reserve the whole limit for every small file.
    whole = io.BytesIO()
    while piece := stream.read(limits.MB):
        if whole.tell() + len(piece) > limit:
            raise too_large(what, limit)
        whole.write(piece)
    return whole.getvalue()


def read_file(path: str | os.PathLike[str], limit: int) -> bytes:
    """A file's bytes, decompressed if need be. "-" is standard input. Errors name the file."""
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        if path == "-":
            return decompress(read_at_most(sys.stdin.buffer, limit, name), limit, name)
        with open(path, "rb") as file:
            return decompress(read_at_most(file, limit, name), limit, name)
    except OSError as error:
        raise WebominerError(f"cannot read {name}: {error.strerror}") from error


def is_compressed(head: bytes) -> bool:
    """Whether these first bytes are those of gzip, bzip2, xz or Zstandard."""
    return any(magic.match(head) for magic in _OPENERS)


def open_compressed(stream: Any, head: bytes) -> io.BufferedIOBase:
    """The decompressed content of a stream that starts with `head`. The caller limits how much it reads."""
    return next(opener for magic, opener in _OPENERS.items() if magic.match(head))(stream)


def decompress(data: bytes, limit: int, what: str = "it") -> bytes:
    """Undo gzip, bzip2, xz or Zstandard. Other bytes come back as they are."""
    if not is_compressed(data):
        return data
    try:
        return read_at_most(open_compressed(io.BytesIO(data), data), limit, what)
    except (*DAMAGE, OSError) as error:
        raise DamagedError(f"{what} is damaged or cut short ({error})") from error


def decode_content(body: bytes, content_encoding: str, limit: int, what: str = "it") -> bytes:
    """Undo HTTP's Content-Encoding."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if coding == "identity" or not body or body[:64].lstrip().startswith((b"<", b'{"', b"\xef\xbb\xbf")):
            continue  # some archivers and proxies decompress the body and leave the header
        if coding in ("gzip", "x-gzip", "zstd", "deflate") and is_compressed(body):
            body = decompress(body, limit, what)
        elif coding in ("gzip", "x-gzip", "zstd", "deflate", "br"):
            try:
                body, is_whole = (_brotli if coding == "br" else _deflate)(body, limit + 1)
            except zlib.error:
                body, is_whole = b"", False
            if len(body) > limit:
                raise too_large(what, limit)
            if not is_whole:
                raise DamagedError(f"{what} is damaged or cut short: its {coding} data does not end")
        else:
            raise WebominerError(f"{what} has a content encoding that is not supported, {coding[:20]}")
    return body


def _deflate(body: bytes, most: int) -> tuple[bytes, bool]:
    # Servers send "deflate" both with zlib's header and without.
    has_header = body[0] & 15 == 8 and int.from_bytes(body[:2]) % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return inflater.decompress(body, most), inflater.eof


def _brotli(body: bytes, most: int) -> tuple[bytes, bool]:
    import brotli

    inflater = brotli.Decompressor()
    try:
        return inflater.process(body, output_buffer_limit=most), inflater.is_finished()
    except brotli.error:
        return b"", False
