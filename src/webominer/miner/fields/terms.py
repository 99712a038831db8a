"""The terms of a card's offer, from its short texts: stock, shipping, seller and condition."""

import re
from decimal import Decimal

from webominer.miner.candidates.card import Card
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import FormObject, ImageObject, TextObject
from webominer.tuples import Product

_STOCK = {"out_of_stock": "OutOfStock", "preorder": "PreOrder", "in_stock": "InStock"}
_CONDITIONS = {"refurbished": "refurbished", "used": "used", "new_condition": "new"}
_SOLD_OUT_CLASS = re.compile(r"(?:^|[ _-])(?:out-?_?of-?_?stock|sold-?_?out|unavailable)(?: |$)", re.IGNORECASE)
_UNSEEN = flag.HIDDEN | flag.OPTION | flag.DIALOG
_LONGEST = 70


def said_by(card: Card) -> dict[str, list[int]]:
    """Where the card's visible short texts, other than its title, have each meaning."""
    places: dict[str, list[int]] = {}
    title, unseen = card.chosen["title"], _UNSEEN & ~card.block.element.flags
    for at, leaf in enumerate(card.leaves, card.block.start):
        if leaf.flags & unseen or title.start <= at < title.end:
            continue
        if type(leaf) is TextObject:
            text = leaf.text
        elif type(leaf) is ImageObject or type(leaf) is FormObject:
            text = leaf.parent.element.attr("alt") or leaf.parent.element.attr("value") or ""
        else:
            continue
        if len(text) <= _LONGEST and text != title.text:
            for meaning in meanings(text):
                places.setdefault(meaning, []).append(at)
    return places


def add_terms(product: Product, card: Card, said: dict[str, list[int]], in_template: bool) -> None:
    """`in_template`: every card says that it is sold out beside a cart button, so style sheets hide one of them."""
    # A shop's own stock is named before that of its branches.
    stock = [_STOCK[meaning] for meaning in sorted(_STOCK.keys() & said.keys(), key=lambda each: (said[each][0], each))]
    if "OutOfStock" in stock and in_template:
        stock.remove("OutOfStock")
    if _SOLD_OUT_CLASS.search(card.block.element.classes):
        stock = ["OutOfStock"]
    product.availability = stock[0] if stock else "InStock" if "cart" in said else None
    product.condition = next((state for meaning, state in _CONDITIONS.items() if meaning in said), None)
    if product.condition is None or "other_offers" in said:
        in_title = meanings(product.title or "")
        product.condition = next((state for state in ("refurbished", "used") if state in in_title), None)
    product.shipping = _shipping(card, said)
    product.seller = _seller(card, said)


def _shipping(card: Card, said: dict[str, list[int]]) -> Decimal | None:
    """Free shipping above some sum is not free shipping."""
    for at in said.get("shipping", ()):
        leaf = card.layout.objects[at]
        if at in said.get("free", ()) and type(leaf) is TextObject:
            around = leaf.parent.parent if leaf.parent.parent.end - leaf.parent.parent.start < 5 else leaf.parent
            chosen = [card.chosen[role].amount for role in ("price", "old_price") if role in card.chosen]
            others = [amount for amount in card.layout.amounts_in(around.start, around.end) if amount not in chosen]
            return None if others or at in said.get("member", ()) else Decimal(0)
    for candidate in card.candidates["amount"]:
        features = candidate.features
        if candidate.amount and candidate not in card.chosen.values():
            is_shipping = 1 in (features.get("before:shipping"), features.get("after:shipping"))
            if is_shipping and not features.keys() & {"before:free", "after:free", "before:bulk", "before:with_tax"}:
                return candidate.amount.value
    return None


def _seller(card: Card, said: dict[str, list[int]]) -> str | None:
    """The name after a caption that opens its text, such as "Sold by"."""
    for at in said.get("seller", ()):
        leaf = card.layout.objects[at]
        words = leaf.text.split() if type(leaf) is TextObject else []
        length = next((n for n in range(1, len(words) + 1) if "seller" in meanings(" ".join(words[:n]))), 0)
        is_caption = length > 1 and "seller" not in meanings(words[length - 1])
        if not length or not (is_caption or words[length - 1].endswith(":") or len(words) == 1):
            continue
        if name := " ".join(words[length:]).strip(": "):
            return name
        following = card.layout.objects[min(at + 1, card.block.end - 1)]
        if following is not leaf and type(following) is TextObject and card.layout.is_name[at + 1]:
            return following.text
    return None
