"""Itemsets beside mlxtend's fpgrowth and the compiled pyfim, and sequences beside the prefixspan package.

    pip install mlxtend pyfim prefixspan
    python benchmarks/mining_peers.py ../shared/data/mining

Times are CPU seconds, the best of a few. Ours run from lists of items to the sorted patterns. mlxtend is given
its one-hot table ready made and already rid of infrequent items, which is its best case. pyfim's time is
the better of its fpgrowth and its eclat, from the same lists to patterns that it does not sort.
"""

import argparse
import csv
import gc
import time
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

import fim
import pandas
from mlxtend.frequent_patterns import fpgrowth
from mlxtend.preprocessing import TransactionEncoder
from prefixspan import PrefixSpan

from webominer.patterns import frequent_itemsets, frequent_sequences, read_baskets, read_sequences


def timed(mine):
    times = []
    while len(times) < 3 and sum(times) < 5:
        gc.collect()
        start = time.process_time()
        patterns = mine()
        times.append(time.process_time() - start)
        count = len(patterns)
        del patterns
    return min(times), count


def itemset_miners(path, support):
    baskets = read_baskets(path)
    counts = Counter(chain.from_iterable(baskets))
    pruned = [[item for item in basket if counts[item] >= support] for basket in baskets]
    table = pandas.DataFrame(TransactionEncoder().fit_transform(pruned))
    compiled = [partial(miner, baskets, supp=-support) for miner in (fim.fpgrowth, fim.eclat)]
    return (
        partial(frequent_itemsets, baskets, support),
        partial(fpgrowth, table, (support - 0.5) / len(baskets)),
        *compiled,
    )


def sequence_miners(path, support):
    sequences, _ = read_sequences(path)
    flat = [list(chain.from_iterable(events)) for events in sequences]
    return partial(frequent_sequences, sequences, support), lambda: PrefixSpan(flat).frequent(support)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="data sets whose name holds this")
    arguments = parser.parse_args()
    print("| Data | Support | Patterns | Ours, s | Peer, s | Times faster | pyfim, s |\n|---|--:|--:|--:|--:|--:|--:|")
    misses = 0
    for row in csv.DictReader((arguments.folder / "expected.csv").read_text().splitlines()):
        if arguments.only not in row["dataset"]:
            continue
        [path] = arguments.folder.glob(f"{row['dataset']}.*")
        miners, aim = (itemset_miners, 3) if ".dat" in path.suffixes else (sequence_miners, 5)
        (ours, count), (theirs, their_count), *compiled = map(timed, miners(path, int(row["min_support"])))
        assert count == their_count == int(row["patterns"]), (row, count, their_count)
        # pyfim leaves out an itemset of only items that every transaction has.
        assert all(count - found in (0, 1) for _, found in compiled), (row, compiled)
        misses += theirs / ours < aim
        cells = [
            row["dataset"],
            row["min_support"],
            f"{count:,}",
            f"{ours:.2f}",
            f"{theirs:.2f}",
            f"{theirs / ours:.1f}",
            f"{min(compiled)[0]:.2f}" if compiled else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    raise SystemExit(main())
