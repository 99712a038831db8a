"""Whether a block is a product card."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from webominer.miner.blocks.hints import hints_of
from webominer.miner.candidates.card import Card
from webominer.miner.method import Method
from webominer.miner.model import Features, holding, probability, score
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import FormObject, Separator, TextObject

_ZONES = {
    flag.NAVIGATION | flag.HEADER | flag.FOOT: "outside the body",
    flag.ASIDE: "aside",
    flag.DIALOG | flag.HIDDEN: "hidden",
    flag.BUTTON | flag.OPTION: "in a control",
}
_WORDS = {"cart": "a cart button", "job": "words of a job", "post": "words of a post"}
_WORDS["no_sale"] = "words of other money"
_WORDS |= dict.fromkeys("action in_stock out_of_stock preorder no_price reviews sku mpn shipping".split(), "shop words")
_CAPTIONS = ("before:price", "before:now", "before:cash", "after:cash", "before:with_tax", "after:with_tax")
_OPEN_TO_ALL = re.compile(r"\([mwfhk]/[mwfhk](?:/[dx])?\)", re.IGNORECASE)
"""How job titles end in much of Europe."""
_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\$\{.*\}|<%.*%>|\[\[.*\]\]")
_CLASSES = frozenset(("product", "item", "post", "menu", "filter", "promotion"))
_NEAR_CLASSES = frozenset(("product", "post", "filter"))
_OUTER_CLASSES = _NEAR_CLASSES | {"menu", "shelf", "side"}
_MOST_OF_A_PAGE, _LONGEST_SHELF = 0.45, 200
_ASIDE_SHARE = 0.15
"""What a card in a side box counts for, against one in the middle."""
_LEAST_HIDDEN = 8
_APART = flag.NAVIGATION | flag.HEADER | flag.FOOT | flag.ASIDE | flag.DIALOG
_POOLED = ["an image", "a link", "a price", "a cart button", "price among words", "price in a price class"]
_POOLED += ["title agrees", "title in a link", "words of a job", "words of a post", "many amounts"]
_POOLED += ["a picture and a plain price", "price is captioned", "words of other money", "nothing to see or press"]


def weigh_cards(cards: Sequence[Card], method: Method) -> None:
    leaders = [card for card in cards if card.leader is card]
    outer = {parent: _surroundings(parent) for parent in {card.block.element.parent for card in leaders}}
    for card in leaders:
        card.features = (
            {"bias": 1.0} | outer[card.block.element.parent] | _markup(card) | _wording(card) | _fields(card)
        )
    group = _group(cards, leaders)
    titles = Counter(card.chosen["title"].slot for card in cards if "title" in card.chosen)
    for card in leaders:
        features = card.features = card.features | group
        if "title" in card.chosen:
            features["title in an unusual slot"] = 1 - titles[card.chosen["title"].slot] / max(titles.values())
            is_whole = "an image" in features and "a link" in features and not features["title in an unusual slot"]
            if is_whole and "price" not in card.chosen and features["title agrees"] > 0.5 and len(cards) > 2:
                features["an unpriced twin"] = 1.0
            if card.is_known and "price" in card.chosen:
                features["a known template"] = 1.0
    beliefs = {card: probability(score(card.features, method.weights["card"])) for card in leaders}
    for card in cards:
        card.features = card.leader.features
        if "title" in card.chosen and not _PLACEHOLDER.search(card.chosen["title"].text, 0, 200):
            card.belief = beliefs[card.leader]


def main_cards(cards: Sequence[Card]) -> set[Card]:
    """The page's own list: not a carousel or a menu, and not a side box or a small shelf beside a longer list."""
    places = {parent: _surroundings(parent) for parent in {card.block.element.parent for card in cards}}
    lists: dict[tuple[float, int], list[Card]] = {}
    for card in cards:
        element = card.block.element
        outer = places[element.parent]
        if not element.flags & _APART and outer.keys().isdisjoint(("outer class:shelf", "outer class:menu")):
            is_aside = "outer class:side" in outer or element.flags & flag.HIDDEN
            lists.setdefault((_ASIDE_SHARE if is_aside else 1.0, element.path), []).append(card)
    # A script may show a hidden list, but a few hidden cards are a dialog's.
    lists = {key: x for key, x in lists.items() if len(x) >= _LEAST_HIDDEN or not x[0].flags & flag.HIDDEN}
    most, share = max(((key[0] * len(each), key[0]) for key, each in lists.items()), default=(0.0, 0.0))
    return {card for key, each in lists.items() if key[0] == share and 2 * share * len(each) >= most for card in each}


def _surroundings(parent: Separator) -> Features:
    """What the elements around a group are named for. Those around most of the page are named for anything in it."""
    features: Features = {}
    page = parent.tree.separators[0]
    for level in range(6):
        if parent.tag in ("body", "html", "main"):
            break
        is_small = parent.end - parent.start < max(_LONGEST_SHELF, _MOST_OF_A_PAGE * page.end)
        for hint in hints_of(f"{parent.classes} {parent.element.attr('id') or ''}") & _OUTER_CLASSES:
            if level < 3 if hint in _NEAR_CLASSES else is_small or level == 0:
                features[f"outer class:{hint}"] = 1.0
        parent = parent.parent
    return features


def _markup(card: Card) -> Features:
    block, layout = card.block, card.layout
    features = {name: 1.0 for bits, name in _ZONES.items() if block.element.flags & bits}
    inner, hints = block.element, card.hints(block.element)
    while len(inner.children) == 1 and not hints & _CLASSES:
        inner = inner.children[0]
        hints = card.hints(inner)
    features |= {f"class:{hint}": 1.0 for hint in hints & _CLASSES}
    features["unlike its group"] = 1 - block.likeness
    facts = {"a run of siblings": block.is_run, "a table row": block.element.tag == "tr", "a link": card.main_href}
    if (count := len({candidate.text for candidate in card.candidates["amount"]})) > 3:
        features["many amounts"] = math.log(count / 3)
    return features | holding(facts | {"one text alone": layout.name_count(block.start, block.end) <= 1})


def _wording(card: Card) -> Features:
    features: Features = {}
    length = 0
    for leaf in card.leaves:
        if type(leaf) is TextObject:
            length += len(leaf.text)
            if leaf.text[-1] == ")" and _OPEN_TO_ALL.search(leaf.text, len(leaf.text) - 12):
                features["words of a job"] = 1.0
            for meaning in meanings(leaf.text) if len(leaf.text) < 36 else ():
                if meaning in _WORDS:
                    features[_WORDS[meaning]] = 1.0
        elif type(leaf) is FormObject:
            element = leaf.parent.element
            features["a control"] = 1.0
            if element.attr("type") in ("radio", "checkbox"):
                features["a choice"] = 1.0
            elif "cart" in meanings(element.attr("value") or element.attr("aria-label") or ""):
                features["a cart button"] = 1.0
    if not card.hrefs and not card.images and features.keys().isdisjoint(("a control", "a cart button", "shop words")):
        features["nothing to see or press"] = 1.0
    if length > 400:
        features["much text"] = math.log(length / 400)
    return features


def _fields(card: Card) -> Features:
    features: Features = {}
    if (image := card.chosen.get("image")) or card.images:
        features["an image" if image and "photo" in image.features else "a doubtful image"] = 1.0
    if title := card.chosen.get("title"):
        said = title.features
        features["title agrees"] = max(said.get("agrees with alt", 0.0), said.get("agrees with address", 0.0))
        features["title in a link"] = float("is the main link" in said or "in the main link" in said)
        features["title's score"] = max(-6.0, min(title.scores["title"], 6.0)) / 6
        features["title is short"] = max(0.0, -said["length"])
        for name in ("a label", "a sentence", "very long", "an attribute", "holds an amount", "a caption"):
            if name in said:
                features[f"title:{name}"] = said[name]
    if price := card.chosen.get("price"):
        said = price.features
        if "ends the title" in said:
            features.pop("title:holds an amount", None)
        features["a price"] = 1.0
        features["price's score"] = min(price.scores["price"], 6.0) / 6
        is_caption = any(said.get(name) == 1 for name in _CAPTIONS) and said.get("among words", 0.0) < 1.5
        features["price among words"] = said.get("among words", 0.0) * (not is_caption) + said.get("in the title", 0.0)
        features["price in a price class"] = float("class:price" in said or "outer class:price" in said)
        features["price is captioned"] = said.get("before:price", 0.0)
        if "no sign" not in said and not features["price among words"]:
            features["a plain price"] = 1.0
            features["a picture and a plain price"] = features.get("an image", 0.0)
        features["price is a saving"] = said.get("negative", 0.0)
        features["no sign"] = said.get("no sign", 0.0)
        features["a range"] = said.get("low end", 0.0)
    if "old_price" in card.chosen:
        features["an old price"] = 1.0
    elif card.candidates["amount"]:
        features["amounts but no price"] = float("price" not in card.chosen)
    return features


def _group(cards: Sequence[Card], leaders: Sequence[Card]) -> Features:
    size = len(cards)
    features = {
        f"group:{name}": sum([c.weight * c.features.get(name, 0.0) for c in leaders]) / size for name in _POOLED
    }
    # Variants share a name, and differ in picture and address.
    titles = {
        (card.chosen["title"].text, card.main_href and "image" in card.chosen and card.chosen["image"].text)
        for card in cards
        if "title" in card.chosen
    }
    links = [card.main_href for card in cards if card.main_href]
    features["group:size"] = math.log(max(2, min(len(titles), 16)) / 4)
    features["under a heading about delivery"] = float(cards[0].layout.is_about_delivery)
    features["group:titles repeat"] = 1 - len(titles) / size
    features["group:links repeat"] = 1 - len(set(links)) / len(links) if links else 0.0
    return features
