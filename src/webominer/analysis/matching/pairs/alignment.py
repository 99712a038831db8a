"""For each term of one title, whether another title has it in some spelling."""

from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.process import cpdist

from webominer.analysis.matching.pairs.arrays import Flags, Indices, Numbers, contains, greatest, spans
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.titles import Part
from webominer.analysis.matching.pairs.word_lists import MARKERS, PLAIN

_COMPOUND = 10


class Alignment:
    """One row for each term of each record's title, set against that record's partner."""

    def __init__(self, collection: Collection, records: Indices, partners: Indices) -> None:
        self.collection, self.size = collection, len(records)
        self.uses, self.pairs = spans(collection.starts, records)
        self.records, self.partners = records[self.pairs], partners[self.pairs]
        self.terms, self.parts = collection.used[self.uses], collection.parts[self.uses]
        self._places, self.is_exact = collection.look_up(self.partners, self.terms)

    def total(self, values: Numbers | Flags | Indices) -> Numbers:
        return np.bincount(self.pairs, values, self.size).astype(np.float64)

    def most(self, values: Numbers | Flags | Indices) -> Numbers:
        return greatest(self.pairs, values, self.size)

    @cached_property
    def missing(self) -> Numbers:
        """0 where the partner has the term, 1 where it has nothing like it, and between for a like spelling."""
        it, missing = self.collection, np.where(self.is_exact, 0.0, 1.0)
        rows = np.flatnonzero(~self.is_exact & (it.lengths[self.terms] >= 4 + it.is_number[self.terms]))
        missing[rows[contains(it.letters[self.partners[rows]], it.terms[self.terms[rows]])]] = 0.1
        for joined in it.joined:
            rows = np.flatnonzero(~self.is_exact & (joined[self.uses] > 0))
            missing[rows[it.look_up(self.partners[rows], joined[self.uses[rows]])[1]]] = 0
        rows = np.flatnonzero((missing == 1) & (self.parts == Part.WORD) & (it.lengths[self.terms] >= 3))
        # Terms are in alphabetical order, so a shortened or inflected spelling stands next to the missing one.
        missing[rows] = np.minimum(self._unlikeness(rows, -1), self._unlikeness(rows, 0))
        rows = np.flatnonzero((missing == 1) & (self.parts == Part.WORD) & (it.lengths[self.terms] >= 7))
        missing[rows[contains(it.letters[self.partners[rows]], it.stems[self.terms[rows]])]] = 0.3
        rows = np.flatnonzero((missing > 0.1) & (self.parts == Part.WORD) & (it.lengths[self.terms] >= _COMPOUND))
        missing[rows] = np.minimum(missing[rows], self._uncovered(rows))
        missing[(missing == 1) & it.among(PLAIN)[self.terms] & (it.lengths[self.terms] > 1)] = 0.3
        return np.where(self.is_denied | it.among(MARKERS["negation"])[self.terms], ~self.is_exact, missing)

    @cached_property
    def is_denied(self) -> Flags:
        """Whether the partner has the term's opposite instead: "unsalted" for "salted"."""
        opposites = self.collection.opposites[self.terms]
        rows = np.flatnonzero((opposites > 0) & ~self.is_exact)
        found = np.zeros(len(opposites), dtype=bool)
        found[rows] = self.collection.look_up(self.partners[rows], opposites[rows])[1]
        return found

    def _uncovered(self, rows: Indices) -> Numbers:
        """The share of a compound word that is not made of the partner's words."""
        it = self.collection
        uses, which = spans(it.starts, self.partners[rows])
        lengths = it.lengths[it.used[uses]]
        is_inside = contains(it.terms[self.terms[rows]][which], it.terms[it.used[uses]]) & (lengths >= 3)
        covered = np.bincount(which, lengths * is_inside, len(rows)) / it.lengths[self.terms[rows]]
        return np.where(covered < 0.4, 1, (1 - covered).clip(0.1))

    def _unlikeness(self, rows: Indices, step: int) -> Numbers:
        it = self.collection
        owners, others = np.divmod(it.held[self._places[rows] + step], len(it.terms))
        terms = self.terms[rows]
        near = (owners == self.partners[rows]) & (it.initials[terms] == it.initials[others]) & (it.lengths[others] >= 3)
        pairs, back = np.unique(terms[near] * len(it.terms) + others[near], return_inverse=True)
        one, other = np.divmod(pairs, len(it.terms))
        start = cpdist(it.terms[one], it.terms[other], scorer=Prefix.similarity)
        common = cpdist(it.terms[one], it.terms[other], scorer=Indel.similarity) / 2
        shorter, longer = np.sort([it.lengths[one], it.lengths[other]], axis=0)
        edits = cpdist(it.terms[one], it.terms[other], scorer=OSA.distance)
        is_slip_or_ending = (edits <= 1 + (longer >= 9)) | (start + 2 >= shorter)
        is_respelled = (shorter >= 4) & (common >= 0.74 * longer) & is_slip_or_ending
        is_shortened = ((start == shorter) & (longer > shorter + 1)) | (start >= np.maximum(5, shorter - 3))
        is_abbreviated = (common == shorter) & (longer > shorter + 1)
        found = np.ones(len(rows))
        found[near] = np.select([is_respelled, is_shortened, is_abbreviated], [0.2, 0.3, 0.5], 1)[back]
        return found

    def replaced_by(self, rows: Indices, *, after: bool) -> Indices:
        """The term that the partner has instead, next to the same neighbour; 0 if the record has that term too."""
        it = self.collection
        neighbours, onward = (it.after, it.before) if after else (it.before, it.after)
        neighbour, partners = neighbours[self.uses[rows]], self.partners[rows]
        places, is_shared = it.look_up(partners, neighbour)
        uses = it.held_uses[places]
        at_end = it.used[it.starts[partners + 1] - 1 if after else it.starts[partners] % len(it.used)]
        theirs = np.where(neighbour == 0, at_end, onward[uses] * (is_shared & (uses >= 0)))
        found: Indices = theirs * ~it.look_up(self.records[rows], theirs)[1]
        return found
