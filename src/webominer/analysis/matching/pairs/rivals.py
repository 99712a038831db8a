"""Features that set a pair against the other pairs of its two records."""

import numpy as np

from webominer.analysis.matching.pairs.arrays import (
    Columns,
    Indices,
    Numbers,
    best_of_others,
    find,
    greatest,
    numbered,
    ranks,
    spans,
)
from webominer.analysis.matching.pairs.collection import Collection

_WITNESSES = 8


def rivalry(collection: Collection, pairs: Indices, scores: Numbers, name: str) -> Columns:
    """Each score against the best that either record has with another record of the same shop."""
    contests = collection.contests(np.append(*pairs.T), np.append(*pairs.T[::-1]))
    weaker, stronger = np.sort(best_of_others(contests, np.tile(scores, 2)).reshape(2, -1), axis=0)
    return {
        name: scores,
        f"{name}_least_lead": scores - stronger,
        f"{name}_greatest_lead": scores - weaker,
        f"{name}_stronger_rival": stronger,
        f"{name}_weaker_rival": weaker,
    }


def assignment(collection: Collection, pairs: Indices, chances: Numbers) -> Numbers:
    """The chances once each record may have only one partner in a shop, by belief propagation."""
    contests = numbered(collection.contests(np.append(*pairs.T), np.append(*pairs.T[::-1]))).reshape(2, -1)
    odds = chances / (1.001 - chances)
    room = np.ones((2, len(pairs)))
    for _ in range(8):
        claims = odds * room[::-1]
        room = 1 / (1 + np.bincount(contests.ravel(), claims.ravel())[contests] - claims)
    odds = odds * room[0] * room[1]
    settled: Numbers = odds / (1 + odds)
    return settled


def witnesses(collection: Collection, pairs: Indices, chances: Numbers) -> Columns:
    """What the records of third shops say: one that matches one of the two should match the other."""
    size, count = len(collection.records), len(pairs)
    records, partners, both = np.append(*pairs.T), np.append(*pairs.T[::-1]), np.tile(chances, 2)
    order = np.argsort(records * size + partners)
    keys, known = np.append((records * size + partners)[order], size * size), np.append(both[order], 0)
    likely = order[((ranks(records, both) < _WITNESSES) & (both > 0.1))[order]]
    places, rows = spans(np.searchsorted(records[likely], np.arange(size + 1)), records)
    third, near = partners[likely[places]], both[likely[places]]
    near = near * (collection.shops[third] != collection.shops[partners[rows]])
    at, is_scored = find(keys, partners[rows] * size + third)
    far, rows = known[at] * is_scored, rows % max(count, 1)
    weight = np.bincount(rows, near, count)
    best = greatest(records, both, size)[pairs]
    return {
        "best_witness": greatest(rows, near * far, count),
        "worst_witness": greatest(rows, near * (1 - far), count),
        "witnesses_agree": np.where(weight > 0, np.bincount(rows, near * far, count) / weight.clip(1e-6), np.nan),
        "least_best_anywhere": best.min(axis=1),
        "greatest_best_anywhere": best.max(axis=1),
    }
