"""Frequent itemsets: Eclat on bitsets, each item in a database of its own transactions alone."""

import sys
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from webominer.errors import LimitError
from webominer.patterns.arrays import Array, encode, ranges, run_starts
from webominer.patterns.closure import closed_sets
from webominer.patterns.results import DEFAULT_BUDGET, Budget, MinSupport, Patterns, collect, in_order, require_positive

_MOST_BITS = 2_500_000_000
"""In the bitsets of one item's partners, which then fit in memory three times."""


class Itemset(NamedTuple):
    items: tuple[Any, ...]
    """In no particular order."""
    support: int

    def _cells(self) -> tuple[Any, ...]:
        return len(self.items), in_order(self.items)


_Items = tuple[Hashable, ...]
_Column = tuple[_Items, int, int]
"""One item, the bitset of its transactions, and their number."""

_Projection = tuple[_Column, list[_Column], list[int]]
"""A frequent item, with the commoner and the rarer items that may be frequent beside it."""


def frequent_itemsets(
    transactions: Iterable[Collection[Hashable]],
    min_support: MinSupport,
    *,
    max_k: int | None = None,
    closed: bool = False,
    maximal: bool = False,
    top: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Patterns[Itemset]:
    """The sets of up to `max_k` items that at least `min_support` transactions hold."""
    require_positive(max_k=max_k)
    transactions = list(transactions)
    codes, names = encode(chain.from_iterable(transactions))
    lengths, largest = np.fromiter(map(len, transactions), np.intp), max_k or sys.maxsize

    def search(threshold: int, budget: Budget, found: list[Itemset]) -> None:
        projections = _Database(codes, names, lengths, threshold).projections(with_rarer=closed or maximal)
        if closed or maximal:
            found.extend(s for s in _closed(projections, threshold, maximal, budget) if len(s.items) <= largest)
        else:
            eclat = _Eclat(threshold, largest, budget, found)
            for (item, _, support), columns, _ in projections:
                eclat.grow([item], support, columns)

    return collect(search, ("k", "items"), len(lengths), min_support, budget=budget, top=top, descend=not maximal)


class _Database:
    """One cell for each item of each transaction, in order, without the rare items. The commonest item is 0."""

    def __init__(self, codes: Array, names: Sequence[Hashable], lengths: Array, threshold: int) -> None:
        self.size, self.threshold = len(lengths), threshold
        counts = np.bincount(codes)  # an item that a transaction repeats still counts twice here
        common = np.argsort(-counts, kind="stable")[: (counts >= threshold).sum()]
        self.names: list[_Items] = [(names[code],) for code in common.tolist()]
        numbers, shift = np.full(len(counts), -1), len(common).bit_length()
        numbers[common] = np.arange(len(common))
        cells = np.repeat(np.arange(self.size) << shift, lengths) | numbers[codes]
        cells = np.sort(cells.compress(cells >= 0))
        cells = cells.compress(run_starts(cells))
        self.rows, self.items = cells >> shift, (cells & ((1 << shift) - 1)).astype(np.min_scalar_type(len(common)))

    def projections(self, with_rarer: bool) -> Iterator[_Projection]:
        is_small_and_dense = self.size <= 16_384 and len(self.names) * self.size <= 8 * len(self.items)
        found = self._whole(with_rarer) if is_small_and_dense else self._narrowed(with_rarer)
        return (projection for projection in found if projection[0][2] >= self.threshold)

    def _whole(self, with_rarer: bool) -> Iterator[_Projection]:
        columns = _bitsets(self.items.astype(np.intp), self.rows, len(self.names), self.size)
        for item, own in enumerate(columns):
            commoner = [
                (name, both, count)
                for name, bits in zip(self.names, columns[:item], strict=False)
                if (count := (both := own & bits).bit_count()) >= self.threshold
            ]
            yield (self.names[item], own, own.bit_count()), commoner, columns[item + 1 :] if with_rarer else []

    def _narrowed(self, with_rarer: bool) -> Iterator[_Projection]:
        """Bitsets that span one item's transactions only, which keeps them short."""
        bounds = np.searchsorted(self.rows, np.arange(self.size + 1))
        by_item = np.argsort(self.items, kind="stable")
        for item, cells in enumerate(np.split(by_item, np.cumsum(np.bincount(self.items)))[:-1]):
            starts = bounds[rows := self.rows[cells]]
            lengths = (bounds[rows + 1] if with_rarer else cells) - starts
            beside = self.items[ranges(starts, lengths)].astype(np.intp)
            counts = np.bincount(beside, minlength=item + 1)
            counts[item] = 0
            partners = np.flatnonzero(counts >= self.threshold)
            commoner, rarer = [], []
            if len(partners):
                # The infrequent items all land in one spare line.
                lines = np.full(len(counts), len(partners))
                lines[partners] = np.arange(len(partners))
                places = np.repeat(np.arange(len(cells)), lengths)
                bitsets = _bitsets(lines[beside], places, len(partners) + 1, len(cells))
                for partner, bits in zip(partners.tolist(), bitsets, strict=False):
                    if partner < item:
                        commoner.append((self.names[partner], bits, int(counts[partner])))
                    else:
                        rarer.append(bits)
            yield (self.names[item], (1 << len(cells)) - 1, len(cells)), commoner, rarer


def _bitsets(lines: Array, places: Array, count: int, length: int) -> list[int]:
    """`count` bitsets of `length` bits, with a bit set at each line and place."""
    if count * length > _MOST_BITS:
        raise LimitError("too many items are frequent beside one item to fit in memory; give a higher --min-support")
    words = length // 64 + 1
    bits = np.zeros(count * words, "<i8")
    np.add.at(bits, lines * words + (places >> 6), 1 << (places & 63))
    return [int.from_bytes(line.tobytes(), "little") for line in bits.reshape(count, words)]


class _Eclat:
    def __init__(self, threshold: int, largest: int, budget: Budget, found: list[Itemset]) -> None:
        self.threshold, self.largest, self.budget, self.found = threshold, largest, budget, found

    def grow(self, sets: list[_Items], support: int, columns: list[_Column]) -> None:
        """Report `sets`, which all have the same transactions, and extend them by each of `columns`."""
        threshold, largest, budget = self.threshold, self.largest, self.budget
        optional = []
        for column in columns:
            if column[2] != support:
                optional.append(column)
            elif len(sets) <= budget.left:
                # An item in every one of the transactions doubles the sets, with nothing to count.
                item = column[0]
                sets += [items + item for items in islice(self._with_room(sets), budget.left + 1 - len(sets))]
        self.found.extend(map(tuple.__new__, repeat(Itemset), zip(sets, repeat(support))))
        budget.spend(len(sets))
        if not optional or not (sets := self._with_room(sets)):
            return
        optional.sort(key=itemgetter(2), reverse=True)
        has_room = len(sets[0]) + 1 < largest
        earlier: list[_Column] = []
        for column in optional:
            item, rows, support = column
            partners = [
                (other, both, count)
                for other, bits, _ in earlier
                if (count := (both := rows & bits).bit_count()) >= threshold
            ]
            if partners or len(sets) > 1:
                self.grow([items + item for items in sets], support, partners)
            else:
                self.found.append(tuple.__new__(Itemset, (sets[0] + item, support)))
                budget.spend()
            if has_room:
                earlier.append(column)

    def _with_room(self, sets: list[_Items]) -> list[_Items]:
        return sets if self.largest == sys.maxsize else [items for items in sets if len(items) < self.largest]


def _closed(projections: Iterable[_Projection], threshold: int, maximal: bool, budget: Budget) -> Iterator[Itemset]:
    def is_frequent(rows: int) -> bool:
        return rows.bit_count() >= threshold

    for (item, rows, _), commoner, rarer in projections:
        columns = [(other[0], bits) for other, bits, _ in commoner]
        for items, bits in closed_sets(rows, columns, is_frequent, budget, barred=rarer, maximal=maximal):
            yield Itemset(item + items, bits.bit_count())
