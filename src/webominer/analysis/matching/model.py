"""The fitted model: boosted trees that score each pair, and then score it again against its rivals.

data/model.json is written by scripts/train_matcher.py. A tree is a leaf's log-odds, or
[feature, threshold, the tree for values up to it, the tree for greater ones].
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from webominer.analysis.matching.features import FEATURES, features
from webominer.analysis.matching.index import RIVALRY, Index, Indices, Numbers
from webominer.analysis.matching.records import Record, missing_pieces

MODEL_PATH = Path(__file__).parent / "data" / "model.json"
FIRST_COLUMNS = (*FEATURES, *(f"cosine_{name}" for name in RIVALRY), "missing_word_odds")
SECOND_COLUMNS = (*FIRST_COLUMNS, *(f"first_{name}" for name in RIVALRY))


@dataclass(frozen=True)
class Model:
    word_odds: dict[str, float]
    """What it means that only one title has the word: "upgrade" matters, "software" does not."""
    first: list[Any]
    second: list[Any]

    def scores(self, index: Index, pairs: Indices) -> Numbers:
        records = index.records
        odds = [
            sum(self.word_odds.get(word, 0) for word in unshared(records[a], records[b])) for a, b in pairs.tolist()
        ]
        table = np.column_stack([feature_table(index, pairs), odds])
        first = log_odds(self.first, table, FIRST_COLUMNS)
        table = np.column_stack([table, index.rivalry(pairs, probability(first))])
        return probability((first + 2 * log_odds(self.second, table, SECOND_COLUMNS)) / 3)


@cache
def shipped_model() -> Model:
    return Model(**json.loads(MODEL_PATH.read_text(encoding="utf-8")))


def feature_table(index: Index, pairs: Indices) -> Numbers:
    rows = (features(index.records[a], index.records[b], index) for a, b in pairs.tolist())
    table = np.fromiter(rows, dtype=(np.float64, len(FEATURES)), count=len(pairs))
    return np.column_stack([table, index.rivalry(pairs, index.cosines(pairs))])


def unshared(one: Record, other: Record) -> list[str]:
    return [piece for piece in missing_pieces(one, other) + missing_pieces(other, one) if piece.isalpha()]


def log_odds(trees: list[Any], table: Numbers, names: Sequence[str]) -> Numbers:
    columns = dict(zip(names, np.ascontiguousarray(table.T), strict=True))

    def value(tree: Any) -> Any:
        if not isinstance(tree, list):
            return tree
        name, threshold, low, high = tree
        return np.where(columns[name] <= threshold, value(low), value(high))

    total: Numbers = sum(map(value, trees), np.zeros(len(table)))
    return total


def probability(odds: Numbers) -> Numbers:
    chances: Numbers = 1 / (1 + np.exp(-odds))
    return chances
