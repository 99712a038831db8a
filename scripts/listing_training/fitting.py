"""Conditional logistic regression, pulled toward the priors, for each role in turn."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from listing_training.corpus import LabelledPage
from listing_training.examples import FIELD_ROLES, Choice, card_choices, confidence_choices, field_choices, line_up
from webominer.miner.listing.belief import weigh_cards
from webominer.miner.listing.method import Method
from webominer.miner.listing.reading import read_groups

PRIORS = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
PULL = {"title": 0.25, "price": 0.25, "old_price": 0.25, "image": 0.3, "brand": 0.3, "card": 0.4, "confidence": 0.5}
"""How strongly each role's weights are held to their priors. A page's examples together weigh 1."""


class Trainer:
    """Keeps what does not depend on the fold: the fields' examples, which are read with the priors."""

    def __init__(self, pages: Sequence[LabelledPage], pools_slots: bool = True) -> None:
        self.pools_slots = pools_slots
        self.choices: dict[tuple[str, str], list[Choice]] = {}
        for page in pages:
            lined_up = line_up(page, read_groups(page.layout, Method(PRIORS, pools_slots=pools_slots)))
            for role in FIELD_ROLES:
                self.choices[page.name, role] = list(field_choices(page, lined_up, role))

    def train(self, pages: Sequence[LabelledPage]) -> Method:
        weights = dict(PRIORS)
        for role in FIELD_ROLES:
            weights[role] = fit([choice for page in pages for choice in self.choices[page.name, role]], role)
        method = Method(weights, pools_slots=self.pools_slots)
        read = [(page, read_groups(page.layout, method)) for page in pages]
        examples = [choice for page, groups in read for choice in card_choices(page, groups, line_up(page, groups))]
        weights["card"] = fit(examples, "card")
        for cards in (cards for _, groups in read for cards in groups):
            weigh_cards(cards, method)
        examples = [choice for page, groups in read for choice in confidence_choices(page, groups, method)]
        weights["confidence"] = fit(examples, "confidence")
        return method


def fit(choices: Sequence[Choice], role: str) -> Mapping[str, float]:
    options = [option for choice in choices for option in choice.options]
    names = sorted({name for option in options for name in option} | PRIORS[role].keys())
    column = {name: at for at, name in enumerate(names)}
    matrix = sparse.csr_array(
        (
            [value for option in options for value in option.values()],
            [column[name] for option in options for name in option],
            np.cumsum([0, *map(len, options)]),
        ),
        shape=(len(options), len(names)),
    )
    sizes = [len(choice.options) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    right = np.array([flag for choice in choices for flag in choice.right])
    weight = np.array([choice.weight for choice in choices])
    prior = np.array([PRIORS[role].get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        every, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = odds * (np.repeat(weight / every, sizes) - right * np.repeat(weight / wanted, sizes))
        away = weights - prior
        return weight @ np.log(every / wanted) + PULL[role] / 2 * away @ away, matrix.T @ slopes + PULL[role] * away

    fitted = optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True) if abs(value) >= 0.02}
