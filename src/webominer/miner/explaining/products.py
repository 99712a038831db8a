"""The blocks of a page's products, with the evidence for each field."""

from collections.abc import Iterator
from itertools import groupby

from webominer.miner.candidates.card import Card
from webominer.miner.candidates.scoring import KINDS, weights_of
from webominer.miner.explaining.records import Block, Field, Region
from webominer.miner.extraction import Reading
from webominer.miner.model import Weights, evidence, score
from webominer.tuples import PRODUCT_FIELDS, Product

_RIVALS = 2


def product_regions(reading: Reading) -> Iterator[Region]:
    numbered = enumerate(zip(reading.page.products, reading.cards, strict=True), 1)
    for path, run in groupby(numbered, lambda each: each[1][1].block.element.path if each[1][1] else None):
        blocks = [_product_block(number, product, card, reading.method.weights) for number, (product, card) in run]
        is_own = reading.page.kind == "detail" and blocks[0].number == 1
        detail = "from data alone" if path is None else "the page's own" if is_own else None
        yield Region("product", detail, "body", min(b.start for b in blocks), max(b.end for b in blocks), blocks)


def _product_block(number: int, product: Product, card: Card | None, weights: Weights) -> Block:
    values = {name: value for name in PRODUCT_FIELDS if (value := getattr(product, name)) is not None}
    shown = {name: str(value) for name, value in values.items() if value is not False and name != "confidence"}
    block = Block(f"product-{number}", product.title or "", 0, 0, None, None, [], number, product.confidence, [], shown)
    if card is not None:
        block.path, block.row = " ".join(card.chosen), card.row
        block.fields = [_product_field(card, role, weights) for role in card.chosen]
        block.evidence = evidence(card.features, weights[card.context])
        block.start, block.end = card.block.start, card.block.end
        if card.context != "card":
            block.start, block.end = min(each.start for each in block.fields), max(each.end for each in block.fields)
    return block


def _product_field(card: Card, role: str, weights: Weights) -> Field:
    """A card that follows another has the features of that one's candidates."""
    chosen, own = card.chosen[role], weights_of(card, role, weights)
    others = {each.text: each for each in card.candidates[KINDS[role]] if each.text != chosen.text}
    rivals = [(text, round(each.scores.get(role) or score(each.features, own), 2)) for text, each in others.items()]
    total = round(chosen.scores.get(role) or score(chosen.features, own), 2)
    why = evidence(chosen.features, own) if own else [(f"by rule ({', '.join(chosen.features)})", total)]
    rivals.sort(key=lambda pair: -pair[1])
    return Field(role, chosen.text, chosen.start, chosen.end, total, why, rivals[:_RIVALS])
