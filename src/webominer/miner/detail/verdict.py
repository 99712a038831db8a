"""Whether a page is about one product, rather than a list, an article or anything else with a heading."""

import math
from collections import Counter

from webominer.miner.detail.prices import LEAST_SCORE, Price
from webominer.miner.detail.subject import Subject, is_shelf
from webominer.page.objects import ContentObject, FormObject, TextObject

WEIGHTS = {
    "bias": -4.0,
    "marked as a product": 2.5,
    "marked with an offer": 1.5,
    "tagged as a product": 1.5,
    "in a script's state": 1.0,
    "a price near the heading": 2.5,
    "a price further off": 1.0,
    "the price is named as one": 0.5,
    "a cart button": 2.5,
    "a quantity or product field": 1.0,
    "a stock phrase": 1.5,
    "a captioned code": 1.5,
    "a description or specifications": 1.0,
    "a picture named as the heading": 1.0,
    "the address holds its code": 1.5,
    "cards follow the heading": -4.0,
    "many cart buttons": -2.0,
    "a grid of cards with no shelf's name": -2.5,
    "the price is in another part of the page": -2.0,
    "filters": -1.5,
    "a former price": 1.0,
    "a sort control": -1.5,
    "marked as something else": -2.5,
    "words of a job or a post": -1.5,
    "prose before the price": -2.0,
    "the home page": -3.0,
}

_OTHER_TYPES = frozenset(
    "article newsarticle blogposting jobposting recipe discussionforumposting collectionpage searchresultspage".split()
)
_FIELDS = ("qty", "quantity", "product_id", "products_id", "productid", "add-to-cart", "id_product")
_NEAR = 25
_LEAST_GRID = 12
_LEAST_FILTERS = 10


def may_be_a_product_page(subject: Subject, has_amounts: bool) -> bool:
    """A quick look, which spares most list pages the rest."""
    return bool(subject.marked) or not _cards_follow(subject, None) or has_amounts


def evidence(subject: Subject, prices: list[Price], codes: dict[str, list[str]]) -> set[str]:
    said, meta = subject.said, subject.data.meta
    price = prices[0] if prices and prices[0].score > LEAST_SCORE else None
    is_near = price is not None and price.score > -1.5 and "among words" not in price.features
    kind = meta.get("og:type", "").lower()
    fields = [_field_name(subject, at) for at in subject.window if type(subject.objects[at]) is FormObject]
    carts = said.get("cart", [])
    holds = {
        "bias": True,
        "marked as a product": bool(subject.marked),
        "marked with an offer": any(item.product.availability or item.product.sku for item in subject.marked),
        "tagged as a product": kind.endswith(("product", "product.item", ":item"))
        or bool(subject.data.open_graph.prices),
        "in a script's state": bool(price and "in a script's state" in price.features),
        "a price near the heading": is_near,
        "a price further off": price is not None and not is_near,
        "the price is named as one": bool(price and price.features.keys() & {"class:price", "said:price", "said:now"}),
        "a cart button": any(subject.distance(at) < 4 * _NEAR for at in carts),
        "a quantity or product field": any(name.startswith(_FIELDS) for name in fields),
        "a stock phrase": any(
            subject.distance(at) < _NEAR
            for word in ("in_stock", "out_of_stock", "no_price")
            for at in said.get(word, ())
        ),
        "a captioned code": 0 < len(set(codes.get("sku") or codes.get("gtin") or codes.get("mpn") or ())) <= 3,
        "a description or specifications": "description" in said or "specifications" in said,
        "a picture named as the heading": _has_namesake_picture(subject),
        "the address holds its code": any(subject.address_holds(each[0]) for each in codes.values()),
        "cards follow the heading": _cards_follow(subject, price if is_near else None),
        "many cart buttons": len(carts) > 5 and len({each.value for each in prices}) > 5,
        "a grid of cards with no shelf's name": _has_grid(subject),
        "the price is in another part of the page": price is not None and _is_apart(subject, price),
        "filters": len(subject.cards) > 2
        and sum(map(_is_checkbox, subject.objects[subject.window.start : subject.cards[-1].block.start]))
        >= _LEAST_FILTERS,
        "a former price": price is not None
        and any(
            each.features.keys() & {"struck", "said:old"}
            for each in prices
            if abs(each.amount.start - price.amount.start) < 8
        ),
        "a sort control": any("sort" in name or "order" in name for name in fields) and len(subject.cards) > 2,
        "marked as something else": not subject.marked and bool(subject.data.types & _OTHER_TYPES),
        "words of a job or a post": not carts and sum(len(said.get(word, ())) for word in ("job", "post")) > 1,
        "prose before the price": not subject.marked and _prose_before(subject, price),
        "the home page": bool(subject.content.url)
        and not subject.address_ids
        and subject.content.url.count("/") <= 3
        and (subject.content.url or "").endswith("/"),
    }
    return {name for name, is_true in holds.items() if is_true}


def belief(signs: set[str]) -> float:
    return 1 / (1 + math.exp(-sum(WEIGHTS[name] for name in signs)))


def _cards_follow(subject: Subject, price: Price | None) -> bool:
    """On a list page the cards come before any offer that is the heading's own."""
    after = [card.block.start for card in subject.cards if card.block.start > subject.at]
    if not after:
        return len(subject.cards) > 2 and price is None
    if price is not None:
        return price.amount.start > after[0]
    said = subject.said
    return not any(at < after[0] for word in ("related", "description", "specifications") for at in said.get(word, ()))


def _has_grid(subject: Subject) -> bool:
    """Many like cards that come before any description, and that nothing names as related products."""
    paths = Counter(card.block.element.path for card in subject.cards)
    path, count = next(iter(paths.most_common(1)), (0, 0))
    if count < _LEAST_GRID:
        return False
    first = next(card.block for card in subject.cards if card.block.element.path == path)
    named = (at for word in ("related", "description", "specifications") for at in subject.said.get(word, ()))
    return not any(subject.at < at < first.start for at in named) and not is_shelf(first.element, subject.at)


def _is_apart(subject: Subject, price: Price) -> bool:
    """Before the heading, and with nothing smaller around both than what also holds the cards."""
    if price.amount.start > subject.at or not subject.cards:
        return False
    return subject.layout.around(price.amount.start, subject.at).end > subject.cards[-1].block.start > subject.at


def _is_checkbox(leaf: ContentObject) -> bool:
    return type(leaf) is FormObject and leaf.parent.element.attr("type") == "checkbox"


def _field_name(subject: Subject, at: int) -> str:
    element = subject.objects[at].parent.element
    return (element.attr("name") or element.attr("id") or "").lower() if subject.is_own(at) else ""


def _has_namesake_picture(subject: Subject) -> bool:
    name = subject.heading.text.lower()[:40]
    leaves = (subject.objects[at] for at in subject.window if type(subject.objects[at]) is not TextObject)
    return any((leaf.parent.element.attr("alt") or "").lower().startswith(name) for leaf in leaves)


def _prose_before(subject: Subject, price: Price | None) -> bool:
    """An article reaches its sums of money after paragraphs."""
    leaves = subject.objects[subject.at : price.amount.end] if price else []
    return sum(len(leaf.text) for leaf in leaves if type(leaf) is TextObject and len(leaf.text) > 100) > 800
