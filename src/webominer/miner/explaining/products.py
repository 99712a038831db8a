"""The blocks of a page's products, with the evidence for each field."""

from collections.abc import Iterator
from itertools import groupby

from webominer.miner.candidates.card import Card
from webominer.miner.detail import page_kind, price_features
from webominer.miner.detail.reading import ProductPage
from webominer.miner.explaining.records import Block, Field, Region
from webominer.miner.extraction import Reading
from webominer.miner.listing.decoding import KINDS
from webominer.miner.model import Weights, evidence
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.tuples import PRODUCT_FIELDS, Product

_RIVALS = 2


def product_regions(reading: Reading) -> Iterator[Region]:
    numbered = enumerate(zip(reading.page.products, reading.cards, strict=True), 1)
    for path, run in groupby(numbered, lambda each: each[1][1].block.element.path if each[1][1] else None):
        blocks = [_product_block(number, product, card, reading.method.weights) for number, (product, card) in run]
        is_own = reading.product_page is not None and blocks[0].number == 1
        if reading.product_page and is_own:
            _add_own_working(blocks[0], reading.product_page, reading.content)
        detail = None if path is not None else "the page's own" if is_own else "from data alone"
        yield Region("product", detail, "body", min(b.start for b in blocks), max(b.end for b in blocks), blocks)


def _product_block(number: int, product: Product, card: Card | None, weights: Weights) -> Block:
    values = {name: value for name in PRODUCT_FIELDS if (value := getattr(product, name)) is not None}
    shown = {name: str(value) for name, value in values.items() if value is not False and name != "confidence"}
    block = Block(f"product-{number}", product.title or "", 0, 0, None, None, [], number, product.confidence, [], shown)
    if card is not None:
        block.start, block.end, block.path, block.row = (
            card.block.start,
            card.block.end,
            " ".join(card.chosen),
            card.row,
        )
        block.fields = [_product_field(card, role, weights) for role in card.chosen]
        block.evidence = evidence(card.features, weights.get("card", {}))
    return block


def _product_field(card: Card, role: str, weights: Weights) -> Field:
    chosen = card.chosen[role]
    others = [
        each for each in card.candidates.get(KINDS.get(role, ""), []) if each is not chosen and role in each.scores
    ]
    rivals = sorted(others, key=lambda each: -each.scores[role])[:_RIVALS]
    score = round(chosen.scores.get(role, 0.0), 2)
    by_rule = [(f"by rule ({', '.join(chosen.features)})", score)]
    return Field(
        role,
        chosen.text,
        chosen.start,
        chosen.end,
        score,
        evidence(chosen.features, weights[role]) if role in weights else by_rule,
        [(rival.text, round(rival.scores[role], 2)) for rival in rivals],
    )


def _add_own_working(block: Block, own: ProductPage, content: Content) -> None:
    """A product page's own product is weighed as a whole, so it has evidence but no accepting path."""
    block.evidence = evidence(dict.fromkeys(sorted(own.evidence), 1.0), page_kind.WEIGHTS)
    headings = (box for box in content.separators if box.flags & flag.HEADING and not box.flags & flag.HIDDEN)
    if heading := next((box for box in headings if content.text(box) == block.label), None):
        block.fields.append(Field("title", block.label, heading.start, heading.end))
    if price := next((each for each in own.prices if each.value == own.product.price), None):
        rivals = [(str(each.value), round(each.score, 2)) for each in own.prices if each.value != price.value]
        why = evidence(price.features, price_features.WEIGHTS)
        start, end = price.amount.start, price.amount.end
        block.fields.append(Field("price", str(price.value), start, end, round(price.score, 2), why, rivals[:_RIVALS]))
    if block.fields:
        block.start, block.end = min(each.start for each in block.fields), max(each.end for each in block.fields)
