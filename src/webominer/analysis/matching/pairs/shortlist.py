"""Blocking: for each record, the few records of each shop that are worth comparing with it."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webominer.analysis.matching.pairs.arrays import Indices, Numbers, greatest, numbered, ranks
from webominer.analysis.matching.pairs.collection import Collection

_POSTINGS = 1_500
"""A record is looked up by its rarest runs of characters, until their lists hold this many records."""
_COPIES = 6
"""Only this many records with one title can be found. The others find them, so the work grows linearly."""
_PER_SHOP = 5
_IN_ALL = 24
_LEAST_COSINE = 0.2
_LEAST_SHARE_OF_BEST = 0.6
_CHUNK = 500


class Shortlist(NamedTuple):
    pairs: Indices
    """Positions in different shops, the smaller first."""
    siblings: Indices
    """A position, and a record like it in the same shop."""


class Shortlister:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        copies: Counter[str] = Counter()
        can_be_found = []
        for letters in collection.letters:
            copies[letters] += 1
            can_be_found.append(copies[letters] <= _COPIES)
        self._postings = csr_array(collection.grams.multiply(np.array(can_be_found)[:, None]).T)
        self._postings.eliminate_zeros()

    def shortlist(self, queries: Indices) -> Shortlist:
        chunks = [self._nearest(queries[start : start + _CHUNK]) for start in range(0, len(queries), _CHUNK)]
        found = np.concatenate([np.zeros((0, 2), dtype=np.int64), *chunks])
        shops = self._collection.shops[found]
        is_sibling = shops[:, 0] == shops[:, 1]
        return Shortlist(distinct_pairs(found[~is_sibling]), found[is_sibling])

    def _nearest(self, queries: Indices) -> Indices:
        overlaps = self._rarest_grams(queries) @ self._postings
        rows = np.repeat(np.arange(len(queries)), np.diff(overlaps.indptr))
        scores = overlaps.data * (overlaps.indices != queries[rows])
        is_elsewhere = self._collection.shops[overlaps.indices] != self._collection.shops[queries][rows]
        sides = 2 * rows + is_elsewhere
        is_near = scores > 0.3 * greatest(sides, scores, 2 * len(queries))[sides]
        pairs = np.column_stack([queries[rows[is_near]], overlaps.indices[is_near]])
        pairs = self._best(pairs, scores[is_near], 2 * _PER_SHOP, 2 * _IN_ALL, 0.3)
        cosines = self._collection.cosines(*pairs.T)
        is_near = cosines >= _LEAST_COSINE
        return self._best(pairs[is_near], cosines[is_near], _PER_SHOP, _IN_ALL, _LEAST_SHARE_OF_BEST)

    def _best(self, pairs: Indices, scores: Numbers, per_shop: int, in_all: int, share: float) -> Indices:
        """The best of each shop. Where they are too many, a shop's first goes before another shop's third."""
        contests = numbered(self._collection.contests(*pairs.T))
        places = ranks(contests, scores)
        kept = (places < per_shop) & (scores >= share * greatest(contests, scores, len(scores))[contests])
        pairs, shops = pairs[kept], self._collection.shops[pairs[kept]]
        lists = 2 * pairs[:, 0] + (shops[:, 0] == shops[:, 1])
        best: Indices = pairs[ranks(lists, scores[kept] * 0.9 ** places[kept]) < in_all]
        return best

    def _rarest_grams(self, rows: Indices) -> csr_array:
        vectors = self._collection.grams[rows]
        lengths = self._postings.indptr[vectors.indices + 1] - self._postings.indptr[vectors.indices]
        owners = np.repeat(np.arange(len(rows)), np.diff(vectors.indptr))
        order = np.lexsort((lengths, owners))
        before = np.cumsum(lengths[order]) - lengths[order]
        vectors.data[order[before - before[vectors.indptr[owners]] > _POSTINGS]] = 0
        vectors.eliminate_zeros()
        return vectors


def distinct_pairs(pairs: Indices) -> Indices:
    """Each pair once, the smaller position first, in order."""
    return np.column_stack(np.divmod(np.unique(pairs.min(axis=1) << 32 | pairs.max(axis=1)), 1 << 32))
