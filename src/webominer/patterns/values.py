"""The values of each label path, counted exactly in little memory. They wait in a temporary file."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain

_MEMORY = 200_000_000
"""Bytes that the values of one round of counting may take."""

_VALUE_BYTES = 130
_TRUTHS = {True: (True,), False: (False,)}  # as keys, True and 1 would be one value


class ValueStore:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 24)  # noqa: SIM115
        self._waiting: dict[Hashable, list[Hashable]] = {}
        self._waiting_bytes = 0
        self._batches: dict[Hashable, list[int]] = {}
        self._bytes: Counter[Hashable] = Counter()

    def close(self) -> None:
        self._file.close()

    def add(self, path: Hashable, value: Hashable) -> None:
        """A truth value comes back inside a tuple."""
        self._waiting.setdefault(path, []).append(_TRUTHS[value] if type(value) is bool else value)
        self._waiting_bytes += _VALUE_BYTES + 4 * len(value) if type(value) is str else _VALUE_BYTES
        if self._waiting_bytes > _MEMORY // 4:
            self._write()

    def values(self, path: Hashable) -> Iterator[Hashable]:
        """In the order in which they were added."""
        return chain(chain.from_iterable(map(self._batch, self._batches.get(path, ()))), self._waiting.get(path, ()))

    def counts(self, path: Hashable) -> Iterator[Counter[Hashable]]:
        """Counts of the path's values. Each value is in exactly one of them."""
        if (rounds := self._bytes[path] // _MEMORY + 1) == 1:
            yield Counter(self.values(path))
            return
        shares = ValueStore()
        for value in self.values(path):
            shares.add(hash((value,)) % rounds, value)
        for share in range(rounds):
            yield Counter(shares.values(share))
        shares.close()

    def _batch(self, place: int) -> list[Hashable]:
        self._file.seek(place)
        batch: list[Hashable] = pickle.load(self._file)
        return batch

    def _write(self) -> None:
        for path, values in self._waiting.items():
            place = self._file.seek(0, 2)
            self._batches.setdefault(path, []).append(place)
            pickle.dump(values, self._file)
            self._bytes[path] += _VALUE_BYTES * len(values) + 4 * (self._file.tell() - place)
        self._waiting, self._waiting_bytes = {}, 0
