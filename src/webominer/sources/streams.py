"""Reading untrusted archives within the limits."""

import io
from typing import Any

from webominer import limits
from webominer.errors import LimitError
from webominer.formats.compression import DAMAGE

INFLATION = 200
"""How many times its own size an archive may unpack to, once it is past `FREE_INFLATION`."""

FREE_INFLATION = 256 * limits.MB

WHOLE_FILE = 200 * limits.MB
"""A HAR or MHTML file, or a zip file that comes through a pipe. These are read whole."""

HEAD = 4096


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
        except DAMAGE as error:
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
