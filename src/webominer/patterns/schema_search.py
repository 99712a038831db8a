"""Algorithm 2, from the leaves up.

Under labels that no parent repeats, a descending path names one place in a tree, so schemas are sets of
paths and are mined like itemsets. Under a repeated label the children are mined first, as if they were
transactions, and the frequent groups of their schemas then stand as items among their parent's paths.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from webominer.patterns.arrays import Array, bitset, run_starts
from webominer.patterns.closure import closed_sets
from webominer.patterns.combining import Combinations, Found, Option
from webominer.patterns.paths import PathIndex
from webominer.patterns.results import Budget
from webominer.patterns.siblings import Layout, Match, SiblingGroups, SiblingLayout
from webominer.patterns.trees import Edge, assemble, contains

_BITS_A_PATTERN = 3_000  # a stored bitset costs the budget as much as the patterns that would fill its memory


@dataclass
class _Slot:
    """A place in the tree, and the frequent ways to fill it. A schema takes at most one."""

    options: list[Option]
    is_atomic: bool
    """Then the options are one, two, three... copies of a leaf."""
    _larger: dict[int, list[int]] = field(default_factory=dict)

    def larger_than(self, option: Option | None, budget: Budget) -> list[int]:
        """The objects of each option that contains this one, less those that another's objects cover."""
        if id(option) not in self._larger:
            budget.spend(len(self.options) // 8)
            kept: list[int] = []
            for other in sorted(self.options, key=lambda other: other.k):
                if option is not None and (other.k <= option.k or other.bits & option.bits != other.bits):
                    continue
                if not any(other.bits & bits == other.bits for bits in kept):
                    budget.spend()
                    if option is None or contains(other.graft[1], option.graft[1]):
                        kept.append(other.bits)
            self._larger[id(option)] = kept
        return self._larger[id(option)]


@dataclass
class SchemaSearch:
    threshold: int
    max_k: int
    max_repeat: int
    closed: bool
    budget: Budget

    def schemas(self, index: PathIndex, layout: Layout, maximal: bool = False) -> Iterator[Found]:
        slots = [slot for slot in self._slots(index, (), np.arange(len(layout.positions)), layout) if slot.options]
        if self.closed:
            return self._closed(slots, layout, maximal)
        return iter(Combinations([slot.options for slot in slots], layout, self.threshold, self.max_k, self.budget))

    def _slots(self, index: PathIndex, path: tuple[str, ...], owners: Array, layout: Layout) -> Iterator[_Slot]:
        """`owners` gives, for each object of `index`, the object of `layout` that it lies in."""
        for label, below in sorted(index.below.items()):
            for literal, parents in below.atoms(self.threshold):
                yield _Slot(list(self._copies(path, Edge(label, literal), owners[parents], layout)), is_atomic=True)
            if len(below.parents) >= self.threshold:
                holders = owners[np.asarray(below.parents)]
                if run_starts(holders).all():
                    yield from self._slots(below, (*path, label), holders, layout)
                else:
                    siblings = SiblingLayout(layout.positions[holders], layout.transactions[holders])
                    yield _Slot(list(self._groups(path, label, below, siblings)), is_atomic=False)

    def _copies(self, path: tuple[str, ...], leaf: Edge, holders: Array, layout: Layout) -> Iterator[Option]:
        firsts = np.flatnonzero(run_starts(holders))
        positions, counts = layout.positions[holders[firsts]], np.diff(firsts, append=len(holders))
        # A closed schema has as many copies as one of its objects, never a number in between.
        for copies in sorted(set(counts.tolist())) if self.closed else range(1, min(self.max_k, len(holders)) + 1):
            bits = bitset(positions[counts >= copies])
            if layout.support(bits) < self.threshold:
                return
            self.budget.spend(copies // 16 + bits.bit_length() // _BITS_A_PATTERN)
            yield Option((path, (leaf,) * copies), copies, bits)

    def _groups(self, path: tuple[str, ...], label: str, index: PathIndex, layout: SiblingLayout) -> Iterator[Option]:
        members = []
        for grafts, k, bits, _ in self.schemas(index, layout):
            self.budget.spend(4 + bits.bit_length() // _BITS_A_PATTERN)
            members.append(Match(assemble(grafts), k, bits))
        groups = SiblingGroups(layout, self.threshold, self.max_k, self.max_repeat, self.budget)
        for trees, k, bits in groups.of(members):
            self.budget.spend(4 + bits.bit_length() // _BITS_A_PATTERN)
            yield Option((path, tuple(Edge(label, "", tree) for tree in sorted(trees))), k, bits)

    def _closed(self, slots: list[_Slot], layout: Layout, maximal: bool) -> Iterator[Found]:
        """Branch on each slot of groups, then close over the leaves.

        A branch ends as soon as a larger option would fit all of its objects, since that stays true below.
        """

        def is_frequent(bits: int) -> bool:
            return layout.support(bits) >= self.threshold

        branching = [slot for slot in slots if not slot.is_atomic]
        leaves = [((n, o), o.bits) for n, slot in enumerate(slots) if slot.is_atomic for o in slot.options]
        stack: list[tuple[int, list[Option], int, list[int]]] = [(0, [], layout.everything, [])]
        while stack:
            decided, groups, objects, barred = stack.pop()
            if decided < len(branching):
                slot = branching[decided]
                for option in (*slot.options, None):
                    self.budget.spend()
                    if is_frequent(both := objects & option.bits if option else objects):
                        larger = barred + slot.larger_than(option, self.budget)
                        if not any(both & bits == both for bits in larger):
                            stack.append((decided + 1, [*groups, option] if option else groups, both, larger))
                continue
            for chosen, bits in closed_sets(objects, leaves, is_frequent, self.budget, barred=barred, maximal=maximal):
                most_copies = dict(sorted(chosen, key=lambda entry: entry[1].k))
                if options := [*groups, *most_copies.values()]:
                    yield tuple(o.graft for o in options), sum(o.k for o in options), bits, layout.support(bits)
