"""Conditional logistic regression, pulled toward the priors, for each role in turn."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from listing_training.corpus import FOLDS, LabelledPage
from listing_training.examples import (
    FIELD_ROLES,
    Choice,
    blinded,
    card_choices,
    confidence_choices,
    field_choices,
    line_up,
)
from listing_training.invented import invented_pages
from webominer.miner.listing.reading import read_groups
from webominer.miner.method import Method

PRIORS = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
PULL = {"title": 1.5, "price": 0.25, "old_price": 0.25, "image": 0.3, "brand": 0.3, "card": 0.4, "confidence": 4.0}
"""How strongly each role's weights are held to their priors. A page's examples together weigh 1."""
BLINDS = {"title": [("class:",), ("alt", "address")], "price": [("class:",)], "old_price": [("class:",)]}
"""For each role, the kinds of evidence that copies of its examples go without."""


class Trainer:
    """Keeps what does not depend on the fold: the fields' examples, which are read with the priors."""

    def __init__(self, pages: Sequence[LabelledPage], pools_slots: bool = True) -> None:
        self.pools_slots = pools_slots
        self.invented = invented_pages()
        self.choices: dict[tuple[str, str], list[Choice]] = {}
        for page in pages:
            lined_up = line_up(
                page, read_groups(page.layout, Method(PRIORS, pools_slots=pools_slots, prunes_slots=False))
            )
            for role in FIELD_ROLES:
                self.choices[page.name, role] = list(field_choices(page, lined_up, role))

    def train(self, pages: Sequence[LabelledPage]) -> Method:
        """Every role but confidence, which needs pages that these weights have not seen."""
        weights = dict(PRIORS)
        for role in FIELD_ROLES:
            choices = [choice for page in pages for choice in self.choices[page.name, role]]
            weights[role] = fit(
                choices + [each for words in BLINDS.get(role, ()) for each in blinded(choices, *words)], role
            )
        method = Method(weights, pools_slots=self.pools_slots)
        read = [(page, read_groups(page.layout, method)) for page in (*pages, *self.invented)]
        choices = [choice for page, groups in read for choice in card_choices(page, groups, line_up(page, groups))]
        weights["card"] = fit(choices + blinded(choices, "class"), "card")
        return method

    def train_folds(self, pages: Sequence[LabelledPage]) -> tuple[list[Method], Mapping[str, float]]:
        """For each fold, weights fitted without it; and confidence's weights, fitted on all held-out records."""
        methods = [self.train([page for page in pages if page.fold != fold]) for fold in range(FOLDS)]
        records = [
            (page.fold, choice)
            for page in pages
            for choice in confidence_choices(page, read_groups(page.layout, methods[page.fold]), methods[page.fold])
        ]
        for fold, method in enumerate(methods):
            confidence = fit([choice for its_fold, choice in records if its_fold != fold], "confidence")
            methods[fold] = replace(method, weights={**method.weights, "confidence": confidence})
        return methods, fit([choice for _, choice in records], "confidence")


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

    # A few pages may not turn a feature's known direction round.
    bounds = [(0 if value > 0 else None, 0 if value < 0 else None) for value in prior]
    fitted = optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True) if abs(value) >= 0.02}
