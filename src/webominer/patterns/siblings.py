"""Objects as bits, laid out so that one big-integer operation answers a question for every parent at once.

The children of one parent are neighbouring bits, followed by a guard bit. Adding ones to every child
carries into the guard exactly where some child's bit is set. Each transaction ends in a second guard.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from webominer.patterns.arrays import Array, bitset, flags_of, run_starts
from webominer.patterns.results import Budget
from webominer.patterns.trees import Tree


class Match(NamedTuple):
    """A tree with `k` leaves, and the objects that contain it."""

    tree: Tree
    k: int
    bits: int


class Layout:
    """The transactions themselves: one bit each."""

    def __init__(self, size: int) -> None:
        self.positions = self.transactions = np.arange(size)
        self.everything = (1 << size) - 1

    support = staticmethod(int.bit_count)


class SiblingLayout(Layout):
    """The complex objects under a label that a parent may have more than once."""

    def __init__(self, parent_positions: Array, transactions: Array) -> None:
        self.transactions = transactions
        is_first, starts_transaction = run_starts(parent_positions), run_starts(transactions)
        self.positions = np.arange(len(transactions)) + np.cumsum(is_first) + np.cumsum(starts_transaction) - 2
        self.everything = bitset(self.positions)
        self._parent_positions = parent_positions[is_first]
        self._guard_positions = self.positions[np.roll(is_first, -1)] + 1
        self._firsts = bitset(self.positions[is_first])
        self._guards = bitset(self._guard_positions)
        self._transaction_guards = bitset(self.positions[np.roll(starts_transaction, -1)] + 2)
        self._within_transactions = self.everything | self._guards

    def support(self, bits: int) -> int:
        return ((bits + self._within_transactions) & self._transaction_guards).bit_count()

    def guards_with(self, children: int, at_least: int = 1) -> int:
        """The guards of the parents that have so many of these children."""
        for _ in range(at_least - 1):
            children &= (children | self._guards) - self._firsts  # clears each parent's lowest
        return (children + self.everything) & self._guards

    def parents(self, guards: int) -> int:
        """The same parents, as bits of the layout above."""
        flags = flags_of(guards, self._transaction_guards.bit_length())
        return bitset(self._parent_positions.compress(flags.take(self._guard_positions)))


class SiblingGroups:
    """The frequent multisets of trees that a parent holds in distinct children.

    That asks for a bipartite matching of trees to children. By Hall's theorem there is one exactly if
    every n of the trees fit n children between them, which bitsets test for all parents together.
    """

    def __init__(self, layout: SiblingLayout, threshold: int, max_k: int, max_repeat: int, budget: Budget) -> None:
        self.layout, self.threshold, self.budget = layout, threshold, budget
        self.max_k, self.max_repeat = max_k, max_repeat

    def of(self, members: Sequence[Match]) -> Iterator[tuple[tuple[Tree, ...], int, int]]:
        """Each group, with its number of leaves and its parents."""
        singles = [(member, self.layout.guards_with(member.bits)) for member in sorted(members, key=lambda m: m.k)]
        stack: list[tuple[tuple[Tree, ...], int, dict[int, int], list[tuple[Match, int]], int]]
        stack = [((), 0, {0: 0}, singles, position) for position in range(len(singles))]
        while stack:
            trees, k, demands, candidates, position = stack.pop()
            member, guards = candidates[position]
            trees, k = (*trees, member.tree), k + member.k
            yield trees, k, self.layout.parents(guards)
            if len(trees) < self.max_repeat and k + candidates[0][0].k <= self.max_k:
                demands = _with_member(demands, member.bits)
                partners = list(self._partners(k, guards, demands, candidates[: position + 1]))
                stack += [(trees, k, demands, partners, place) for place in range(len(partners))]

    def _partners(
        self, k: int, guards: int, demands: dict[int, int], candidates: list[tuple[Match, int]]
    ) -> Iterator[tuple[Match, int]]:
        layout = self.layout
        for member, own_guards in candidates:
            if k + member.k > self.max_k:
                return
            self.budget.spend()
            both = guards & own_guards
            if layout.support(both) < self.threshold:
                continue
            alone = both
            for children, needed in demands.items():
                if children & member.bits:
                    self.budget.spend(needed)
                    both &= layout.guards_with(children | member.bits, needed + 1)
            if both == alone or layout.support(both) >= self.threshold:
                yield member, both


def _with_member(demands: dict[int, int], bits: int) -> dict[int, int]:
    """For each subset of a group, the children that fit any of its trees, and how many of them it needs."""
    grown = dict(demands)
    for children, needed in demands.items():
        union = children | bits
        grown[union] = max(grown.get(union, 0), needed + 1)
    return grown
