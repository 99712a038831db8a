"""Whether a page is about one product, rather than a list, an article or anything else with a heading."""

import re
from collections import Counter
from collections.abc import Sequence

from webominer.miner.blocks.hints import hints_of
from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.arithmetic import is_explained
from webominer.miner.candidates.card import Candidate, Card, offered
from webominer.miner.candidates.scoring import ranked
from webominer.miner.detail.subject import AROUND, UNSEEN, Subject
from webominer.miner.listing.card_score import main_cards
from webominer.miner.model import Features, holding
from webominer.page.embedded import EmbeddedData
from webominer.page.objects import BUTTON, HEADING, ContentObject, FormObject, Separator, TextObject

_OTHER_TYPES = frozenset(
    ("article", "newsarticle", "blogposting", "jobposting", "recipe", "collectionpage", "searchresultspage")
)
_FIELDS = ("qty", "quantity", "product_id", "products_id", "productid", "add-to-cart", "id_product", "asin", "sku")
_PRODUCT_PATH = re.compile(
    r"/(?:p|dp|ip|pd|itm|item|produ[ckit]\w*|tovar|urun)[/_.-]\w|(?:products?_?|item|sku)id=", re.IGNORECASE
)
_LIST_PATH = re.compile(
    r"/(?:c|s|collections|categor\w+|kategor\w+|search\w*|blogs?|news)(?:[/.?]|$)|[?&](?:q|page|sort)=", re.IGNORECASE
)
_RESULTS = re.compile(
    r"\bresult|résultat|risultat|ergebnis|treffer|найдено|\d (?:products|produ[kit]\w+|товар)", re.IGNORECASE
)
_WORDS = frozenset(("among words", "in a sentence", "an unknown caption", "words lead up to it and go on", "hidden"))
_NEAR = 25
_LEAST_GRID = 12
_LEAST_FILTERS = 10


def claims_a_product(data: EmbeddedData) -> bool:
    """Whether the page's data puts any product forward as its subject. List pages do so too at times."""
    return _is_tagged(data) or 0 < sum(not item.is_nested for item in data.marked) < _LEAST_GRID


def has_room_for_an_offer(layout: Layout, cards: Sequence[Card], in_card: bytearray) -> bool:
    """Whether a bare amount comes before the cards, or they leave enough of the page for a product of its own."""
    for amount in offered(layout, 0, cards[len(cards) // 4].block.start):
        element = layout.objects[amount.start].parent
        is_bare = amount.is_marked and not amount.range_end and len(amount.before + amount.after) < 10
        if is_bare and not (in_card[amount.start] or element.flags & (UNSEEN | AROUND) or _is_a_choice(element)):
            return True
    return cards[-1].block.end - cards[0].block.start < 0.6 * len(layout.objects) and not main_cards(cards[::4])


def may_be_a_product_page(subject: Subject) -> bool:
    """A quick look, which spares most list pages the rest: something between the heading and the cards must sell."""
    first = next((card.block.start for card in subject.cards if card.block.start > subject.at), None)
    if first is None or len(subject.cards) < 3 or subject.marked or _PRODUCT_PATH.search(subject.content.url or ""):
        return True
    near = (x for x in offered(subject.layout, max(0, subject.at - _NEAR), first) if x.is_marked and not x.range_end)
    return (
        any(not _is_a_choice(subject.objects[each.start].parent) and subject.is_own(each.start) for each in near)
        or any(each.start < first and _name(each).startswith(_FIELDS) for each in subject.controls)
        or (len(subject.cards) < 2 * _LEAST_GRID and "out_of_stock" in subject.said)
    )


def _is_a_choice(element: Separator) -> bool:
    """A filter's amounts, and a banner's, are there to be clicked."""
    return element.link is not None or "label" in (element.tag, element.parent.tag, element.parent.parent.tag)


def evidence(subject: Subject, card: Card, codes: dict[str, list[str]]) -> Features:
    prices = [each for each in card.candidates["amount"] if each.amount and subject.is_own(each.start)]
    price = next((each for odds, each in ranked(card, "price")[:1] if each in prices and odds > 0), None)
    is_near = price and subject.distance(price.start) <= _NEAR and subject.is_shown(price.start)
    near = price if price and is_near and not is_explained(price) and price.features.get("among words", 0) < 1 else None
    path, heading = (subject.content.url or "").partition("//")[2], subject.heading
    holds = {
        "bias": True,
        "a price near the heading": near is not None,
        "a price further off": price is not None and near is None and "in the title" not in price.features,
        "cards follow the heading": _cards_follow(subject, near),
        "a product's address": bool(_PRODUCT_PATH.search(path)),
        "a list's address": bool(_LIST_PATH.search(path)) and not _PRODUCT_PATH.search(path),
        "only the data names it": "only in the data" in heading.features,
        "a card has its name": any(card.chosen["title"].text == heading.text for card in subject.cards),
        "several products are marked": len({x.product.title for x in subject.data.marked[:50] if not x.is_nested}) > 3,
        "a list comes before the heading": sum(card.block.start < subject.at for card in subject.cards) >= _LEAST_GRID,
        "the heading leads away": "in another link" in heading.features,
        "no heading": not heading.element.flags & HEADING,
        **_of_data(subject, prices, codes),
        **_of_an_offer(subject, codes),
        **_of_other_pages(subject, prices),
        **(_of_the_price(subject, price) if price else {}),
    }
    features = holding(holds)
    features["the heading's length"] = heading.features.get("length", 0.0)
    features["a doubtful heading"] = float(heading.scores["title"] < 4)
    features["the price's score"] = min(price.scores["price"] / 8, 1.0) if price else 0.0
    return features


def _of_data(subject: Subject, prices: list[Candidate], codes: dict[str, list[str]]) -> dict[str, bool]:
    marked = [item.product for item in subject.marked]
    return {
        "marked as a product": bool(marked),
        "marked with an offer": any(
            x.availability or x.sku or x.variants or (x.price and not x.price_is_from) for x in marked
        ),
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
        "sold out, right after the heading": _is_sold_out(subject),
        "a stock phrase": any(subject.distance(at) < _NEAR for at in stock),
        "a captioned code": 0 < len(set(codes.get("sku") or codes.get("gtin") or codes.get("mpn") or ())) <= 3,
        "a description or specifications": "description" in said or "specifications" in said,
        "a picture named as the heading": _has_namesake_picture(subject),
        "the address holds its code": any(subject.address.holds(each[0]) for each in codes.values()),
    }


def _of_other_pages(subject: Subject, prices: list[Candidate]) -> dict[str, bool]:
    said, controls = subject.said, subject.controls if subject.cards else []
    carts = len(said.get("cart", ()))
    return {
        "many cart buttons": carts > 3 and len({price.text for price in prices}) > 3,
        "rows with a name and a cart button each": sum(map(_is_sold_by_name, subject.rows)) > 2,
        "a grid of cards with no shelf's name": _has_grid(subject),
        "filters": sum(each.element.attr("type") == "checkbox" for each in controls) >= _LEAST_FILTERS,
        "a stated number of results": len(subject.cards) > 0 and _counts_results(subject),
        "the heading counts results": _RESULTS.search(subject.heading.text) is not None,
        "a sort control": any(each.tag == "select" and re.search("sort|order", _name(each)) for each in controls),
        "words of a job or a post": not carts and len(said.get("job", ())) + len(said.get("post", ())) > 1,
        "the home page": subject.address.is_home,
    }


def _of_the_price(subject: Subject, price: Candidate) -> dict[str, bool]:
    is_bare = _WORDS.isdisjoint(price.features) and not is_explained(price) and subject.distance(price.start) <= _NEAR
    return {
        "the price is named as one": bool(price.features.keys() & {"class:price", "before:price", "before:now"}),
        "the price is in another part of the page": _is_apart(subject, price),
        "the price is one row's of several": any(
            row.block.start <= price.start < row.block.end for row in subject.rows
        ),
        "the price is among words": "among words" in price.features and "class:price" not in price.features,
        "the price is in a card that leads away": any(
            card.block.start <= price.start < card.block.end for card in subject.neighbours.links
        ),
        "a bare price, and cards on a shelf": is_bare and len(subject.cards) > 0 and not main_cards(subject.cards),
        "a control follows the price": any(map(_is_a_control, subject.objects[price.end : price.end + _NEAR // 2])),
        "prose before the price": not subject.marked and _prose_before(subject, price),
    }


def _is_sold_by_name(row: Card) -> bool:
    """The rows of one product's variants mostly have only a size or a colour."""
    return "a cart button" in row.features and row.chosen["title"].text.count(" ") > 1


def _is_sold_out(subject: Subject) -> bool:
    """Such a product often has no price. A list's filter offers "in stock" as well."""
    said = (at for at in subject.said.get("out_of_stock", ()) if not _is_a_choice(subject.objects[at].parent))
    is_denied = any(subject.distance(at) < _NEAR for at in subject.said.get("in_stock", ()))
    return not is_denied and any(at > subject.at and subject.distance(at) < _NEAR // 2 for at in said)


def _is_a_control(leaf: ContentObject) -> bool:
    return bool(leaf.flags & BUTTON) or (type(leaf) is FormObject and leaf.parent.element.attr("type") != "checkbox")


def _is_tagged(data: EmbeddedData) -> bool:
    kind = data.meta.get("og:type", "").lower()
    return kind.endswith(("product", "product.item", ":item")) or bool(data.open_graph.prices)


def _cards_follow(subject: Subject, price: Candidate | None) -> bool:
    """On a list page the cards come before any offer that is the heading's own."""
    after = [card.block.start for card in subject.cards if card.block.start > subject.at]
    if not after:
        return len(subject.cards) > 2 and price is None
    if price is not None:
        return price.start > after[0]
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


def _is_apart(subject: Subject, price: Candidate) -> bool:
    """Before the heading, and with nothing smaller around both than what also holds the cards."""
    if price.start > subject.at or not subject.cards:
        return False
    return subject.layout.around(price.start, subject.at).end > subject.cards[-1].block.start > subject.at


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


def _prose_before(subject: Subject, price: Candidate) -> bool:
    """An article reaches its sums of money after paragraphs."""
    leaves = subject.objects[subject.at : price.end]
    return sum(len(leaf.text) for leaf in leaves if type(leaf) is TextObject and len(leaf.text) > 100) > 800


def _counts_results(subject: Subject) -> bool:
    leaves = subject.objects[max(0, subject.at - 5) : subject.at + _NEAR]
    return any(type(leaf) is TextObject and _RESULTS.search(leaf.text[:60]) for leaf in leaves)
