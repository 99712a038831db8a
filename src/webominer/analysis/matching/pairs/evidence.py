"""The pairs that are worth scoring, and their features."""

from typing import NamedTuple

import numpy as np

from webominer.analysis.matching.pairs.arrays import Columns, Flags, Indices, Numbers
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.comparisons import by_value
from webominer.analysis.matching.pairs.features import pair_features
from webominer.analysis.matching.pairs.lessons import Lessons, Overlaps
from webominer.analysis.matching.pairs.model import log_odds
from webominer.analysis.matching.pairs.rivals import assignment, rivalry, witnesses
from webominer.analysis.matching.pairs.vetoes import facts_of, veto


class Evidence(NamedTuple):
    collection: Collection
    pairs: Indices
    columns: Columns
    contrasts: Numbers


def gather(collection: Collection, pairs: Indices, contrasts: Numbers) -> Evidence:
    records = collection.records
    facts = [facts_of(record) for record in records]
    is_allowed = by_value(facts, pairs, lambda one, other: not veto(one, other, records[0].definitions))
    pairs = pairs[is_allowed > 0]
    return Evidence(collection, pairs, pair_features(collection, pairs, contrasts), contrasts)


def are_nearly_equal(columns: Columns) -> Flags:
    """Whether each title is the other's nearest, and they differ in little. The user may want to see such a pair."""
    nearly: Flags = (columns["cosine"] >= 0.8) & (columns["cosine_least_lead"] > 0)
    return nearly


class SecondLook(NamedTuple):
    rows: Indices
    """The pairs of the evidence that the first score left a chance."""
    columns: Columns
    lessons: Lessons
    overlaps: Overlaps


def look_again(evidence: Evidence, first: Numbers, known: Numbers | None = None) -> SecondLook:
    """Features that need a first score. `known` is 1 or 0 where an identifier or the user has settled a pair."""
    if known is not None:
        first = np.where(np.isnan(known), first, known.clip(0.001, 0.999))
    rows = np.flatnonzero((first > 0.015) | (known == 0) | are_nearly_equal(evidence.columns))
    collection, pairs, first = evidence.collection, evidence.pairs[rows], first[rows]
    settled = assignment(collection, pairs, first)
    lessons = Lessons(collection, pairs, (first + settled) / 2, evidence.contrasts)
    columns = {name: column[rows] for name, column in evidence.columns.items()} | lessons.features()
    columns |= rivalry(collection, pairs, first, "first") | witnesses(collection, pairs, first)
    columns |= {"assigned": settled, "first_odds": log_odds(first)}
    taught = 1 - (columns["greatest_taught_missing"] + columns["least_taught_missing"]) / 2
    columns |= rivalry(collection, pairs, taught, "by_taught")
    overlaps = Overlaps(collection, pairs, settled)
    return SecondLook(rows, columns | overlaps.features() | {"in_common": overlaps.counts}, lessons, overlaps)
