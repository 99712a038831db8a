"""Every frequent way to fill a tree's slots: Eclat, with weights for k and one option a slot."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from webominer.patterns.arrays import Array
from webominer.patterns.results import Budget
from webominer.patterns.siblings import Layout, SiblingLayout
from webominer.patterns.trees import Graft

Found = tuple[tuple[Graft, ...], int, int, int]
"""A schema's parts, its k, the objects that contain it, and its support."""

_WORDS_A_STEP = 32_768  # small enough for the processor's cache


class Option(NamedTuple):
    """One way to fill a place in the tree, with the objects that have it."""

    graft: Graft
    k: int
    bits: int


class Combinations:
    """Bitsets are rows of an array here: counting their bits is several times faster than in a Python integer."""

    def __init__(self, slots: list[list[Option]], layout: Layout, threshold: int, max_k: int, budget: Budget) -> None:
        self.layout, self.threshold, self.max_k, self.budget = layout, threshold, max_k, budget
        entries = [
            (option, slot, layout.support(option.bits)) for slot, options in enumerate(slots) for option in options
        ]
        entries.sort(key=lambda entry: (entry[0].k, -entry[2]))
        self.options = [option for option, _, _ in entries]
        self.slots = np.array([slot for _, slot, _ in entries], np.intp)
        self.sizes = np.array([option.k for option in self.options], np.intp)
        self.supports = [support for _, _, support in entries]

    def __iter__(self) -> Iterator[Found]:
        words = self.layout.everything.bit_length() // 64 + 1
        rows = np.empty((len(self.options), words), np.uint64)
        for row, option in zip(rows, self.options, strict=True):
            row[:] = np.frombuffer(option.bits.to_bytes(8 * words, "little"), np.uint64)
        return self._grow((), 0, np.arange(len(rows)), rows, self.supports)

    def _grow(
        self, grafts: tuple[Graft, ...], k: int, numbers: Array, rows: Array, counts: list[int]
    ) -> Iterator[Found]:
        """`numbers` are the options that are frequent with `grafts`, fewest leaves first."""
        is_inner = isinstance(self.layout, SiblingLayout)
        slots, sizes = self.slots[numbers], self.sizes[numbers]
        for position, (number, support) in enumerate(zip(numbers.tolist(), counts, strict=True)):
            option, bits = self.options[number], 0
            if is_inner:
                # So far objects were counted. Several may lie in one transaction.
                bits = int.from_bytes(rows[position].tobytes(), "little")
                if (support := self.layout.support(bits)) < self.threshold:
                    continue
            grown, grown_k = (*grafts, option.graft), k + option.k
            self.budget.spend()
            yield grown, grown_k, bits, support
            if position and grown_k < self.max_k:
                small_enough = min(position, int(sizes.searchsorted(self.max_k - grown_k, "right")))
                shared = _shared_bits(rows[:small_enough], rows[position])
                partners = ((shared >= self.threshold) & (slots[:small_enough] != slots[position])).nonzero()[0]
                if len(partners):
                    both = rows[partners] & rows[position]
                    yield from self._grow(grown, grown_k, numbers[partners], both, shared[partners].tolist())


def _shared_bits(rows: Array, row: Array) -> Array:
    step = max(1, _WORDS_A_STEP // len(row))
    if len(rows) <= step:
        return np.asarray(np.add.reduce(np.bitwise_count(rows & row), 1, np.uint32))
    return np.concatenate([_shared_bits(rows[start : start + step], row) for start in range(0, len(rows), step)])
