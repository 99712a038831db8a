"""Matching on the public data sets: F1 on valid.csv, precision over the whole tables, and each set left out.

    python benchmarks/matching.py ../shared/data/matching [--leave-out]

The labels cover part of the true pairs. So over the whole tables a pair is judged when either of its rows
has a labelled partner, and is wrong unless it is a labelled match. This errs low where a row has several partners.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.train_matcher import read_set, train
from webominer.analysis.matching.index import Index
from webominer.analysis.matching.scoring import score_pairs
from webominer.analysis.matching.thresholds import CATALOGUE_MATCH


def measure(folder, model=None):
    records, read_labels = read_set(folder)
    pairs = score_pairs(Index(records), range(len(records)), model)
    accepted = {(pair.left, pair.right) for pair in pairs if pair.score >= CATALOGUE_MATCH}
    valid = read_labels("valid.csv")
    judged = [same for pair, same in valid.items() if pair in accepted]
    true_pairs = {pair for pair, same in (read_labels("train.csv") | valid).items() if same}
    partnered = {row for pair in true_pairs for row in pair}
    whole = [pair in true_pairs for pair in accepted if partnered.intersection(pair)]
    return 2 * sum(judged) / (len(judged) + sum(valid.values())), sum(whole) / len(whole)


def cost(folder):
    """The command's CPU time, and the largest memory of any command so far."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "webominer", "match", folder / "left.csv", folder / "right.csv", "--format", "csv"]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, after.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--leave-out", action="store_true", help="also train without each set, and score on it")
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.data.glob("*/train.csv"))
    for folder, (seconds, megabytes) in zip(folders, list(map(cost, folders)), strict=True):
        f1, precision = measure(folder)
        line = (
            f"{folder.name:16}F1 {f1:.3f}  whole-table precision {precision:.3f}  {seconds:.1f} s  {megabytes:.0f} MB"
        )
        if options.leave_out:
            f1, precision = measure(folder, train([other for other in folders if other != folder]))
            line += f"  left out: F1 {f1:.3f}  whole-table precision {precision:.3f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
