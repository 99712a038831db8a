"""Whether a page is about one product, rather than a list, an article or anything else with a heading."""

import math
import re
from collections import Counter

from webominer.miner.blocks.hints import hints_of
from webominer.miner.detail.price_features import LEAST_SCORE, Price
from webominer.miner.detail.subject import Subject
from webominer.page.amounts import Amount
from webominer.page.embedded import EmbeddedData
from webominer.page.objects import Separator, TextObject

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
    "the data's code is shown": 2.0,
    "a quantity or product field": 1.0,
    "a stock phrase": 1.5,
    "a captioned code": 1.5,
    "a description or specifications": 1.0,
    "a picture named as the heading": 1.0,
    "the address holds its code": 1.5,
    "cards follow the heading": -4.0,
    "the price is one row's of several": -5.0,
    "many cart buttons": -2.0,
    "a grid of cards with no shelf's name": -2.5,
    "the price is in another part of the page": -3.0,
    "filters": -1.5,
    "only the cards are for sale": -1.5,
    "a former price": 1.0,
    "a sort control": -1.5,
    "marked as something else": -2.5,
    "words of a job or a post": -1.5,
    "prose before the price": -2.0,
    "the home page": -3.0,
}

_OTHER_TYPES = frozenset(
    ("article", "newsarticle", "blogposting", "jobposting", "recipe", "collectionpage", "searchresultspage")
)
_OF_AN_OFFER = frozenset(
    ("marked as a product", "tagged as a product", "in a script's state", "a cart button", "a captioned code")
) | {"a quantity or product field", "the address holds its code"}
_FIELDS = ("qty", "quantity", "product_id", "products_id", "productid", "add-to-cart", "id_product", "asin", "sku")
_NEAR = 25
_LEAST_GRID = 12
_LEAST_FILTERS = 10


def claims_a_product(data: EmbeddedData) -> bool:
    """Whether the page's data puts any product forward as its subject. List pages do so too at times."""
    return _is_tagged(data) or 0 < sum(not item.is_nested for item in data.marked) < _LEAST_GRID


def may_be_a_product_page(subject: Subject, amounts: list[Amount]) -> bool:
    """A quick look, which spares most list pages the rest: something between the heading and the cards must sell."""
    first = next((card.block.start for card in subject.cards if card.block.start > subject.at), None)
    if first is None or len(subject.cards) < 3 or subject.marked:
        return True
    near = [each for each in amounts if subject.at - _NEAR < each.start < first and each.sign and not each.range_end]
    is_priced = any(not _is_a_choice(subject.objects[each.start].parent) for each in near)
    return is_priced or any(each.start < first and _name(each).startswith(_FIELDS) for each in subject.controls)


def _is_a_choice(element: Separator) -> bool:
    """A filter's amounts, and a banner's, are there to be clicked."""
    return element.link is not None or "label" in (element.tag, element.parent.tag, element.parent.parent.tag)


def evidence(subject: Subject, prices: list[Price], codes: dict[str, list[str]]) -> set[str]:
    """The names in `WEIGHTS` that hold."""
    price = prices[0] if prices and prices[0].score > LEAST_SCORE else None
    near = price if price and price.score > -1.5 and "among words" not in price.features else None
    holds = {
        "bias": True,
        "a price near the heading": near is not None,
        "a price further off": price is not near,
        "cards follow the heading": _cards_follow(subject, near),
        **_of_data(subject, prices, codes),
        **_of_an_offer(subject, codes),
        **_of_other_pages(subject, prices),
        **(_of_the_price(subject, price, prices) if price else {}),
    }
    signs = {name for name, is_true in holds.items() if is_true}
    return signs | {"only the cards are for sale"} if subject.cards and signs.isdisjoint(_OF_AN_OFFER) else signs


def belief(signs: set[str]) -> float:
    return 1 / (1 + math.exp(-sum(WEIGHTS[name] for name in signs)))


def _of_data(subject: Subject, prices: list[Price], codes: dict[str, list[str]]) -> dict[str, bool]:
    marked = [item.product for item in subject.marked]
    return {
        "marked as a product": bool(marked),
        "marked with an offer": any(product.availability or product.sku for product in marked),
        "marked as something else": not marked and bool(subject.data.types & _OTHER_TYPES),
        "tagged as a product": _is_tagged(subject.data),
        "in a script's state": any("in a script's state" in price.features for price in prices),
        "the data's code is shown": any(product.sku in codes.get("sku", ()) for product in marked),
    }


def _of_an_offer(subject: Subject, codes: dict[str, list[str]]) -> dict[str, bool]:
    said = subject.said
    stock = [*said.get("in_stock", ()), *said.get("out_of_stock", ()), *said.get("no_price", ())]
    return {
        "a cart button": any(subject.distance(at) < 4 * _NEAR for at in said.get("cart", ())),
        "a quantity or product field": any(_name(control).startswith(_FIELDS) for control in subject.controls),
        "a stock phrase": any(subject.distance(at) < _NEAR for at in stock),
        "a captioned code": 0 < len(set(codes.get("sku") or codes.get("gtin") or codes.get("mpn") or ())) <= 3,
        "a description or specifications": "description" in said or "specifications" in said,
        "a picture named as the heading": _has_namesake_picture(subject),
        "the address holds its code": any(subject.address.holds(each[0]) for each in codes.values()),
    }


def _of_other_pages(subject: Subject, prices: list[Price]) -> dict[str, bool]:
    said, controls = subject.said, subject.controls if len(subject.cards) > 2 else []
    carts = len(said.get("cart", ()))
    return {
        "many cart buttons": carts > 5 and len({price.value for price in prices}) > 5,
        "a grid of cards with no shelf's name": _has_grid(subject),
        "filters": sum(each.element.attr("type") == "checkbox" for each in controls) >= _LEAST_FILTERS,
        "a sort control": any(each.tag == "select" and re.search("sort|order", _name(each)) for each in controls),
        "words of a job or a post": not carts and len(said.get("job", ())) + len(said.get("post", ())) > 1,
        "the home page": subject.address.is_home,
    }


def _of_the_price(subject: Subject, price: Price, prices: list[Price]) -> dict[str, bool]:
    beside = [other for other in prices if abs(other.amount.start - price.amount.start) < 8]
    return {
        "the price is named as one": bool(price.features.keys() & {"class:price", "said:price", "said:now"}),
        "the price is in another part of the page": _is_apart(subject, price),
        "the price is one row's of several": any(
            row.block.start <= price.amount.start < row.block.end for row in subject.rows
        ),
        "a former price": any(other.features.keys() & {"struck", "said:old"} for other in beside),
        "prose before the price": not subject.marked and _prose_before(subject, price),
    }


def _is_tagged(data: EmbeddedData) -> bool:
    kind = data.meta.get("og:type", "").lower()
    return kind.endswith(("product", "product.item", ":item")) or bool(data.open_graph.prices)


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
    paths = Counter(card.block.element.path for card in subject.cards if card.images)
    path, count = next(iter(paths.most_common(1)), (0, 0))
    if count < _LEAST_GRID:
        return False
    first = next(card.block for card in subject.cards if card.block.element.path == path)
    named = (at for word in ("related", "description", "specifications") for at in subject.said.get(word, ()))
    return not any(subject.at < at < first.start for at in named) and not _is_in_shelf(first.element, subject.at)


def _is_apart(subject: Subject, price: Price) -> bool:
    """Before the heading, and with nothing smaller around both than what also holds the cards."""
    if price.amount.start > subject.at or not subject.cards:
        return False
    return subject.layout.around(price.amount.start, subject.at).end > subject.cards[-1].block.start > subject.at


def _is_in_shelf(element: Separator, heading_at: int) -> bool:
    while element.depth and not element.start <= heading_at < element.end:
        if "shelf" in hints_of(element.classes):
            return True
        element = element.parent
    return False


def _name(control: Separator) -> str:
    return (control.element.attr("name") or control.element.attr("id") or "").lower()


def _has_namesake_picture(subject: Subject) -> bool:
    name = subject.heading.text.lower()[:40]
    leaves = (subject.objects[at] for at in subject.window if type(subject.objects[at]) is not TextObject)
    return any((leaf.parent.element.attr("alt") or "").lower().startswith(name) for leaf in leaves)


def _prose_before(subject: Subject, price: Price) -> bool:
    """An article reaches its sums of money after paragraphs."""
    leaves = subject.objects[subject.at : price.amount.end]
    return sum(len(leaf.text) for leaf in leaves if type(leaf) is TextObject and len(leaf.text) > 100) > 800
