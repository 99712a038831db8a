"""A file to mine, and the bounds on how much of it is kept in memory."""

import io
import os
import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterator
from pathlib import PurePath
from typing import TypeVar

from webominer import limits
from webominer.errors import WebominerError
from webominer.formats.compression import read_file, too_large
from webominer.formats.text import decode
from webominer.patterns.documents import Room

FilePath = str | os.PathLike[str]
Item = TypeVar("Item", bound=Hashable)


class ReadingWarning(UserWarning):
    """Says how an ambiguous file was read."""


def warn(message: str) -> None:
    warnings.warn(message, ReadingWarning, stacklevel=3)


class DataFile:
    """Text with `\\n` line ends. It is kept as UTF-8, since a large string can take four times the memory."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self.name, self.size = name, len(data)
        self.suffixes = {suffix.lower() for suffix in PurePath(name).suffixes[-2:]}
        if self.size <= limits.WHOLE_FILE_BYTES:
            data = decode(data, encoding).removesuffix("\x1a").encode(errors="replace")
        if b"\0" in data:
            raise WebominerError(f"{name} is not a text file")
        if not re.search(rb"\S", data):
            raise WebominerError(f"{name} is empty")
        self._data = data
        self.start = next(self.pieces(100_000))

    @classmethod
    def read(cls, path: FilePath, encoding: str | None = None) -> "DataFile":
        return cls(read_file(path, limits.DATA_FILE_BYTES), str(path), encoding)

    def pieces(self, size: int) -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(self._data), "utf-8-sig")
        try:
            while piece := stream.read(size):
                yield piece
        except UnicodeError:
            raise too_large(f"{self.name} is not in UTF-8, and", limits.WHOLE_FILE_BYTES) from None

    def text(self) -> str:
        """The whole text, for the formats that cannot be read in pieces."""
        if self.size > limits.WHOLE_FILE_BYTES:
            raise too_large(f"{self.name} is neither JSON nor XML, and", limits.WHOLE_FILE_BYTES)
        return composed(next(self.pieces(-1)))


def composed(text: str) -> str:
    """One spelling for each accented letter."""
    return unicodedata.normalize("NFC", text)


class Items(Room):
    """Room for a file's items. Equal items share one object."""

    def __init__(self, name: str) -> None:
        super().__init__(limits.FILE_ITEMS, f"{name} holds more than the limit of {{limit}} items; mine a part of it")
        self.known: dict[Hashable, Hashable] = {}

    def keep(self, items: list[Item]) -> list[Item]:
        before = len(self.known)
        kept: list[Item] = list(map(self.known.setdefault, items, items))  # type: ignore[arg-type]
        # A list takes the memory of three items, and so does an item that is new.
        self.take(3 + len(kept) + 3 * (len(self.known) - before))
        return kept
