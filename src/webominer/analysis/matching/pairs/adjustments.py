"""What the shops at hand add to a pair's log-odds, and the final score.

Nine labelled sets are too few for a model to learn how shops differ as wholes: it would learn to name the set. So each
effect here has one weight, which was chosen on sets left out of training.
"""

import numpy as np

from webominer.analysis.matching.pairs.arrays import Columns, Flags, Indices, Numbers, greatest, numbered
from webominer.analysis.matching.pairs.collection import Collection
from webominer.analysis.matching.pairs.comparisons import price_ratios
from webominer.analysis.matching.pairs.model import log_odds, probability
from webominer.analysis.matching.pairs.rivals import assignment

_USUAL_SPREAD = 0.2
"""The mean distance between the logarithms of one product's prices in two shops, in the labelled sets."""
_UNRELATED_SPREAD = 0.5


def adjustment(collection: Collection, pairs: Indices, columns: Columns, is_whole: Flags) -> Numbers:
    """`is_whole` marks the records all of whose candidates are among the pairs."""
    chances = columns["assigned"]
    total: Numbers = (
        _for_products_in_common(columns)
        + 0.8 * _for_price_habits(collection, pairs, chances**2)
        + 0.25 * _for_matched_share(collection, pairs, chances, is_whole)
        - 0.3 * _vagueness(columns)
        - 2.5 * _own_brands(columns)
        - 1.0 * columns["size_conflicts"]
        - 1.0 * columns["pack_once"] * ~(columns["price_gap"] < 0.4)
    )
    return total


def with_one_partner(collection: Collection, pairs: Indices, scores: Numbers) -> Numbers:
    """The scores once a record may have only one partner in each shop."""
    return probability(0.85 * log_odds(assignment(collection, pairs, scores)))


def _for_products_in_common(columns: Columns) -> Numbers:
    """Where two shops share many products, the networks are too timid.

    Where they share few, nothing has taught which differences are harmless, so each difference counts.
    """
    taught, untaught = 1 - 1 / (1 + (columns["in_common"] / 10) ** 2), 1 / (1 + (columns["in_common"] / 20) ** 2)
    unexplained = (columns["plain_missing_weight"] + columns["rich_missing_weight"] - 1.5).clip(0, 4) / 3
    has_added_letter = (columns["rich_missing_short"] > 0) & (columns["plain_missing_weight"] == 0)
    marks = 1.5 * ((columns["missing_edition_of_name"] > 0) | has_added_letter) + 0.5 * columns["colour_once"]
    # A short code may be found by chance, as "Buds5" is in "Earbuds 5.0".
    is_chance = (columns["longest_code_described"] < 6) & (columns["titles_with_code_missing"] > 0)
    odds: Numbers = 1.05 * taught - (unexplained + marks) * ((columns["unique_code_found"] < 1) | is_chance) * untaught
    return odds


def _own_brands(columns: Columns) -> Numbers:
    """Whether each title has a word that its shop often writes and the other never does, as with two own brands."""
    signs: Numbers = columns["both_missing_exclusive"] * (columns["titles_with_code"] == 0)
    return signs


def _vagueness(columns: Columns) -> Numbers:
    """For titles that differ: by how many rare words what they share is too little to name a product."""
    lacking: Numbers = (4 - columns["shared_weight"]).clip(0) * (columns["rich_missing_weight"] > 0.2)
    return lacking


def _for_price_habits(collection: Collection, pairs: Indices, weights: Numbers) -> Numbers:
    """How much better the two prices fit these shops' other likely pairs than those of any two shops.

    One shop may always be a fifth dearer than another, or always charge the same to the cent.
    """
    ours, theirs = collection.shops[pairs].T
    groups = numbered(np.minimum(ours, theirs) << 32 | np.maximum(ours, theirs))
    ratios = price_ratios(collection, pairs)[0] * np.where(ours < theirs, 1, -1)
    is_known = ~np.isnan(ratios)
    ratios, weights = np.nan_to_num(ratios), weights * is_known

    def of_others(values: Numbers) -> Numbers:
        sums: Numbers = np.bincount(groups, weights * values)[groups] - weights * values
        return sums

    count = of_others(np.ones(len(pairs)))
    misses = np.abs(ratios - of_others(ratios.clip(-0.6, 0.6)) / (count + 3))
    capped = misses.clip(0, 0.7)
    overall = (weights @ capped - weights * capped + 4 * _USUAL_SPREAD) / (weights.sum() - weights + 4)
    spreads = np.maximum((of_others(capped) + 5 * overall) / (count + 5), 0.02)
    odds: Numbers = is_known * (_price_evidence(misses, spreads) - _price_evidence(np.abs(ratios), _USUAL_SPREAD))
    return odds


def _price_evidence(misses: Numbers, spreads: Numbers | float) -> Numbers:
    """The log-likelihood ratio of one product to two. One price in ten follows no habit, as in a sale."""
    ratios = np.exp(misses / _UNRELATED_SPREAD - misses / spreads) * _UNRELATED_SPREAD / spreads
    evidence: Numbers = np.log(0.9 * ratios + 0.1)
    return evidence


def _for_matched_share(collection: Collection, pairs: Indices, chances: Numbers, is_whole: Flags) -> Numbers:
    """The log-odds that an offer has any partner, in that shop of the two where this is more usual."""
    best = greatest(np.append(*pairs.T), np.tile(chances, 2), len(is_whole))
    shares = (np.bincount(collection.shops, best * is_whole) + 10) / (np.bincount(collection.shops, is_whole) + 20)
    return log_odds(shares[collection.shops[pairs]].max(axis=1).clip(0.15, 0.85))
