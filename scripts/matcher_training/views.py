"""Views: parts of a labelled set, each matched as if there were no other offers.

They show the model what whole sets do not: a missing partner, shops with nothing in common, no prices, and
collections too small to tell which words are common.
"""

import random
from collections import Counter
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from scripts.matcher_training.labelled_sets import SPLIT_LOOK_ALIKES, dealt_listings, pair_sets, shop_sets
from scripts.matcher_training.variants import other_product, respelled
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.evidence import Evidence, gather
from webominer.analysis.matching.pairs.lessons import contrasts
from webominer.analysis.matching.pairs.shortlist import Shortlister
from webominer.analysis.matching.pairs.vocabulary import Vocabulary

IMPLIED_WEIGHT = 0.25
MATCHES_OF_A_SET = 1_500
"""Each set's weights are scaled until its matches weigh this much."""


@dataclass
class View:
    source: str
    kind: str
    evidence: Evidence
    labels: np.ndarray
    weights: np.ndarray


def all_views(shared):
    views = []
    for labelled in shop_sets(shared):
        chance = random.Random(0)
        views += _weighted(list(_shop_views(labelled, chance)), 1)
        views += _weighted(list(_small_views(labelled.name, labelled.records, labelled.true_pairs(), chance)), 0.25)
    for labelled in pair_sets(shared):
        chance = random.Random(0)
        views += _weighted(list(_pair_views(labelled, chance)), 1)
        matches = [pair for pair, same in labelled.train.items() if same]
        views += _weighted(list(_small_views(labelled.name, labelled.records, matches, chance)), 0.1)
    for records in dealt_listings(shared):
        if len(records) > 1:
            views.append(_view("listings", "dealt", records, range(len(records)), 0.2))
    return [view for view in views if len(view.labels)]


def _weighted(views, share):
    matches = sum(view.weights[view.labels].sum() for view in views)
    for view in views:
        view.weights *= share * MATCHES_OF_A_SET / matches
    return views


def _evidence(records):
    vocabulary = Vocabulary()
    vocabulary.count(records)
    collection = Collection(records, vocabulary)
    pairs, siblings = Shortlister(collection).shortlist(np.arange(len(records)))
    return gather(collection, pairs, contrasts(collection, siblings))


def _view(source, kind, records, products, weight):
    evidence = _evidence(records)
    left, right = np.array(products)[evidence.pairs].T
    weights = np.full(len(left), float(weight))
    if source in SPLIT_LOOK_ALIKES:
        is_alike = (evidence.columns["longest_stem_found"] >= 7) & (evidence.columns["titles_with_stem_missing"] == 0)
        weights[is_alike & (left != right) & (left >= 0) & (right >= 0)] *= 0.4
    return View(source, kind, evidence, left == right, weights)


def _changed(record, **fields):
    """A copy that keeps the reading of its title."""
    changed = copy(record)
    vars(changed).update(fields)
    return changed


def _words(records):
    return sorted({word for record in records for word in record.title.split() if word.isalpha() and len(word) > 3})


def _shop_views(labelled, chance):
    records, products = labelled.records, labelled.products
    everything = range(len(records))

    def view(kind, positions, weight, records=records, products=products):
        positions = sorted(positions)
        return _view(labelled.name, kind, [records[at] for at in positions], [products[at] for at in positions], weight)

    def some(share):
        return [at for at in everything if chance.random() < share]

    yield view("whole", everything, 1)
    yield view("half", some(0.55), 1)
    yield view("quarter", some(0.25), 1)
    yield view("no prices", some(0.75), 0.4, [_changed(record, price=0) for record in records])
    yield view("nothing in common", {products[at]: at for at in chance.sample(everything, len(records))}.values(), 0.3)
    largest = [shop for shop, _ in Counter(record.shop for record in records).most_common(12)]
    for count in (2, 2, 3, 3) if len(largest) > 4 else ():
        shops = chance.sample(largest, count)
        yield view("few shops", [at for at in everything if records[at].shop in shops], 1)

    varied, their_products, words = list(records), list(products), _words(records)
    for one, other in sorted({products[pair[0]]: pair for pair in sorted(labelled.true_pairs())}.values()):
        one, other = chance.sample([one, other], 2)
        if chance.random() < 0.7 and (found := other_product(records[one], records[other], words, chance)):
            (varied[one], varied[other]), their_products[one] = found, -1 - one
    yield view("variants", some(0.85), 0.4, varied, their_products)


def _small_views(source, records, matches, chance):
    """Warehouses of a few offers: real matches, respelled titles, and invented variants of both."""
    matches, words = sorted(matches), _words(records)
    for size in (1, 1, 2, 2, 4, 4, 8, 16) * 16:
        chosen, products = [], []
        has_prices = chance.random() < 0.75
        for number, (left, right) in enumerate(chance.sample(matches, size)):
            one, other = chance.sample([records[left], records[right]], 2)
            if chance.random() < 0.55:
                if chance.random() < 0.4:  # many shops' titles are only a short name
                    one = replace(one, title=" ".join(one.title.split()[: chance.randint(2, 4)]))
                other = respelled(one, 1, chance)
            tries = (other_product(one, other, words, chance) for _ in range(4 * (chance.random() < 0.6)))
            variant = next(filter(None, tries), None)
            for shop, record in enumerate(variant or (one, other)):
                price = record.price or 100 * chance.choice([1, chance.lognormvariate(0, 0.1)])
                chosen.append(
                    _changed(record, shop=shop, price=price * has_prices * bool(one.price) ** bool(other.price))
                )
            products += [-1 - number if variant else number, number]
        view = _view("", "small", chosen, products, size**-0.5)
        left, right = view.evidence.pairs.T
        view.source, view.weights = source, view.weights * np.where(left // 2 == right // 2, 1, 0.5)
        yield view


def _pair_views(labelled, chance):
    # Labelled pairs hold few of the near misses. A record with a known partner supplies more.
    matches = [pair for pair, same in labelled.train.items() if same]
    taken, lefts = {right for _, right in matches}, {left for left, _ in matches}
    if len(lefts) > 0.98 * len(matches):
        taken |= lefts
    for kind, share, weight in (("whole", 1, 1), ("half", 0.5, 0.3)):
        positions = [at for at in range(len(labelled.records)) if chance.random() < share]
        evidence = _evidence([labelled.records[at] for at in positions])
        pairs = [(positions[a], positions[b]) for a, b in evidence.pairs.tolist()]
        labels = np.array([labelled.train.get(pair, False) for pair in pairs])
        weights = [1 if pair in labelled.train else IMPLIED_WEIGHT * bool(taken.intersection(pair)) for pair in pairs]
        yield View(labelled.name, kind, evidence, labels, weight * np.array(weights, dtype=float))
