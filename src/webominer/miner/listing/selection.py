"""Which of the overlapping groups are the page's products."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain
from statistics import fmean

from webominer.miner.candidates.card import Card, covered
from webominer.miner.method import Method
from webominer.miner.model import Features, holding, score

_CARD_BELIEF = 0.25
_SURE = 0.8
_LEAST_GALLERY = 6
_SHORT = 3


def select_cards(groups: Sequence[Sequence[Card]], method: Method, beside: Sequence[Card] = ()) -> list[Card]:
    """Cards that overlap neither each other nor those `beside`. The group that explains the most goes first."""
    has_gallery = any(_is_a_gallery(cards) for cards in (*groups, beside))
    accepted = []
    for cards in groups:
        if features := _group_features(cards, method.minimum, has_gallery):
            for card in cards:
                card.group = features
            if score(features, method.weights["group"]) > 0:
                accepted.append(cards)
    accepted.sort(key=lambda cards: -score(worth(cards), method.weights["worth"]))
    if not accepted:
        return list(beside)
    holders, chosen, taken = _holders(accepted, groups), list(beside), covered(accepted[0][0].layout, beside)
    for cards in accepted:
        free = [card for card in cards if card not in holders and taken.is_free(card.block.start, card.block.end)]
        for card in free:
            if card.belief >= (_CARD_BELIEF if 2 * len(free) > len(cards) else _SURE):
                taken.add(card.block.start, card.block.end)
                chosen.append(card)
    return sorted(chosen, key=lambda card: card.block.start)


def _group_features(cards: Sequence[Card], minimum: int, has_gallery: bool) -> Features:
    """Empty for a group that cannot be a list: one with no prices, or too short with nothing to support it."""
    priced = [card for card in cards if "price" in card.chosen and "title" in card.chosen]
    is_known = any(card.is_known for card in priced)
    is_supported = all(map(_is_supported, priced))
    is_short = len(cards) < minimum and not is_supported and not is_known
    if not priced or (is_short and (minimum > _SHORT or not _is_in_a_shop(priced[0]))):
        return {}
    belief = min(max(fmean(card.belief for card in priced), 0.01), 0.99)
    for_sale = {card.chosen["title"].text for card in priced if "a cart button" in card.features}
    is_in_titles = all(card.chosen["price"].start == card.chosen["title"].start for card in priced)
    facts = {
        "bias": True,
        "a known template": is_known,
        "each can be bought": len(for_sale) == len(priced) > 2,
        "few have a price": 6 * len(priced) < len(cards) or (2 * len(priced) <= len(cards) and is_in_titles),
        "no pictures, beside a gallery": has_gallery and not any(card.images for card in cards),
        "short": len(cards) < _SHORT,
        "a few, beside a gallery": _SHORT <= len(cards) < _LEAST_GALLERY and has_gallery,
        "short, beside a gallery": len(cards) < _SHORT and has_gallery,
        "short, with no cart button or product class": is_short,
    }
    return {"its cards' odds": math.log(belief / (1 - belief))} | holding(facts)


def _holders(accepted: Sequence[Sequence[Card]], groups: Sequence[Sequence[Card]]) -> set[Card]:
    """Accepted blocks that are a row or a shelf: they hold several whole cards, each with its own link or name."""
    every = [card for cards in groups for card in cards] if len(groups) > 1 else []
    whole = sorted((c for c in every if c.belief >= 0.1 and "price" in c.chosen), key=lambda card: card.block.start)
    starts = [card.block.start for card in whole]
    holders = set()
    for outer in chain.from_iterable(accepted):
        start, end = outer.block.start, outer.block.end
        inside = [
            card
            for card in whole[bisect_left(starts, start) : bisect_left(starts, end)]
            if card.block.end <= end and 1.5 * (card.block.end - card.block.start) < end - start
        ]
        # A card with variants inside has a name of its own, outside them.
        title = outer.chosen.get("title")
        likely = [card for card in inside if card.belief >= 0.5]
        is_unnamed = title is None or any(card.block.start <= title.start < card.block.end for card in likely)
        # A shelf has a heading too, but that is no link, and each of its cards has a picture and a link of its own.
        is_a_shelf = title and not title.element.link and len({x.main_href for x in inside if "image" in x.chosen}) > 1
        products = {
            (x.chosen["title"].slot, x.chosen["title"].text, x.main_href) for x in (inside if is_a_shelf else likely)
        }
        if (is_unnamed or is_a_shelf) and len({slot for slot, _, _ in products}) < len(products):
            holders.add(outer)
    return holders


def _is_a_gallery(cards: Sequence[Card]) -> bool:
    return sum(card.belief >= _SURE and "image" in card.chosen for card in cards) >= _LEAST_GALLERY


def _is_supported(card: Card) -> bool:
    features = card.features
    is_named_a_product = "class:product" in features or "outer class:product" in features
    return "a cart button" in features or (is_named_a_product and "an image" in features)


def _is_in_a_shop(card: Card) -> bool:
    signs = ("price in a price class", "price is captioned", "shop words", "an old price", "class:product")
    return any(map(card.features.get, signs)) or card.layout.has_cart


def worth(cards: Sequence[Card]) -> Features:
    """What a group would yield, to choose between groups that overlap. A whole card has more roles than its part."""
    slots = Counter(card.chosen["title"].slot for card in cards if "title" in card.chosen)
    usual = max(slots, key=slots.__getitem__)
    distinct = {_identity(x): x for x in cards if "title" in x.chosen and x.chosen["title"].slot == usual}.values()
    totals = {
        "products": len(distinct),
        "sure products": sum(card.belief**3 for card in distinct),
        "their roles": sum(card.belief**3 * len(card.chosen) for card in distinct),
        "unpriced twins": sum("an unpriced twin" in card.features for card in distinct),
    }
    # Beside products with pictures, a list without any is mostly a part of their cards.
    return {name: math.log1p(total) for name, total in totals.items()} | {
        "no pictures, beside a gallery": cards[0].group.get("no pictures, beside a gallery", 0.0)
    }


def _identity(card: Card) -> Hashable:
    return card.main_href, *(card.chosen[role].text for role in ("title", "price") if role in card.chosen)
