"""Learning from the offers at hand which words matter."""

import numpy as np

from webominer.analysis.matching.pairs.alignment import Alignment
from webominer.analysis.matching.pairs.arrays import Columns, Flags, Indices, Numbers, greatest, numbered
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.titles import Part

_USUAL = {"cosine": 0.7, "least_taught_missing": 0.1, "greatest_taught_missing": 0.25, "price_gap": 0.15}
"""What is expected of a match between two shops of which nothing is known yet."""
_EXPECTED_PAIRS = 5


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


class Habits:
    """How alike two shops usually write and price one product. Where they copy each other, any difference counts."""

    def __init__(self, collection: Collection, pairs: Indices, chances: Numbers, columns: Columns) -> None:
        self._collection, self._pairs, self._columns = collection, pairs, columns
        shops = np.sort(collection.shops[pairs], axis=1)
        self._smaller = collection.shop_sizes[shops].min(axis=1)
        distinct, self._groups = np.unique(shops[:, 0] << 32 | shops[:, 1], return_inverse=True)
        self._keys = [(collection.shop_ids[it >> 32], collection.shop_ids[it & 0xFFFFFFFF]) for it in distinct.tolist()]
        values = np.array([columns[name] for name in _USUAL]).clip(0, 1)
        self._shares = np.vstack([~np.isnan(values), np.nan_to_num(values)]) * chances
        """For each measure a row of weights, and then for each a row of weighted values."""

    def features(self) -> Columns:
        counts, sums = np.split((self._sums(1.0).T[:, self._groups] - self._shares).clip(0), 2)
        # Above a tenth, the share of offers in common says more about the kind of goods than about a pair.
        columns = {"shop_overlap": ((counts[0] + 1) / (self._smaller + 3)).clip(0, 0.1) * 10}
        for (name, expected), count, total in zip(_USUAL.items(), counts, sums, strict=True):
            usual = (total + _EXPECTED_PAIRS * expected) / (count + _EXPECTED_PAIRS)
            columns[f"unusual_{name}"] = np.log((self._columns[name] + 0.05) / (usual + 0.05))
        return columns

    def remember(self, is_new: Flags) -> None:
        sums = self._sums(is_new[self._pairs[:, 1]]).round(2).tolist()
        self._collection.vocabulary.habits.update(zip(self._keys, sums, strict=True))

    def _sums(self, weights: Flags | float) -> Numbers:
        """A row for each two shops: what was known, and these pairs."""
        known = [self._collection.vocabulary.habits.get(key, [0.0] * len(self._shares)) for key in self._keys]
        added = np.array([np.bincount(self._groups, row * weights) for row in self._shares]).T
        sums: Numbers = np.array(known).reshape(added.shape) + added
        return sums
