"""Fit the matching model on the train.csv files, and write it into the package.

python scripts/train_matcher.py ../shared/data/matching
python scripts/train_matcher.py ../shared/data/matching --without abt-buy -o model.json
"""

import argparse
import csv
import json
import random
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from webominer.analysis.matching.catalogues import read_records
from webominer.analysis.matching.index import Index
from webominer.analysis.matching.model import (
    FIRST_COLUMNS,
    MODEL_PATH,
    SECOND_COLUMNS,
    Model,
    feature_table,
    log_odds,
    probability,
    unshared,
)
from webominer.analysis.matching.scoring import allowed

FOLDS = 4
IMPLIED_WEIGHT = 0.25
HALF_WEIGHT = 0.15
SMALL_WEIGHT = 0.15
SMALL_VIEW_PAIRS = 40
RISING = (
    "covered",
    "covered_with_description",
    "shared_code",
    "code_found",
    "_described",
    "price_ratio",
    "_own",
    "_lead",
    "_odds",
    "word_similarity",
    "letter_similarity",
    "shared_weight",
)
FALLING = (
    "missing_weight",
    "missing_words",
    "missing_numbers",
    "small_numbers",
    "swapped_numbers",
    "swapped_words",
    "missing_word",
)


@dataclass
class View:
    """Some of a data set's records, matched as if there were no others."""

    index: Index
    pairs: np.ndarray
    table: np.ndarray
    words: list
    labels: np.ndarray
    weights: np.ndarray
    folds: np.ndarray


def read_set(folder):
    """The records of both tables, and a reader of labelled pairs by position."""
    left, right = read_records(folder / "left.csv", 0), read_records(folder / "right.csv", 1)
    left_at = {name: at for at, name in enumerate(left)}
    right_at = {name: at for at, name in enumerate(right, len(left))}

    def labels(name):
        rows = csv.DictReader((folder / name).read_text().splitlines())
        return {(left_at[row["left_id"]], right_at[row["right_id"]]): row["label"] == "1" for row in rows}

    return [*left.values(), *right.values()], labels


def views(folder):
    """The whole tables; half of them, so that the best candidate is often wrong; and catalogues of a few rows."""
    records, read_labels = read_set(folder)
    labels = read_labels("train.csv")
    # Labelled pairs hold few of the near misses. A record with a known partner supplies more.
    matches = [pair for pair, same in labels.items() if same]
    taken = {right for _, right in matches}
    lefts = {left for left, _ in matches}
    if len(lefts) > 0.98 * len(matches):
        taken |= lefts
    chance = random.Random(0)

    def view(positions, weight):
        index = Index([records[at] for at in positions])
        pairs = allowed(index.records, index.candidates(range(len(positions))))
        known = [(positions[a], positions[b]) for a, b in pairs.tolist()]
        return View(
            index,
            pairs,
            feature_table(index, pairs),
            [unshared(records[a], records[b]) for a, b in known],
            np.array([labels.get(pair, False) for pair in known], dtype=bool),
            weight * np.array([1 if pair in labels else IMPLIED_WEIGHT * bool(taken & set(pair)) for pair in known]),
            np.array([left % FOLDS for left, _ in known], dtype=int),
        )

    yield view(range(len(records)), 1)
    yield view([at for at in range(len(records)) if chance.random() < 0.5], HALF_WEIGHT)
    some = matches + chance.sample([pair for pair, same in labels.items() if not same], len(matches))
    chance.shuffle(some)
    for start in range(0, len(some), SMALL_VIEW_PAIRS):
        yield view(sorted({at for pair in some[start : start + SMALL_VIEW_PAIRS] for at in pair}), SMALL_WEIGHT)


def fit_word_odds(table, words, labels, weights):
    counter = CountVectorizer(analyzer=list, min_df=8)
    columns = sparse.hstack([scale(table), counter.fit_transform(words)], format="csr")
    fitted = LogisticRegression(C=0.5, max_iter=1000).fit(columns, labels, sample_weight=weights)
    odds = zip(counter.get_feature_names_out(), fitted.coef_[0, table.shape[1] :].tolist(), strict=True)
    return {word: round(value, 2) for word, value in odds if abs(value) >= 0.1}


def fit_trees(table, labels, weights, names, count):
    directions = [1 if name.endswith(RISING) else -1 if name.endswith(FALLING) else 0 for name in names]
    fitted = HistGradientBoostingClassifier(
        max_iter=count,
        max_leaf_nodes=12,
        learning_rate=0.07,
        max_features=0.3,
        l2_regularization=1,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    ).fit(table, labels, sample_weight=weights)

    def written(nodes, at=0):
        node = nodes[at]
        if node["is_leaf"]:
            return round(float(node["value"]), 3)
        branches = written(nodes, node["left"]), written(nodes, node["right"])
        return [names[node["feature_idx"]], round(float(node["num_threshold"]) + 5e-5, 4), *branches]

    # scikit-learn has no public view of these trees, so check that they were read rightly.
    trees = [round(fitted._baseline_prediction.item(), 3), *(written(tree.nodes) for (tree,) in fitted._predictors)]
    assert np.abs(log_odds(trees, table, names) - fitted.decision_function(table)).mean() < 0.05
    return trees


def train(folders):
    """Each step learns from what the step before it says of pairs that it has not seen."""
    every = [view for folder in folders for view in views(folder)]
    table, labels, weights, folds = (
        np.concatenate([getattr(view, name) for view in every]) for name in ("table", "labels", "weights", "folds")
    )
    words = np.fromiter((each for view in every for each in view.words), dtype=object)
    known = weights > 0

    odds = np.zeros(len(table))
    for fold in range(FOLDS):
        seen = known & (folds != fold)
        by_word = Counter(fit_word_odds(table[seen], words[seen], labels[seen], weights[seen]))
        odds[folds == fold] = [sum(by_word[word] for word in each) for each in words[folds == fold]]
    word_odds = fit_word_odds(table[known], words[known], labels[known], weights[known])
    table = np.column_stack([table, odds])

    scores = np.zeros(len(table))
    for fold in range(FOLDS):
        seen = known & (folds != fold)
        trees = fit_trees(table[seen], labels[seen], weights[seen], FIRST_COLUMNS, 160)
        scores[folds == fold] = probability(log_odds(trees, table[folds == fold], FIRST_COLUMNS))
    first = fit_trees(table[known], labels[known], weights[known], FIRST_COLUMNS, 160)

    by_view = np.split(scores, np.cumsum([len(view.pairs) for view in every])[:-1])
    rivalry = [view.index.rivalry(view.pairs, each) for view, each in zip(every, by_view, strict=True)]
    table = np.column_stack([table, np.concatenate(rivalry)])
    return Model(word_odds, first, fit_trees(table[known], labels[known], weights[known], SECOND_COLUMNS, 80))


def write(model, path):
    """One word or one tree a line."""
    parts = asdict(model)
    sections = [f'"word_odds": {json.dumps(parts.pop("word_odds"), indent=0)}']
    sections += [f'"{name}": [\n' + ",\n".join(map(json.dumps, trees)) + "\n]" for name, trees in parts.items()]
    path.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder of data sets, each with left.csv, right.csv and train.csv")
    parser.add_argument("--without", help="leave this data set out")
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.data.glob("*/train.csv") if path.parent.name != options.without)
    write(train(folders), options.output)


if __name__ == "__main__":
    main()
