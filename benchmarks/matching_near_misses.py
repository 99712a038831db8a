"""False matches among real near misses: each listing's products dealt in turn to two shops that share none.

    python benchmarks/matching_near_misses.py ../shared/pages/list

Every accepted pair counts as false, although a marketplace does list some products under two titles.
"""

import json
import sys
from pathlib import Path

from webominer.analysis.matching.index import Index
from webominer.analysis.matching.records import Record
from webominer.analysis.matching.scoring import score_pairs
from webominer.analysis.matching.thresholds import CATALOGUE_MATCH, WAREHOUSE_MATCH
from webominer.analysis.words import key


def main(folder):
    best_scores, count = [], 0
    for path in sorted(Path(folder).glob("*.json")):
        labelled = json.loads(path.read_text(encoding="utf-8")).get("products", [])
        products = {key(product["title"][0]): product for product in labelled}.values()
        records = [
            Record(shop=place % 2, title=product["title"][0], price=float(product.get("price") or 0))
            for place, product in enumerate(products)
        ]
        best = {}
        for pair in sorted(score_pairs(Index(records), range(len(records))), key=lambda pair: pair.score):
            best[pair.left] = best[pair.right] = pair.score
        best_scores += best.values()
        count += len(records)
    for name, least in (("two files", CATALOGUE_MATCH), ("warehouse", WAREHOUSE_MATCH)):
        print(f"{name}: {sum(score >= least for score in best_scores) / count:.1%} of {count} products get a partner")


if __name__ == "__main__":
    main(sys.argv[1])
