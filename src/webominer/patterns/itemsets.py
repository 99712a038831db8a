"""Frequent itemsets: Eclat on bitsets, each item in a database of its own transactions alone."""

import sys
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from webominer.patterns.arrays import Array, encode, ranges, run_starts
from webominer.patterns.closure import closed_sets
from webominer.patterns.results import DEFAULT_BUDGET, Budget, MinSupport, Patterns, collect, in_order, require_positive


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
    database = _Database(list(transactions))
    largest = max_k or sys.maxsize

    def search(threshold: int, budget: Budget, found: list[Itemset]) -> None:
        if closed or maximal:
            found.extend(s for s in _closed(database, threshold, maximal, budget) if len(s.items) <= largest)
        else:
            eclat = _Eclat(threshold, largest, budget, found)
            for (item, _, support), columns, _ in database.projections(threshold, with_rarer=False):
                eclat.grow([item], support, columns)

    return collect(search, ("k", "items"), database.size, min_support, budget=budget, top=top, descend=not maximal)


class _Database:
    """Transactions as runs of item numbers. The most frequent item is 0."""

    def __init__(self, transactions: list[Collection[Hashable]]) -> None:
        self.size = len(transactions)
        codes, names = encode(chain.from_iterable(transactions))
        rows = np.repeat(np.arange(self.size), np.fromiter(map(len, transactions), np.intp))
        width = max(1, len(names))
        cells = np.sort(rows * width + codes)
        is_first = run_starts(cells)
        self.rows = rows[is_first]
        codes = cells[is_first] - self.rows * width
        supports = np.bincount(codes)
        order = np.argsort(-supports, kind="stable")
        self.names: list[_Items] = [(names[code],) for code in order.tolist()]
        self.supports = supports[order]
        self.items = np.argsort(order)[codes]

    def projections(self, threshold: int, with_rarer: bool) -> Iterator[_Projection]:
        frequent = int((self.supports >= threshold).sum())
        kept = self.items < frequent
        is_small_and_dense = self.size <= 16_384 and frequent * self.size <= 8 * kept.sum()
        project = self._whole if is_small_and_dense else self._narrowed
        return project(self.rows[kept], self.items[kept], frequent, threshold, with_rarer)

    def _whole(
        self, rows: Array, items: Array, frequent: int, threshold: int, with_rarer: bool
    ) -> Iterator[_Projection]:
        flags = np.zeros((frequent, self.size), bool)
        flags[items, rows] = True
        columns = [int.from_bytes(line.tobytes(), "little") for line in np.packbits(flags, 1, "little")]
        for item, own in enumerate(columns):
            commoner = [
                (name, both, count)
                for name, bits in zip(self.names, columns[:item], strict=False)
                if (count := (both := own & bits).bit_count()) >= threshold
            ]
            yield (self.names[item], own, own.bit_count()), commoner, columns[item + 1 :] if with_rarer else []

    def _narrowed(
        self, rows: Array, items: Array, frequent: int, threshold: int, with_rarer: bool
    ) -> Iterator[_Projection]:
        """Bitsets that span one item's transactions only, which keeps them short."""
        items = np.sort(rows * frequent + items) - rows * frequent
        bounds = np.searchsorted(rows, np.arange(self.size + 1))
        by_item = np.argsort(items.astype(np.min_scalar_type(frequent)), kind="stable")
        for item, cells in zip(range(frequent), np.split(by_item, np.cumsum(self.supports[:frequent])), strict=False):
            starts = bounds[rows[cells]]
            lengths = (bounds[rows[cells] + 1] if with_rarer else cells) - starts
            beside = items[ranges(starts, lengths)]
            counts = np.bincount(beside, minlength=item + 1)
            counts[item] = 0
            partners = np.flatnonzero(counts >= threshold)
            commoner, rarer = [], []
            if len(partners):
                # The infrequent items all land in one spare line.
                lines = np.full(len(counts), len(partners))
                lines[partners] = np.arange(len(partners))
                flags = np.zeros((len(partners) + 1, len(cells)), bool)
                flags[lines[beside], np.repeat(np.arange(len(cells)), lengths)] = True
                for partner, line in zip(partners.tolist(), np.packbits(flags, 1, "little"), strict=False):
                    bits = int.from_bytes(line.tobytes(), "little")
                    if partner < item:
                        commoner.append((self.names[partner], bits, int(counts[partner])))
                    else:
                        rarer.append(bits)
            yield (self.names[item], (1 << len(cells)) - 1, len(cells)), commoner, rarer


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
                sets += [items + item for items in self._with_room(sets)]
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


def _closed(database: _Database, threshold: int, maximal: bool, budget: Budget) -> Iterator[Itemset]:
    def is_frequent(rows: int) -> bool:
        return rows.bit_count() >= threshold

    for (item, rows, _), commoner, rarer in database.projections(threshold, with_rarer=True):
        columns = [(other[0], bits) for other, bits, _ in commoner]
        for items, bits in closed_sets(rows, columns, is_frequent, budget, barred=rarer, maximal=maximal):
            yield Itemset(item + items, bits.bit_count())
