"""Conditional logistic regression, pulled toward the priors."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from training.examples import Choice
from webominer.miner.model import Weights

PRIORS: Weights = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
PULL = {"title": 0.5, "price": 0.7, "old_price": 0.5, "image": 0.3, "brand": 3.0, "card": 0.3, "group": 2.0}
PULL |= {"sku": 3.0, "sold_out": 1.0, "worth": 1.5, "product page": 1.8, "confidence": 14.0}
"""How strongly each table's weights are held to their priors."""
OFFSET_PULL = 4.0
"""How much more strongly a card's or a product page's own offsets are held."""
UNLISTED_PULL = 4.0
"""The same for a feature of a title or an amount that has no prior."""
_DATA = ("data", "tag", "script", "marked as a", "marked with")
BLINDS: dict[str, list[tuple[str, ...]]] = {
    "title": [("class:",), ("alt", "address"), _DATA],
    "price": [("class:",), _DATA],
    "old_price": [("class:",)],
    "card": [("class",)],
    "product page": [_DATA, ("cart", "phrase", "captioned", "description", "address")],
}
"""For each table, the kinds of evidence that copies of its examples go without, as many shops do."""
CAUTION = 2.0
"""What a wrong reading weighs in the confidence. New shops have more errors than even the disguised ones."""


class Problem:
    """One table's examples as a matrix, so that it is built once for all the folds."""

    def __init__(self, choices: Sequence[Choice], priors: Mapping[str, float], unlisted: float = 1.0) -> None:
        """A name such as "struck@card" is the offset that one context adds to a shared weight."""
        options = [(option, choice.context) for choice in choices for option in choice.options]
        column: dict[str, int] = defaultdict(lambda: len(column), {name: at for at, name in enumerate(priors)})
        values, columns, ends = [], [], [0]
        seen = {
            context: {name for option, its in options if its == context for name in option}
            for context in {x for _, x in options}
        }
        common = set.intersection(*seen.values()) if "" not in seen else set()
        for option, context in options:
            values += [*option.values(), *(value for name, value in option.items() if name in common)]
            columns += [column[name] for name in (*option, *(f"{name}@{context}" for name in option if name in common))]
            ends.append(len(values))
        self.names, self.unlisted = list(column), unlisted
        self.matrix = sparse.csr_array((values, columns, ends), shape=(len(options), len(column)), dtype=float)
        self.sizes = [len(choice.options) for choice in choices]
        self.right = np.array([flag for choice in choices for flag in choice.right])
        self.weights = np.array([choice.weight for choice in choices])
        self.prior = np.array([priors.get(name, 0.0) for name in self.names])

    def solve(self, pull: float, is_used: Sequence[bool] | bool = True) -> dict[str, float]:
        sizes, right, weight = self.sizes, self.right, self.weights * np.array(is_used)
        starts = np.cumsum([0, *sizes[:-1]])
        owner = np.repeat(np.arange(len(sizes)), sizes)
        pulls = pull * np.where(
            ["@" in name for name in self.names], OFFSET_PULL, np.where(self.prior, 1, self.unlisted)
        )

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scores = self.matrix @ weights
            odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
            every, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
            slopes = odds * ((weight / every)[owner] - right * (weight / wanted)[owner])
            away = weights - self.prior
            return weight @ np.log(every / wanted) + pulls * away @ away / 2, self.matrix.T @ slopes + pulls * away

        # A few pages may not turn a feature's known direction round.
        signs = [0 if "@" in name else value for name, value in zip(self.names, self.prior, strict=True)]
        bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
        fitted = optimize.minimize(loss, self.prior, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x
        return {name: round(float(x), 2) for name, x in zip(self.names, fitted, strict=True) if abs(x) >= 0.03}


def fit_tables(examples: Iterable[tuple[int, str, Choice]], left_out: Sequence[int | None]) -> list[Weights]:
    """All the tables, once for each fold that is left out. An example comes with its fold and its table's name."""
    tables: dict[str, list[tuple[int, Choice]]] = defaultdict(list)
    for fold, table, choice in examples:
        is_error = table == "confidence" and not choice.right[0]
        choice = replace(choice, weight=choice.weight * CAUTION) if is_error else choice
        copies = [choice, *filter(None, (_blinded(choice, words) for words in BLINDS.get(table, ())))]
        tables[table] += [(fold, each) for each in copies]
    fitted: list[Weights] = [{name: dict(table) for name, table in PRIORS.items()} for _ in left_out]
    for table, members in tables.items():
        contexts = [name.partition(" on a ")[2] for name in PRIORS if name.startswith(f"{table} on a ")]
        priors = PRIORS[table] | {f"{n}@{c}": x for c in contexts for n, x in PRIORS[f"{table} on a {c}"].items()}
        problem = Problem(
            [each if contexts else replace(each, context="") for _, each in members],
            priors,
            UNLISTED_PULL if contexts else 1.0,
        )
        for weights, without in zip(fitted, left_out, strict=True):
            weights |= {name: {} for name in (table, *(f"{table} on a {context}" for context in contexts))}
            for name, value in problem.solve(PULL[table], [fold != without for fold, _ in members]).items():
                feature, _, context = name.partition("@")
                weights[f"{table} on a {context}" if context else table][feature] = value
    return fitted


def _blinded(choice: Choice, words: tuple[str, ...]) -> Choice | None:
    hidden = {name for name in {name for option in choice.options for name in option} if any(w in name for w in words)}
    # What only the data holds is no option without it.
    kept = [
        ({name: value for name, value in option.items() if name not in hidden}, right)
        for option, right in zip(choice.options, choice.right, strict=True)
        if not any(name.startswith(("from ", "only in ")) for name in hidden & option.keys())
    ]
    if not hidden or len({right for _, right in kept}) < 2:
        return None
    return Choice([option for option, _ in kept], [right for _, right in kept], 0.4 * choice.weight, choice.context)
