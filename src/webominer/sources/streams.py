"""Reading untrusted streams within the limits."""

import gzip
import io
import zlib
from typing import IO, Any

from webominer import limits
from webominer.errors import LimitError, WebominerError

INFLATION = 200
"""How many times its own size an archive may unpack to, once it is past `FREE_INFLATION`."""

FREE_INFLATION = 256 * limits.MB

WHOLE_FILE = 512 * limits.MB
"""A HAR or MHTML file, or a zip file that comes through a pipe. These are read whole."""

HEAD = 4096


def read_at_most(stream: IO[bytes], limit: int = limits.PAGE_BYTES, what: str = "the page") -> bytes:
    # In pieces, since one large read would reserve the whole limit for every small page.
    pieces, size = [], 0
    while piece := stream.read(limits.MB):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise too_large(what, limit)
    return b"".join(pieces)


def too_large(what: str = "the page", limit: int = limits.PAGE_BYTES) -> LimitError:
    return LimitError(f"{what} is larger than the limit of {limit // limits.MB} MB")


def check_inflation(packed: int, unpacked: int) -> None:
    if unpacked > FREE_INFLATION and unpacked > INFLATION * packed:
        raise LimitError(f"it unpacks to more than the limit of {INFLATION} times its size")


def check_members(count: int) -> None:
    if count > limits.ARCHIVE_MEMBERS:
        raise LimitError(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} members")


class Tapped(io.RawIOBase):
    """A stream whose first bytes can be looked at, and which counts what has been read."""

    def __init__(self, stream: Any, packed: "Tapped | None" = None) -> None:
        self._read = getattr(stream, "read1", stream.read)  # which hands over all that precedes a damaged part
        self._packed = packed
        self.count = 0
        self.head = b""
        self._error: Exception | None = None
        try:
            while len(self.head) < HEAD and (piece := self._read(HEAD)):
                self.head += piece
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            if not self.head:
                raise
            self._error = error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self.head[self.count : self.count + len(buffer)]
        if not piece and self._error:
            raise self._error
        piece = piece or self._read(len(buffer))
        buffer[: len(piece)] = piece
        self.count += len(piece)
        if self._packed:
            check_inflation(self._packed.count, self.count)
        return len(piece)


def decode_content(body: bytes, encodings: str) -> bytes:
    """Undo HTTP's Content-Encoding."""
    for encoding in reversed(encodings.lower().replace(",", " ").split()):
        if encoding == "identity" or body[:64].lstrip().startswith((b"<", b'{"', b"\xef\xbb\xbf")):
            continue  # some archivers unpack the body and leave the header
        if encoding in ("gzip", "x-gzip"):
            body = read_at_most(Tapped(gzip.GzipFile(fileobj=io.BytesIO(body))))  # type: ignore[arg-type]
        elif encoding == "deflate":
            inflater = zlib.decompressobj(zlib.MAX_WBITS if body[:1] == b"x" else -zlib.MAX_WBITS)
            body = inflater.decompress(body, limits.PAGE_BYTES + 1)
            if len(body) > limits.PAGE_BYTES:
                raise too_large()
            if not inflater.eof:
                raise EOFError
        elif encoding == "br":
            body = _brotli(body)
        else:
            raise WebominerError(f"its content encoding, {encoding[:20]}, is not supported")
    return body


def _brotli(body: bytes) -> bytes:
    import brotli

    inflater = brotli.Decompressor()
    try:
        unpacked: bytes = inflater.process(body, output_buffer_limit=limits.PAGE_BYTES + 1)
    except brotli.error as error:
        raise WebominerError("its Brotli data is damaged") from error
    if len(unpacked) > limits.PAGE_BYTES:
        raise too_large()
    if not inflater.is_finished():
        raise EOFError
    return unpacked
