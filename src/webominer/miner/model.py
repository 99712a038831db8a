"""Linear models over named features. `scripts/train_extractor.py` fits the weights."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Features = dict[str, float]
Weights = dict[str, dict[str, float]]
"""For each role, one weight for each feature's name."""


@cache
def shipped_weights() -> Weights:
    return with_offsets(json.loads(files("webominer.miner").joinpath("data/weights.json").read_bytes()))


def with_offsets(fitted: Weights) -> Weights:
    """A table such as "price on a card" is stored as offsets to the weights that "price" shares."""
    weights = dict(fitted)
    for name, offsets in fitted.items():
        if " on a " in name:
            shared = fitted[name.partition(" on a ")[0]]
            weights[name] = {each: shared.get(each, 0.0) + offsets.get(each, 0.0) for each in shared | offsets}
    return weights


def holding(facts: Mapping[str, object]) -> Features:
    """A feature for each fact that is true."""
    return {name: 1.0 for name, holds in facts.items() if holds}


def score(features: Features, weights: Mapping[str, float]) -> float:
    total = 0.0
    for name, value in features.items():
        if name in weights:
            total += weights[name] * value
    return total


def evidence(features: Features, weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """What each feature adds to the score, the strongest first."""
    parts = [(name, round(weights.get(name, 0.0) * value, 2)) for name, value in features.items()]
    return sorted((part for part in parts if part[1]), key=lambda part: -abs(part[1]))


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -50.0)))
