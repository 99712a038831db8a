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


def mlxtend(baskets, support):
    counts = Counter(chain.from_iterable(baskets))
    pruned = [[item for item in basket if counts[item] >= support] for basket in baskets]
    table = pandas.DataFrame(TransactionEncoder().fit_transform(pruned))
    return timed(partial(fpgrowth, table, (support - 0.5) / len(baskets)))


def pyfim(baskets, support):
    seconds, count = min(timed(partial(miner, baskets, supp=-support)) for miner in (fim.fpgrowth, fim.eclat))
    # pyfim leaves out the itemsets that every transaction has.
    return seconds, count + 2 ** len(set(baskets[0]).intersection(*baskets)) - 1


def prefixspan(sequences, support):
    flat = [list(chain.from_iterable(events)) for events in sequences]
    return timed(lambda: PrefixSpan(flat).frequent(support))


# Each peer, and how many times as fast as it we must be.
PEERS = {mlxtend: 3, pyfim: 0, prefixspan: 5}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="data sets whose name holds this")
    parser.add_argument("--peer", choices=[peer.__name__ for peer in PEERS], help="only this one")
    arguments = parser.parse_args()
    print("| Data | Support | Patterns | Peer | Ours, s | Peer, s | Times as fast |\n|---|--:|--:|---|--:|--:|--:|")
    misses = 0
    for row in csv.DictReader((arguments.folder / "expected.csv").read_text().splitlines()):
        name, support = row["dataset"], int(row["min_support"])
        [path] = arguments.folder.glob(f"{name}.*")
        has_baskets = ".dat" in path.suffixes
        peers = [
            it for it in ([mlxtend, pyfim] if has_baskets else [prefixspan]) if arguments.peer in (None, it.__name__)
        ]
        if arguments.only not in name or not peers:
            continue
        data = read_baskets(path) if has_baskets else read_sequences(path)[0]
        ours, count = timed(partial(frequent_itemsets if has_baskets else frequent_sequences, data, support))
        for peer in peers:
            theirs, their_count = peer(data, support)
            assert count == their_count == int(row["patterns"]), (row, count, their_count)
            misses += theirs / ours < PEERS[peer]
            times = f"{ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}"
            print(f"| {name} | {support} | {count:,} | {peer.__name__} | {times} |", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    raise SystemExit(main())
