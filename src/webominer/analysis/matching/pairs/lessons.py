"""Learning from the offers at hand which words matter, and which shops sell the same things."""

import numpy as np

from webominer.analysis.matching.pairs.alignment import Alignment
from webominer.analysis.matching.pairs.arrays import Columns, Flags, Indices, Numbers, greatest, numbered
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.titles import Part


def contrasts(collection: Collection, siblings: Indices) -> Numbers:
    """By use of a term: how alike, but for this term, the nearest title of the same shop is that lacks it.

    Two offers of one shop are two products, so a word that alone tells them apart is one that matters.
    """
    rows = Alignment(collection, *siblings.T)
    weights = collection.weights[rows.terms]
    lacking = weights * ~rows.is_exact
    whole = rows.total(weights)[rows.pairs]
    alike = (whole - rows.total(lacking)[rows.pairs]) / (whole - lacking + 1e-6)
    nearness = np.sqrt(collection.cosines(*siblings.T))[rows.pairs]
    return greatest(rows.uses, alike * nearness * ~rows.is_exact, len(collection.used))


class Lessons:
    """What likely pairs say about their words. No record is judged by what its own pairs taught."""

    def __init__(self, collection: Collection, pairs: Indices, chances: Numbers, contrast: Numbers) -> None:
        self._collection, self._pairs, self._contrast = collection, pairs, contrast
        self._rows = rows = Alignment(collection, np.append(*pairs.T), np.append(*pairs.T[::-1]))
        same, self._is_lost = np.tile(chances, 2)[rows.pairs], rows.missing == 1
        self._outcomes = [share * flags for share in (same, 1 - same) for flags in (self._is_lost, ~self._is_lost)]
        """In the order of `Word.outcomes`."""

    def features(self) -> Columns:
        it, rows, is_lost = self._collection, self._rows, self._is_lost
        known = np.array([(*word.outcomes, word.separates, word.uses) for word in it.words]).T[:, rows.terms]
        uses = numbered(rows.uses)
        dropped, kept, differs, agrees = (
            (before + np.bincount(rows.terms, now)[rows.terms] - np.bincount(uses, now)[uses]).clip(0)
            for before, now in zip(known, self._outcomes, strict=False)
        )
        drop_rate = (dropped + 0.5) / (dropped + kept + 2)
        against = np.log((differs + 0.5) / (differs + agrees + 2) / drop_rate) * is_lost
        separations = known[4] + np.bincount(it.used, self._contrast**3)[rows.terms] - self._contrast[rows.uses] ** 3
        separating = (separations + 0.3) / (known[5] + np.bincount(it.used)[rows.terms] + 1)
        surprise = -np.log(drop_rate) * is_lost * (rows.parts != Part.QUANTITY)
        weights = it.weights[rows.terms]
        taught = weights * (1 - drop_rate) * np.sqrt(separating)
        sides = {
            "surprise_sum": rows.total(surprise * weights),
            "surprise_most": rows.most(surprise),
            "separating_sum": rows.total(separating * is_lost * weights),
            "separating_most": rows.most(separating * is_lost),
            "against_sum": rows.total(against),
            "against_most": rows.most(against),
            "taught_most": rows.most(taught * is_lost),
            "taught_missing": rows.total(taught * rows.missing) / rows.total(taught).clip(1e-6),
            "taught_shared": rows.total(taught * (1 - rows.missing)),
        }
        columns = {}
        for name, values in sides.items():
            columns[f"least_{name}"], columns[f"greatest_{name}"] = np.sort(values.reshape(2, -1), axis=0)
        return columns

    def remember(self, is_new: Flags) -> None:
        """Add to the vocabulary what these records teach. A pair belongs to its later record."""
        it, rows = self._collection, self._rows
        is_counted, uses = is_new[self._pairs[:, 1]], is_new[it.owners]
        counted_rows = np.tile(is_counted, 2)[rows.pairs]
        sums = [np.bincount(rows.terms, now * counted_rows, len(it.terms)) for now in self._outcomes]
        sums += [np.bincount(it.used, values * uses, len(it.terms)) for values in (self._contrast**3, 1.0)]
        table = np.column_stack(sums).round(2)
        for term in np.flatnonzero(table.any(axis=1)):
            word, (*outcomes, separates, count) = it.words[term], table[term].tolist()
            word.outcomes = tuple(map(sum, zip(word.outcomes, outcomes, strict=True)))
            word.separates += separates
            word.uses += count


class Overlaps:
    """How many products each two shops have in common."""

    def __init__(self, collection: Collection, pairs: Indices, chances: Numbers) -> None:
        self._known, self._pairs, self._chances = collection.vocabulary.overlaps, pairs, chances
        shops = np.sort(collection.shops[pairs], axis=1)
        self._smaller = collection.shop_sizes[shops].min(axis=1)
        distinct, self._groups = np.unique(shops[:, 0] << 32 | shops[:, 1], return_inverse=True)
        self._keys = [(collection.shop_ids[it >> 32], collection.shop_ids[it & 0xFFFFFFFF]) for it in distinct.tolist()]
        self.counts: Numbers = (self._sums(chances)[self._groups] - chances).clip(0)
        """By pair, and without that pair."""

    def features(self) -> Columns:
        # Above a tenth, the share of offers in common says more about the kind of goods than about a pair.
        return {"shop_overlap": ((self.counts + 1) / (self._smaller + 3)).clip(0, 0.1) * 10}

    def remember(self, is_new: Flags) -> None:
        sums = self._sums(self._chances * is_new[self._pairs[:, 1]])
        self._known.update(zip(self._keys, sums.round(2).tolist(), strict=True))

    def _sums(self, chances: Numbers) -> Numbers:
        sums: Numbers = np.array([self._known.get(key, 0.0) for key in self._keys]) + np.bincount(self._groups, chances)
        return sums
