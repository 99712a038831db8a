"""Score list pages with weights that never saw their shop, and measure what each stage is worth.

python scripts/cross_validate.py [--stages] [-v] [--need 0.92]
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from types import SimpleNamespace
from typing import Any

from listing_training.corpus import SHARED, LabelledPage, labelled_pages, scorer
from listing_training.fitting import PRIORS, Trainer
from listing_training.literal import literal_products

from webominer.automata import Decoder
from webominer.miner.extraction import read_page
from webominer.miner.method import Method
from webominer.miner.seeds import seed

Extractor = Callable[[LabelledPage], Any]
BANDS = (0.0, 0.5, 0.7, 0.9, 0.97, 1.01)


def fold_methods(pages: Sequence[LabelledPage], pools_slots: bool = True) -> list[Method]:
    return Trainer(pages, pools_slots).train_folds(pages)[0]


def held_out(methods: Sequence[Method], **changes: Any) -> Extractor:
    return lambda page: read_page(page.html, page.label["url"], method=replace(methods[page.fold], **changes)).page


def figures(pages: Sequence[LabelledPage], extractor: Extractor, verbose: int = 0) -> dict[str, float]:
    by_html = {page.html: page for page in pages}
    options = SimpleNamespace(pages=SHARED / "pages", only="*", verbose=verbose)
    return dict(scorer.score_lists(scorer.Run(lambda html, _: extractor(by_html[html]), options)))


def print_bands(pages: Sequence[LabelledPage], extractor: Extractor) -> None:
    outcomes = []
    for page in pages:
        found = extractor(page).products
        paired = scorer.pair_up(found, page.label["products"], page.label["shared"])
        outcomes += [
            (product.confidence, at in paired)
            for at, product in enumerate(found)
            if at in paired or not scorer.is_optional(product, page.label)
        ]
    for low, high in (*pairwise(BANDS), (0.9, 1.01)):
        if band := [right for confidence, right in outcomes if low <= confidence < high]:
            share = len(band) / len(outcomes)
            print(f"confidence {low:.2f} to {min(high, 1):.2f}: {len(band):5} ({share:.1%}), {fmean(band):.1%} right")


def print_stages(pages: Sequence[LabelledPage], methods: Sequence[Method]) -> None:
    unpooled = fold_methods(pages, pools_slots=False)
    ten_schemas = Decoder(seed("product").automaton.only("paper"))
    stages: dict[str, Extractor] = {
        "the paper's literal method": lambda page: literal_products(page.layout),
        "weighted seed, the ten schemas alone": held_out(unpooled, reads_embedded_data=False, decoder=ten_schemas),
        "weighted seed, with the tolerant rows": held_out(unpooled, reads_embedded_data=False),
        "+ pooled slots": held_out(methods, reads_embedded_data=False),
        "+ embedded data (the product)": held_out(methods),
        "the same features with no NFA": held_out(methods, decoder=None),
        "the priors, with nothing fitted": held_out(methods, weights=PRIORS),
    }
    for name, extractor in stages.items():
        found = figures(pages, extractor)
        print(f"{name:40} list.f1 {found['list.f1']:.3f}  clean_negatives {found['list.clean_negatives']:.3f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", action="store_true", help="also score with each stage left out")
    parser.add_argument("--need", type=float, default=0.0, help="exit 1 if list.f1 is lower")
    parser.add_argument("-v", "--verbose", action="count", default=0)
    options = parser.parse_args()
    pages = labelled_pages()
    methods = fold_methods(pages)
    found = figures(pages, held_out(methods), options.verbose)
    for name, value in found.items():
        print(f"{name:24}{round(value, 3)}")
    print_bands(pages, held_out(methods))
    if options.stages:
        print_stages(pages, methods)
    return int(found["list.f1"] < options.need)


if __name__ == "__main__":
    sys.exit(main())
