"""Scored pairs, each with its reason."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from webominer.analysis.matching.doubts import doubt, multipack
from webominer.analysis.matching.identifiers import identified_pairs
from webominer.analysis.matching.index import Index, Indices
from webominer.analysis.matching.model import Model, shipped_model
from webominer.analysis.matching.model_numbers import shared_model_number
from webominer.analysis.matching.records import Record, missing_pieces
from webominer.analysis.matching.thresholds import HELD_BACK, WEAKLY_DOUBTED, WORTH_A_LOOK
from webominer.analysis.matching.vetoes import veto
from webominer.analysis.matching.wording import weak_doubt

_BEST_TEXT_SCORE = 0.98
"""Titles never prove as much as an identifier."""
_CLEAR_LEAD = 0.05


class Pair(NamedTuple):
    left: int
    right: int
    score: float
    reason: str


def score_pairs(index: Index, queries: Iterable[int], model: Model | None = None) -> list[Pair]:
    """The likely and the doubtful pairs of the queries. `left` and `right` are positions, the smaller first."""
    records, asked = index.records, set(queries)
    identified = {pair: found for pair, found in identified_pairs(records).items() if not asked.isdisjoint(pair)}
    proposed = np.array(list(identified), dtype=np.int64).reshape(-1, 2)
    pairs = allowed(records, np.unique(np.vstack([index.candidates(sorted(asked)), proposed]), axis=0))
    scores = (model or shipped_model()).scores(index, pairs)
    scored = []
    for (left, right), score in zip(pairs.tolist(), scores.tolist(), strict=True):
        one, other = records[left], records[right]
        if (left, right) in identified:
            score, reason = identified[left, right]
            objection = multipack(one, other)
        elif score >= WORTH_A_LOOK:
            score, reason = min(score, _BEST_TEXT_SCORE), _reason(one, other)
            objection = doubt(one, other)
        else:
            continue
        if objection:
            score, reason = min(score, HELD_BACK), f"{reason}, but {objection}"
        elif WEAKLY_DOUBTED < score <= _BEST_TEXT_SCORE and (objection := weak_doubt(one, other)):
            score, reason = WEAKLY_DOUBTED, f"{reason}, but {objection}"
        scored.append(Pair(left, right, round(score, 3), reason))
    return _without_ambiguity(records, scored)


def _without_ambiguity(records: Sequence[Record], pairs: list[Pair]) -> list[Pair]:
    """Hold a pair back if one side fits about as well a product that is certainly another, as in a second colour."""
    partners: dict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)
    for pair in pairs:
        for end, partner in (pair[:2], pair[1::-1]):
            partners[end, records[partner].shop].append((pair.score, partner))

    def is_ambiguous(pair: Pair) -> bool:
        return any(
            score > max(pair.score - _CLEAR_LEAD, HELD_BACK)
            and rival != partner
            and veto(records[rival], records[partner])
            for end, partner in (pair[:2], pair[1::-1])
            for score, rival in partners[end, records[partner].shop]
        )

    return [
        pair._replace(score=HELD_BACK, reason=f"{pair.reason}, but another product fits as well")
        if HELD_BACK < pair.score <= _BEST_TEXT_SCORE and is_ambiguous(pair)
        else pair
        for pair in pairs
    ]


def allowed(records: Sequence[Record], pairs: Indices) -> Indices:
    return pairs.compress([not veto(records[a], records[b]) for a, b in pairs.tolist()], axis=0)


def _reason(one: Record, other: Record) -> str:
    differing = len(missing_pieces(one, other)) + len(missing_pieces(other, one))
    share = 1 - differing / max(len(one.pieces) + len(other.pieces), 1)
    titles = f"titles share {share:.0%} of their words" if differing else "same words in the title"
    code = shared_model_number(one, other)
    return f"same model number {code.upper()}; {titles}" if code else titles
