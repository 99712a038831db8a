"""Fitting the trees and the networks."""

import json
import re
import warnings
from dataclasses import asdict, replace

import lightgbm
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from scripts.matcher_training.labelled_sets import family
from webominer.analysis.matching.pairs.evidence import look_again
from webominer.analysis.matching.pairs.model import Model, Networks, network_inputs, raw_input

FOLDS = (
    ("books-us", "uk", "abt-buy", "groceries-ar"),
    ("diy-ru", "tvs-us", "amazon-google", "listings"),
    ("pl", "walmart-amazon", "wdc-seen"),
)
"""Each holds goods with model codes and goods without."""
FALLING = re.compile("missing|swapped|conflicts|price_|differ|_once")
RISING = re.compile("covered|shared_[wnubc]|rarest_shared|letter_similarity|_found|_described|cosine$|_lead|agree")
"""Features that may only lower or raise a first score, so that the trees stay sensible on goods they never saw."""
FOR_ADJUSTMENTS = re.compile("in_common|exclusive")
"""From these features a model would learn to name the set."""


class Training:
    """The final networks learn from first scores of sets that the first models have not seen, as they will in use."""

    def __init__(self, views):
        self._columns = _joined([view.evidence.columns for view in views])
        self._labels = np.concatenate([view.labels for view in views])
        self._weights = np.concatenate([view.weights for view in views])
        sizes = [len(view.labels) for view in views]
        self._families = np.repeat([family(view.source) for view in views], sizes)
        first, self._first_without = np.zeros(len(self._labels)), {}
        for fold in FOLDS:
            model, is_out = self._fit_first(fold), np.isin(self._families, fold)
            first[is_out] = model.first_scores(_rows(self._columns, is_out))
            self._first_without |= dict.fromkeys(fold, model)
        starts = np.cumsum([0, *sizes])
        by_view = zip(views, np.split(first, starts[1:-1]), strict=True)
        looks = [look_again(view.evidence, scores)[:2] for view, scores in by_view]
        self._kept = np.concatenate([start + rows for start, (rows, _) in zip(starts, looks, strict=False)])
        self._second = _joined([columns for _, columns in looks])

    def model(self, without=None):
        """With `without`, no part of the model is fitted on that family of sets."""
        is_seen = self._families[self._kept] != str(without)
        rows = self._kept[is_seen]
        seen = _rows(self._second, is_seen), self._labels[rows], self._weights[rows]
        final = _fit_networks(*seen, count=3, width=48, rounds=14, penalty=0.15)
        return replace(self._first_without[without] if without else self._fit_first([""]), final=final)

    def _fit_first(self, left_out):
        is_easy = ~self._labels & (self._columns["cosine_least_lead"] < -0.1)
        rows, weights = _sample(self._weights * ~np.isin(self._families, left_out), np.where(is_easy, 0.3, 1.2))
        sample = _rows(self._columns, rows), self._labels[rows], weights
        return Model(_fit_trees(*sample), _fit_networks(*sample, count=3, width=16, rounds=6, penalty=0.1), None)


def _rows(columns, chosen):
    return {name: values[chosen] for name, values in columns.items()}


def _joined(parts):
    names = [name for name in parts[0] if not FOR_ADJUSTMENTS.search(name)]
    return {name: np.concatenate([part[name] for part in parts]).astype(np.float32) for name in names}


def _sample(weights, rates, seed=0):
    """Some rows, with weights that make up for the others."""
    chances = np.minimum(1, weights * rates)
    rows = np.flatnonzero(np.random.default_rng(seed).random(len(weights)) < chances)
    return rows, weights[rows] / chances[rows]


def _fit_trees(columns, labels, weights):
    names, table = list(columns), np.column_stack(list(columns.values()))
    settings = {
        "objective": "binary",
        "learning_rate": 0.13,
        "num_leaves": 16,
        "min_data_in_leaf": 40,
        "feature_fraction": 0.3,
        "lambda_l2": 10,
        "max_bin": 63,
        "monotone_constraints": [-1 if FALLING.search(name) else 1 if RISING.search(name) else 0 for name in names],
        "num_threads": 1,
        "force_col_wise": True,
        "verbose": -1,
    }
    fitted = lightgbm.train(settings, lightgbm.Dataset(table, labels, weight=weights), 70)
    return [_written(tree["tree_structure"], names) for tree in fitted.dump_model()["tree_info"]]


def _written(node, names):
    """An unknown value fails every test, so the branch that it should take is written last."""
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    name, threshold = names[node["split_feature"]], round(min(node["threshold"], 1e6) + 5e-6, 5)
    low, high = _written(node["left_child"], names), _written(node["right_child"], names)
    return [name, ">", threshold, high, low] if node["default_left"] else [name, "<=", threshold, low, high]


def _fit_networks(columns, labels, weights, *, count, width, rounds, penalty):
    inputs = {}
    for name in [*columns, *(f"unknown_{name}" for name, values in columns.items() if np.isnan(values).any())]:
        values = raw_input(columns, name)
        if np.isnan(values).all():
            continue
        spread = max(np.nanstd(values), 0.15)
        inputs[name] = [
            round(float(it), 3) for it in (np.nanmin(values), np.nanmax(values), np.nanmean(values), spread)
        ]
    table, networks = network_inputs(columns, inputs).astype(np.float32), []
    for seed in range(count):
        rows, row_weights = _sample(weights, 2, seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # it is stopped early on purpose
            fitted = MLPClassifier((width,), alpha=penalty, batch_size=256, max_iter=rounds, random_state=seed)
            fitted.fit(table[rows], labels[rows], sample_weight=row_weights)
        hidden, output, biases, bias = (it.astype(float).round(3) for it in (*fitted.coefs_, *fitted.intercepts_))
        by_input = dict(zip(inputs, hidden.tolist(), strict=True))
        networks.append(
            {"weights": by_input, "biases": biases.tolist(), "output": output[:, 0].tolist(), "bias": bias.item()}
        )
    return Networks(inputs, networks)


def write(model, path):
    """One tree, or one input's numbers, a line."""
    text = json.dumps(asdict(model) | {"trees": list(map(json.dumps, model.trees))})
    text = text.replace('\\"', '"').replace('"[', "\n[").replace(']"', "]")
    path.write_text(re.sub(r'("\w+": [\[{])', r"\n\1", text) + "\n", encoding="utf-8")
