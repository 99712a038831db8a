"""A card's roles as a product tuple."""

import re
from decimal import Decimal

from webominer.miner.candidates.card import Card, leads_somewhere
from webominer.miner.candidates.labels import unit_of
from webominer.miner.listing.titles import whole_title
from webominer.tuples import Product

_PER_UNIT = ("a unit follows", "a piece follows")
_LINK_ATTRIBUTES = ("data-href", "data-url", "data-link", "data-product-url", "href")
_SCRIPTED_LINK = re.compile(r"location(?:\.href)? ?= ?['\"]([^'\"]+)")


def product_of(card: Card) -> Product:
    product = Product(title=whole_title(card, card.chosen["title"]), url=_url(card))
    product.image = card.chosen["image"].text if "image" in card.chosen else None
    add_prices(product, card)
    return product


def add_prices(product: Product, card: Card) -> None:
    price, old = card.chosen.get("price"), card.chosen.get("old_price")
    if price is None:
        return
    product.price = Decimal(price.text)
    product.price_is_from = "low end" in price.features or 1 in map(price.features.get, ("before:from", "after:from"))
    if old and Decimal(old.text) > product.price:
        product.old_price = Decimal(old.text)
    for candidate in card.candidates["amount"]:
        said = candidate.features.keys()
        if candidate.amount and said & _PER_UNIT and said.isdisjoint(("struck", "apart from the price")):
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
