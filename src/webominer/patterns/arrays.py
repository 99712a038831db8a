"""The few array operations that the miners are built on."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def encode(items: Iterable[Hashable]) -> tuple[Array, Sequence[Hashable]]:
    """A number for each item, and the item of each number. Small integers are their own numbers, which is faster."""
    listed: list[Any] = list(items)
    if listed and type(listed[0]) is int:
        with suppress(TypeError, OverflowError):
            numbers = np.frombuffer(array("q", listed), np.int64)
            if numbers.min() >= 0 and numbers.max() < min(len(listed), 1 << 20):
                return numbers, range(numbers.max() + 1)
    codes: defaultdict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(codes.__getitem__, listed), np.intp), list(codes)


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges from each start, of each length, end to end."""
    offsets = np.cumsum(lengths) - lengths
    indexes = np.repeat(starts - offsets, lengths)
    indexes += np.arange(len(indexes))
    return indexes


def run_starts(values: Array) -> Array:
    """True where a value differs from the one before."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def bitset(positions: Array) -> int:
    flags = np.zeros(int(positions.max(initial=0)) + 1, bool)
    flags[positions] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(bits: int, width: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(width // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool)
