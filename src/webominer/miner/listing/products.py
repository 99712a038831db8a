"""Selected cards as product tuples, each once."""

import re
from collections.abc import Sequence

from webominer.miner.candidates.card import Card, leads_somewhere
from webominer.miner.candidates.labels import unit_of
from webominer.miner.confidence import confidence_features, confidence_of
from webominer.miner.fields.cards import add_card_fields
from webominer.miner.listing.titles import whole_title
from webominer.miner.method import Method
from webominer.tuples import Product

_PER_UNIT = ("a unit follows", "a piece follows")
_LINK_ATTRIBUTES = ("data-href", "data-url", "data-link", "data-product-url", "href")
_SCRIPTED_LINK = re.compile(r"location(?:\.href)? ?= ?['\"]([^'\"]+)")


def products_of(cards: Sequence[Card], method: Method) -> list[Product]:
    products = list(map(_product, cards))
    for product, doubts in zip(products, confidence_features(cards), strict=True):
        product.confidence = confidence_of(doubts, method.weights["confidence"])
    add_card_fields(products, cards)
    return products


def _product(card: Card) -> Product:
    chosen = card.chosen
    product = Product(title=whole_title(card, chosen["title"]), url=_url(card))
    _add_prices(product, card)
    product.image = chosen["image"].text if "image" in chosen else None
    return product


def _add_prices(product: Product, card: Card) -> None:
    price, old = card.chosen.get("price"), card.chosen.get("old_price")
    if price is None or price.amount is None:
        return
    product.price = price.amount.value
    product.price_is_from = "low end" in price.features or 1 in map(price.features.get, ("before:from", "after:from"))
    if old and old.amount and old.amount.value > product.price:
        product.old_price = old.amount.value
    for candidate in card.candidates["amount"]:
        if candidate.amount and candidate.features.keys() & _PER_UNIT and "struck" not in candidate.features:
            unit = unit_of(card, candidate.amount)
            if candidate is not old and (candidate is not price or unit != "piece"):
                product.unit_price, product.unit = candidate.amount.value, unit
                if candidate is not price:
                    break


def _url(card: Card) -> str | None:
    content, title = card.layout.content, card.chosen["title"]
    link = title.element.link or card.layout.objects[title.start].parent.link
    href = card.hrefs.get(link, "") if link else ""
    if address := content.absolute(href if leads_somewhere(href) else card.main_href):
        return address
    for separator in card.elements()[:40]:
        element = separator.element
        scripted = _SCRIPTED_LINK.search(element.attr("onclick") or "")
        for href in (*(element.attr(name) or "" for name in _LINK_ATTRIBUTES), scripted[1] if scripted else ""):
            if "/" in href and separator.tag not in ("img", "button") and (address := content.absolute(href)):
                return address
    return None
