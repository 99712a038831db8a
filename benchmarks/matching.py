"""How well matching does: on the shops' sets, on the two-table sets, and among near misses.

    python -m benchmarks.matching ../shared [--leave-out]

With --leave-out, each shops' set is scored by a model trained without it and its sister sets.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np

from scripts.matcher_training.fitting import Training
from scripts.matcher_training.labelled_sets import dealt_listings, family, pair_sets, pairs_within, shop_sets
from scripts.matcher_training.views import all_views
from webominer.analysis.matching import thresholds
from webominer.analysis.matching.groups import Groups, Link
from webominer.analysis.matching.pairs.scoring import score_pairs


def report_shops(shared, model_for):
    figures, judged = [], []
    for labelled in shop_sets(shared):
        records, expected = labelled.records, labelled.true_pairs()
        pairs = score_pairs(records, model_for(family(labelled.name)))
        found = pairs_within(Groups(dict(enumerate(records)), map(Link._make, pairs), []).product_ids(), records)
        right = len(found & expected)
        figures.append((2 * right / (len(found) + len(expected)), right / max(len(found), 1), right / len(expected)))
        judged += [(pair.score, pair[:2] in expected, 1 / len(pairs)) for pair in pairs]
        print("{:16}F1 {:.3f}  precision {:.3f}  recall {:.3f}".format(labelled.name, *figures[-1]), flush=True)
    print("{:16}F1 {:.3f}  precision {:.3f}  recall {:.3f}".format("mean", *np.mean(figures, axis=0)))
    scores, are_right, weights = np.array(judged).T
    for low, high in ((0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1)):
        chosen = (low <= scores) & (scores < high)
        said, true = (np.average(values[chosen], weights=weights[chosen]) for values in (scores, are_right))
        print(f"scores from {low} to {high}: mean {said:.2f}, right {true:.2f}")


def report_tables(shared):
    """The labels cover part of the true pairs, so a pair is judged when either of its rows has a labelled partner."""
    for labelled in pair_sets(shared):
        pairs = score_pairs(labelled.records, is_one_to_one=False)
        accepted = {pair[:2] for pair in pairs if pair.score >= thresholds.CATALOGUE_MATCH}
        valid = [same for pair, same in labelled.valid.items() if pair in accepted]
        expected = {pair for pair, same in (labelled.train | labelled.valid).items() if same}
        partnered = {row for pair in expected for row in pair}
        whole = [pair in expected for pair in accepted if partnered.intersection(pair)]
        print(
            f"{labelled.name:16}F1 {2 * sum(valid) / (len(valid) + sum(labelled.valid.values())):.3f}"
            f"  whole tables: precision {np.mean(whole):.3f}  recall {sum(whole) / len(expected):.3f}"
        )


def report_near_misses(shared):
    """Every accepted pair counts as false, although a marketplace does list some products under two titles."""
    count = partnered = 0
    for records in dealt_listings(shared):
        accepted = [pair for pair in score_pairs(records) if pair.score >= thresholds.WAREHOUSE_MATCH]
        count, partnered = count + len(records), partnered + len({end for pair in accepted for end in pair[:2]})
    print(f"near misses: {partnered / count:.1%} of {count} products get a partner")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--leave-out", action="store_true", help="train without each set, and score on it")
    options = parser.parse_args()
    if options.leave_out:
        report_shops(options.shared, cache(Training(all_views(options.shared)).model))
    else:
        report_shops(options.shared, lambda _: None)
        report_tables(options.shared)
        report_near_misses(options.shared)


if __name__ == "__main__":
    main()
