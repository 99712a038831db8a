"""Scoring changed offers, and the offers that they may win or take a partner from."""

from typing import Any

from webominer.analysis.matching.index import Index
from webominer.analysis.matching.records import Record
from webominer.analysis.matching.scoring import score_pairs

_CONTEXT_STEPS = 2
"""A score depends on the rivals' scores, and those on their own rivals."""


def rescore(records: dict[int, Record], changed: set[int]) -> tuple[set[int], list[dict[str, Any]]]:
    """The offers whose pairs are to be replaced, and those pairs as rows of `match_pair`."""
    ids = list(records)
    index = Index(list(records.values()))
    near = index.widened({position for position, offer_id in enumerate(ids) if offer_id in changed})
    context = near
    for _ in range(_CONTEXT_STEPS):
        context = index.widened(context)
    return {ids[position] for position in near}, [
        {"left_id": ids[pair.left], "right_id": ids[pair.right], "score": pair.score, "reason": pair.reason}
        for pair in score_pairs(index, context)
        if pair.left in near or pair.right in near
    ]
