"""The fields of a list's cards besides the title, the prices, the address and the picture."""

from collections.abc import Sequence

from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import mark
from webominer.miner.fields.identifiers import id_attributes
from webominer.miner.fields.ratings import add_rating
from webominer.miner.fields.scope import card_scope
from webominer.miner.fields.stock import list_features, read_stock, stock_place
from webominer.miner.fields.terms import add_terms
from webominer.miner.words import meanings
from webominer.page.objects import TextObject
from webominer.tuples import Product


def add_card_fields(products: Sequence[Product], cards: Sequence[Card]) -> None:
    """The products must have their titles, prices and addresses."""
    scopes = [card_scope(card) for card in cards]
    context = list_features(scopes)
    unrated = set()
    for product, card, scope in zip(products, cards, scopes, strict=True):
        chosen = card.chosen
        product.brand = chosen["brand"].text if "brand" in chosen else None
        for number in (chosen["number"], *card.candidates["number"]) if "number" in chosen else ():
            name = "mpn" if "a maker's number" in number.features else "sku"
            setattr(product, name, getattr(product, name) or number.text)
        if not product.sku and not card.block.is_run:
            product.sku = next(iter(id_attributes(scope.elements[:3])), None)
        product.description = _description(card)
        product.availability = read_stock(scope, context if "out_of_stock" in scope.said else {})
        add_terms(product, scope)
        # Cards of one size are built alike, so where one has no place for a rating, none has.
        size = (len(scope.span), len(scope.elements))
        if (size not in unrated or "reviews" in scope.said or "stars" in scope.said) and not add_rating(product, scope):
            unrated.add(size)


def stock_slots(card: Card, availability: str | None) -> tuple[str | None, frozenset[str]]:
    """The slot that says that a card is not in stock; and for a card that says nothing, the slots that hold a text."""
    if availability is None:
        texts = (leaf for leaf in card.leaves if type(leaf) is TextObject)
        return None, frozenset(mark(leaf.parent) for leaf in texts if len(leaf.text) > 20 or not _is_badge(leaf.text))
    at = None if availability == "InStock" else stock_place(card_scope(card))
    return None if at is None else mark(card.layout.objects[at].parent), frozenset()


def _is_badge(text: str) -> bool:
    return text[-1] == "%" or (text[0].isalpha() and not meanings(text).isdisjoint(("badge", "saving", "cart")))


def _description(card: Card) -> str | None:
    title = card.chosen["title"]
    texts = [
        leaf.text
        for at, leaf in enumerate(card.leaves, card.block.start)
        if type(leaf) is TextObject and len(leaf.text) > 20 and not title.start <= at < title.end
        if leaf.text != title.text and "description" in (card.hints(leaf.parent) or card.hints(leaf.parent.parent))
    ]
    return max(texts, key=len, default=None)
