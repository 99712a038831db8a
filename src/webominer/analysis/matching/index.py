"""Blocking: the few records of other shops that are worth comparing with each record."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from webominer.analysis.matching.records import Record

Indices = NDArray[np.int64]
Numbers = NDArray[np.float64]

RIVALRY = ("own", "least_lead", "greatest_lead", "stronger_rival", "weaker_rival")

_GRAM_COLUMNS = 1 << 20
_POSTINGS = 2_500
"""A record is looked up by its rarest grams, until their lists hold this many records."""
_SHORTLIST = 24
_PER_SHOP = 8
_LEAST_COSINE = 0.1
_LEAST_SHARE_OF_BEST = 0.5
_UNSEEN_RECORDS = 1_000
"""Added to every collection's size: among five offers, a word that two share is not common."""
_CHUNK = 1_000


class Index:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.shops = np.array([record.shop for record in records], dtype=np.int64)
        first_listed: dict[object, int] = {}
        self._twins = np.array([first_listed.setdefault(it.identity, at) for at, it in enumerate(records)], np.int64)
        frequencies = Counter(chain.from_iterable(record.named for record in records))
        self.rarity = cache(partial(_rarity, frequencies, len(records) + _UNSEEN_RECORDS))
        self._grams = _gram_vectors([record.all_letters for record in records])
        self._postings = self._grams.T.tocsr()

    def cosines(self, pairs: Indices) -> Numbers:
        chunks = (pairs[start : start + 20 * _CHUNK] for start in range(0, len(pairs), 20 * _CHUNK))
        sums = [self._grams[chunk[:, 0]].multiply(self._grams[chunk[:, 1]]).sum(axis=1) for chunk in chunks]
        return np.concatenate([np.zeros(0), *sums])

    def candidates(self, queries: Iterable[int]) -> Indices:
        """Pairs of positions, the smaller first, each with one of the queries in it."""
        rows = np.fromiter(queries, dtype=np.int64)
        found = [np.zeros((0, 2), dtype=np.int64)]
        for start in range(0, len(rows), _CHUNK):
            pairs = self._shortlists(rows[start : start + _CHUNK])
            cosines = self.cosines(pairs)
            rank, best, _ = _rivals(self._contests(pairs[:, 0], pairs[:, 1]), cosines)
            found.append(
                pairs[(rank < _PER_SHOP) & (cosines >= np.maximum(_LEAST_COSINE, _LEAST_SHARE_OF_BEST * best))]
            )
        return np.unique(np.sort(np.concatenate(found), axis=1), axis=0)

    def widened(self, positions: set[int]) -> set[int]:
        """These records and their candidates."""
        if len(positions) > len(self.records) / 2:
            return set(range(len(self.records)))
        return positions.union(self.candidates(sorted(positions)).ravel().tolist())

    def rivalry(self, pairs: Indices, scores: Numbers) -> Numbers:
        """The columns of `RIVALRY`: each score against the best that either record has with another of that shop."""
        twins = self._twins[pairs]
        _, once, back = np.unique(
            twins.min(1) * len(self.records) + twins.max(1), return_index=True, return_inverse=True
        )
        best = np.zeros(len(once))
        np.maximum.at(best, back, scores)
        left, right = twins[once].T
        others = _rivals(self._contests(np.append(left, right), np.append(right, left)), np.tile(best, 2))[2]
        weaker, stronger = np.sort(others.reshape(2, -1), axis=0)[:, back]
        return np.column_stack([scores, scores - stronger, scores - weaker, stronger, weaker])

    def _contests(self, records: Indices, partners: Indices) -> Indices:
        """Equal for pairs that compete: those of one record with the records of one shop."""
        return records * (int(self.shops.max(initial=0)) + 1) + self.shops[partners]

    def _shortlists(self, rows: Indices) -> Indices:
        overlaps = self._rarest_grams(rows) @ self._postings
        pairs = []
        for row, start, end in zip(rows, overlaps.indptr, overlaps.indptr[1:], strict=False):
            others, overlap = overlaps.indices[start:end], overlaps.data[start:end]
            elsewhere = self.shops[others] != self.shops[row]
            others, overlap = others[elsewhere], overlap[elsewhere]
            if len(others) > _SHORTLIST:
                others = others[np.argpartition(-overlap, _SHORTLIST)[:_SHORTLIST]]
            pairs.append(np.column_stack([np.full(len(others), row), others]))
        return np.concatenate(pairs)

    def _rarest_grams(self, rows: Indices) -> csr_array:
        vectors = self._grams[rows]
        lengths = self._postings.indptr[vectors.indices + 1] - self._postings.indptr[vectors.indices]
        owners = np.repeat(np.arange(len(rows)), np.diff(vectors.indptr))
        order = np.lexsort((lengths, owners))
        before = np.cumsum(lengths[order]) - lengths[order]
        vectors.data[order[before - before[vectors.indptr[owners]] > _POSTINGS]] = 0
        vectors.eliminate_zeros()
        return vectors


def _rarity(frequencies: Counter[str], size: int, piece: str) -> float:
    """From near 0, for a piece in every title, to 1, for one that no more than two records hold."""
    return math.log(size / max(frequencies[piece], 2)) / math.log(size / 2)


def _rivals(contests: Indices, scores: Numbers) -> tuple[Indices, Numbers, Numbers]:
    """For each score: its rank in its contest, the contest's best score, and the best of the others (else 0)."""
    order = np.lexsort((-scores, contests))
    sorted_contests, sorted_scores = np.append(contests[order], -1), np.append(scores[order], 0)
    place = np.argsort(order)
    first = np.searchsorted(sorted_contests[:-1], contests)
    runner_up = np.where(sorted_contests[first + 1] == contests, sorted_scores[first + 1], 0)
    return place - first, sorted_scores[first], np.where(place == first, runner_up, sorted_scores[first])


def _gram_vectors(texts: list[str]) -> csr_array:
    """Unit TF-IDF vectors of each text's runs of four characters."""
    lengths = np.array([len(text) + 3 for text in texts], dtype=np.int64)
    characters = np.frombuffer("".join(f" {text} \0" for text in texts).encode("utf-32-le"), dtype=np.uint32)
    hashes, whole = np.zeros(len(characters), dtype=np.uint32), np.ones(len(characters), dtype=bool)
    for shift in range(4):
        shifted = np.roll(characters, -shift)
        hashes = (hashes ^ shifted) * np.uint32(2654435761)
        whole &= shifted != 0
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)[whole]
    columns = (hashes[whole] >> 12).astype(np.int32)
    vectors = csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=(len(texts), _GRAM_COLUMNS))
    frequencies = np.bincount(vectors.indices, minlength=_GRAM_COLUMNS)
    vectors.data = np.log((len(texts) + _UNSEEN_RECORDS) / frequencies[vectors.indices]).astype(np.float32)
    vectors.data /= np.repeat(np.sqrt(vectors.multiply(vectors).sum(axis=1)), np.diff(vectors.indptr))
    return vectors
