"""Training examples for "sold out" and for the SKU."""

from training.corpus import LabelledPage, scorer
from training.examples import Choice, Examples
from webominer.miner.extraction import Reading
from webominer.miner.fields.identifiers import captioned_codes, sku_candidates
from webominer.miner.fields.product_page import page_scope, stock_context
from webominer.miner.fields.scope import card_scope
from webominer.miner.fields.stock import list_features, sold_out_candidates
from webominer.miner.model import Features


def field_examples(page: LabelledPage, reading: Reading) -> Examples:
    """The last option of each choice is "none", which has no features."""
    label = page.label
    if page.origin not in ("real", "written"):
        return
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
