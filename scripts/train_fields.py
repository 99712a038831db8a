"""Fit the weights for "sold out" and for the SKU to the labelled pages, and report them on sites left out."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from training.corpus import FOLDS, LabelledPage, labelled_pages, scorer
from training.examples import Choice
from training.fitting import fit

from webominer.miner.extraction import read_page
from webominer.miner.fields.identifiers import captioned_codes, sku_candidates
from webominer.miner.fields.product_page import page_scope, stock_context
from webominer.miner.fields.scope import card_scope
from webominer.miner.fields.stock import list_features, sold_out_candidates
from webominer.miner.model import Features, score

PRIORS = tomllib.loads((Path(__file__).parent / "training" / "field_priors.toml").read_text(encoding="utf-8"))
WEIGHTS = Path(__file__).parents[1] / "src" / "webominer" / "miner" / "data" / "field_weights.json"
PULL = {"sku": 3.0, "sold_out": 1.0}
"""How strongly the weights are held to their priors. A page's examples together weigh 1."""


def examples(page: LabelledPage) -> Iterator[tuple[str, Choice]]:
    """The last option of each choice is "none", which has no features."""
    label, reading = page.label, read_page(page.html, page.label["url"])
    if page.kind == "list":
        gold, products = label["products"], reading.page.products
        scopes = {at: card_scope(card) for at, card in enumerate(reading.cards) if card}
        context = list_features(list(scopes.values()))
        pairs = scorer.pair_up(products, gold, label["shared"]).items()
        marked = [(scopes[i], gold[j]) for i, j in pairs if i in scopes and "out_of_stock" in scopes[i].said]
        for scope, product in marked:
            if "out_of_stock" in product:
                yield "sold_out", _stock(sold_out_candidates(scope, context), product["out_of_stock"], 1 / len(marked))
    elif reading.found and reading.found.own:
        subject = reading.found.own.subject
        if states := set(label.get("availability", ())):
            scope, context = page_scope(subject), stock_context(subject)
            yield "sold_out", _stock(sold_out_candidates(scope, context), states == {"OutOfStock"}, 1)
            # Without its data, the page teaches what the words alone must tell on a shop that has none.
            if context and len(options := sold_out_candidates(scope, {})) > 1:
                yield "sold_out", _stock(options, states == {"OutOfStock"}, 0.5)
        codes = sku_candidates(subject, captioned_codes(subject))
        right = [code in label.get("sku", ()) for code in codes]
        if codes and "sku" in label:
            yield "sku", Choice([*codes.values(), {}], [*right, not any(right)], 1)


def _stock(options: list[Features], is_sold_out: bool, weight: float) -> Choice:
    return Choice([*options, {}], [is_sold_out] * len(options) + [not is_sold_out], weight)


def errors(choices: Sequence[Choice], weights: Mapping[str, float]) -> float:
    scores = ([score(option, weights) for option in choice.options] for choice in choices)
    return sum(each.weight for each, its in zip(choices, scores, strict=True) if not each.right[its.index(max(its))])


def main() -> None:
    every = [(table, page.fold, choice) for page in labelled_pages() for table, choice in examples(page)]
    weights = {}
    for table, priors in PRIORS.items():
        own = [(fold, choice) for name, fold, choice in every if name == table]
        choices, left_out = [choice for _, choice in own], 0.0
        for fold in range(FOLDS):
            fitted = fit([choice for its, choice in own if its != fold], priors, PULL[table])
            left_out += errors([choice for its, choice in own if its == fold], fitted)
        weights[table] = fit(choices, priors, PULL[table])
        pages = sum(choice.weight for choice in choices)
        print(f"{table}: of {pages:.0f} pages, {errors(choices, priors):.1f} wrong by priors, {left_out:.1f} left out")
    WEIGHTS.write_text(json.dumps(weights, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
