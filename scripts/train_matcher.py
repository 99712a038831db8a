"""Fit the matching model on the labelled catalogues, and write it into the package.

python -m scripts.train_matcher ../shared
python -m scripts.train_matcher ../shared --without pl -o model.json
"""

import argparse
from pathlib import Path

from scripts.matcher_training.fitting import Training, write
from scripts.matcher_training.views import all_views
from webominer.analysis.matching.pairs.model import MODEL_PATH


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/shops, data/matching and pages/list")
    parser.add_argument("--without", help="leave out this set, or all sets that end in pl or uk")
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    options = parser.parse_args()
    write(Training(all_views(options.shared)).model(options.without), options.output)


if __name__ == "__main__":
    main()
