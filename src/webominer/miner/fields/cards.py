"""The fields of a list's cards besides the title, the prices, the address and the picture."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import mark
from webominer.miner.fields.identifiers import id_attributes
from webominer.miner.fields.marks import unwritten_brand
from webominer.miner.fields.ratings import add_rating
from webominer.miner.fields.scope import Scope, card_scope
from webominer.miner.fields.stock import list_features, may_be_sold_out, read_stock, stock_place
from webominer.miner.fields.terms import add_terms
from webominer.miner.words import meanings
from webominer.page.objects import TextObject
from webominer.tuples import Product

_PATH = attrgetter("path")


class _Places(NamedTuple):
    """Cards with the same tags are built alike, so the first of them shows where the others need to be searched."""

    has_id: bool
    has_brand: bool
    rated: Sequence[int] | None
    """Which of the card's elements tell its rating; None if it has no sign of one."""


def add_card_fields(products: Sequence[Product], cards: Sequence[Card]) -> None:
    """The products must have their titles, prices and addresses."""
    scopes = [card_scope(card) for card in cards]
    context = list_features(scopes)
    shapes: dict[tuple[int, ...], _Places] = {}
    for product, card, scope in zip(products, cards, scopes, strict=True):
        chosen = card.chosen
        product.brand = chosen["brand"].text if "brand" in chosen else None
        for number in (chosen["number"], *card.candidates["number"]) if "number" in chosen else ():
            name = "mpn" if "a maker's number" in number.features else "sku"
            setattr(product, name, getattr(product, name) or number.text)
        product.availability = read_stock(scope, context if may_be_sold_out(scope) else {})
        add_terms(product, scope)
        product.description = _description(card)
        shape = (len(scope.span), "reviews" in scope.said or "stars" in scope.said, *map(_PATH, scope.elements))
        if shape in shapes:
            _add_from_places(product, card, scope, shapes[shape])
        else:
            shapes[shape] = _add_from_places(product, card, scope, _Places(True, True, range(len(scope.elements))))


def _add_from_places(product: Product, card: Card, scope: Scope, places: _Places) -> _Places:
    """Returns the places that held something."""
    ids = id_attributes(scope.elements[:3]) if places.has_id and not card.block.is_run else []
    product.sku = product.sku or next(iter(ids), None)
    brand = unwritten_brand(card) if places.has_brand else None
    product.brand = product.brand or brand
    if places.rated is None:
        return places
    scope.elements = [scope.elements[at] for at in places.rated]
    used = add_rating(product, scope)
    rated = None if used is None else [at for at, each in enumerate(scope.elements) if each in used]
    return _Places(bool(ids), bool(brand), rated)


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
