"""Score the labelled pages with weights that never saw their shop, and measure what each stage is worth.

python scripts/cross_validate.py [--stages] [--curve] [-v] [--need 0.92]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from types import SimpleNamespace

from training.corpus import FOLDS, LabelledPage
from training.fitting import PRIORS
from training.literal import literal_products
from training.rounds import Result, figures, read_all, refit, train, training_pages

from webominer.miner.blocks.reading import read_layout
from webominer.miner.extraction import read_page
from webominer.miner.method import Method
from webominer.miner.model import Weights, probability, score, with_offsets
from webominer.page.content import Content
from webominer.page.dom import parse

BANDS = (0.0, 0.5, 0.7, 0.9, 0.97, 1.01)
SHOWN = ("list.f1", "list.perfect_pages", "list.clean_negatives", "detail.price", "detail.title")


def print_row(name: str, results: Sequence[Result]) -> None:
    found = figures(results)
    print(f"{name:38}", *(f"{measure} {found[measure]:.3f} " for measure in SHOWN if measure in found), flush=True)


def print_bands(results: Sequence[Result], folds: Sequence[Weights]) -> None:
    outcomes = [
        (
            probability(score(choice.options[0], with_offsets(folds[each.page.fold])[table])),
            choice.right[0],
            choice.weight,
        )
        for each in results
        for table, choice in each.examples
        if table == "confidence"
    ]
    for low, high in pairwise(BANDS):
        if size := sum(weight for confidence, _, weight in outcomes if low <= confidence < high):
            right = sum(weight for confidence, is_right, weight in outcomes if low <= confidence < high and is_right)
            print(f"confidence {low:.2f} to {min(high, 1):.2f}: {size:5.0f} pages' worth, {right / size:.1%} right")


def print_short_lists(pages: Sequence[LabelledPage], folds: Sequence[Weights]) -> None:
    """Lists cut to one or two cards: alone, and with the wrapper that the whole list taught."""
    whole = {page.name: page for page in pages if page.origin == "real"}
    alone, taught = [], []
    for page in (page for page in pages if page.origin == "cut"):
        read = partial(read_page, url=page.label["url"], method=Method(with_offsets(folds[page.fold])))
        alone.append(Result(page, read(page.html).page, []))
        taught.append(Result(page, read(page.html, wrapper=read(whole[page.name].html).page.wrapper).page, []))
    print_row(f"{len(alone)} lists of one or two cards", alone)
    print_row("the same with the shop's wrapper", taught)


def print_stages(pages: Sequence[LabelledPage], folds: Sequence[Weights]) -> None:
    lists = [page for page in pages if page.kind == "list"]
    literal = (literal_products(read_layout(Content(parse(page.html), page.label["url"]))) for page in lists)
    found = (SimpleNamespace(products=products) for products in literal)
    print_row("the paper's literal method", [Result(page, each, []) for page, each in zip(lists, found, strict=True)])
    print_row("the ten schemas alone", read_all(lists, folds, rows="paper"))
    print_row("no NFA", read_all(lists, folds, decoder=None))
    print_row("no embedded data", read_all(lists, folds, reads_embedded_data=False))
    print_row("the priors, with nothing fitted", read_all(pages, [PRIORS] * FOLDS))


def print_curve(results: Sequence[Result]) -> None:
    """Fit on a share of the sites, and count the pages on which a table would choose wrongly."""
    real = [each for each in results if each.page.origin == "real"]
    for eighths, with_invented in ((0, True), (2, True), (4, True), (8, True), (8, False)):
        kept = [each for each in results if each.page.origin != "invented" and each.page.site // FOLDS % 8 < eighths]
        folds = refit(kept + [each for each in results if each.page.origin == "invented" and with_invented])
        weights, wrong = list(map(with_offsets, folds)), Counter[str]()
        for each in real:
            for table, choice in each.examples:
                own = weights[each.page.fold]
                scores = [score(x, own.get(f"{table} on a {choice.context}") or own[table]) for x in choice.options]
                wrong[table] += 0 if choice.right[scores.index(max(scores))] else choice.weight  # type: ignore[assignment]
        sites = len({each.page.site for each in kept}) * (FOLDS - 1) // FOLDS
        errors = (f"{table} {wrong[table]:.1f}" for table in ("title", "price", "old_price", "card", "product page"))
        print(f"{sites} sites{' and invented pages' * with_invented}:", *errors, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", action="store_true", help="also score with each stage left out")
    parser.add_argument("--curve", action="store_true", help="also score with fewer sites to learn from")
    parser.add_argument("--need", type=float, default=0.0, help="exit 1 if list.f1 is lower")
    parser.add_argument("-v", "--verbose", action="count", default=0)
    options = parser.parse_args()
    pages = training_pages()
    folds = train(pages)
    results = read_all(pages, folds)
    real = [each for each in results if each.page.origin == "real"]
    found = figures(real, options.verbose)
    for name, value in found.items():
        print(f"{name:24}{round(value, 3)}")
    print_row("with names and captions hidden", [each for each in results if each.page.origin == "disguised"])
    print_row("model-written pages", [each for each in results if each.page.origin == "written"])
    print_short_lists(pages, folds)
    print_bands(real, folds)
    if options.stages:
        print_stages([each.page for each in real], folds)
    if options.curve:
        print_curve(results)
    return int(found["list.f1"] < options.need)


if __name__ == "__main__":
    sys.exit(main())
