"""The fitted model, which scripts/train_matcher.py writes to data/model.json.

Boosted trees and a small neural network give each pair a first score. Other networks then score it again, knowing
the first scores of its rivals and what the likely pairs teach about its words.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from webominer.analysis.matching.pairs.arrays import Columns, Numbers

MODEL_PATH = Path(__file__).parent / "data" / "model.json"


@dataclass(frozen=True)
class Networks:
    inputs: dict[str, list[float]]
    """By input: its least and greatest value, its mean and its spread."""
    members: list[dict[str, Any]]
    """Each has one hidden layer: `weights` by input and `biases`, then `output` weights and `bias`."""

    @cached_property
    def _layers(self) -> list[Numbers]:
        """The members side by side, as one wide network that gives their mean."""
        weights = np.hstack([np.array(list(it["weights"].values())) for it in self.members])
        biases, output = (np.concatenate([it[name] for it in self.members]) for name in ("biases", "output"))
        return [it.astype(np.float32) for it in (weights, biases, output / len(self.members))]

    def odds(self, columns: Columns) -> Numbers:
        weights, biases, output = self._layers
        hidden = np.maximum(network_inputs(columns, self.inputs) @ weights + biases, 0)
        odds: Numbers = hidden @ output + np.mean([it["bias"] for it in self.members])
        return odds


@dataclass(frozen=True)
class Model:
    trees: list[Any]
    """A tree is a leaf's log-odds, or [feature, "<=" or ">", threshold, the tree if that holds, the tree if not]."""
    first: Networks
    final: Networks

    def first_scores(self, columns: Columns) -> Numbers:
        def value(tree: Any) -> Any:
            if not isinstance(tree, list):
                return np.float32(tree)
            name, test, threshold, yes, no = tree
            holds = columns[name] <= threshold if test == "<=" else columns[name] > threshold
            return np.where(holds, value(yes), value(no))

        return probability(sum(map(value, self.trees), self.first.odds(columns)) / 2)

    def final_odds(self, columns: Columns) -> Numbers:
        odds: Numbers = 0.75 * self.final.odds(columns) + 0.25 * columns["first_odds"]
        return odds


@cache
def shipped_model() -> Model:
    stored = json.loads(MODEL_PATH.read_text(encoding="utf-8"))
    return Model(stored["trees"], Networks(**stored["first"]), Networks(**stored["final"]))


def raw_input(columns: Columns, name: str) -> Numbers:
    """A feature with large values damped, or whether a feature is unknown."""
    values = columns[name.removeprefix("unknown_")].astype(np.float32)
    damped: Numbers = np.sign(values) * np.log1p(np.abs(values))
    return np.isnan(values).astype(np.float32) if name.startswith("unknown_") else damped


def network_inputs(columns: Columns, inputs: dict[str, list[float]]) -> Numbers:
    scaled = [
        (raw_input(columns, name).clip(low, high) - mean) / spread for name, (low, high, mean, spread) in inputs.items()
    ]
    table: Numbers = np.nan_to_num(np.column_stack(scaled))
    return table


def probability(odds: Numbers) -> Numbers:
    chances: Numbers = 1 / (1 + np.exp(-odds.clip(-15, 15)))
    return chances


def log_odds(chances: Numbers) -> Numbers:
    odds: Numbers = np.log(chances.clip(1e-6) / (1 - chances).clip(1e-6)).clip(-5, 5)
    return odds
