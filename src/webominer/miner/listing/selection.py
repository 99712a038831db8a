"""Which of the overlapping groups are the page's products."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

from webominer.miner.candidates.card import Card

_GROUP_BELIEF = 0.5
_BELIEF_WITH_BUTTONS = 0.35
_CARD_BELIEF = 0.25
_SURE = 0.8
_UNPRICED_YIELD = 0.2
_LEAST_GALLERY = 6


def select_cards(groups: Sequence[Sequence[Card]], minimum: int) -> list[Card]:
    """Cards that do not overlap, in page order. The group that explains the most products goes first."""
    accepted = [cards for cards in groups if _is_accepted(cards, minimum)]
    accepted.sort(key=_worth, reverse=True)
    if any(_is_a_gallery(cards) for cards in accepted):
        # Beside products with pictures, a list without any is a part of their cards, a menu or a table of fees.
        sure = [cards for cards in accepted if not _is_plain(cards) or fmean(card.belief for card in cards) >= _SURE]
        accepted = sorted(sure, key=_is_plain)
    holders = _holders(accepted)
    chosen: list[Card] = []
    taken = bytearray(len(accepted[0][0].layout.objects) if accepted else 0)
    for cards in accepted:
        free = [card for card in cards if card not in holders and not any(taken[card.block.start : card.block.end])]
        if 2 * len(free) <= len(cards):
            free = [card for card in free if card.belief >= _SURE]
        for card in free:
            if card.belief >= _CARD_BELIEF or _is_unpriced_twin(card):
                taken[card.block.start : card.block.end] = b"\1" * (card.block.end - card.block.start)
                chosen.append(card)
    return sorted(chosen, key=lambda card: card.block.start)


def _holders(groups: Sequence[Sequence[Card]]) -> set[Card]:
    """Blocks that are a row or a shelf: they hold several whole cards, each with its own link or name."""
    every = [card for cards in groups for card in cards] if len(groups) > 1 else []
    whole = [card for card in every if card.belief >= _GROUP_BELIEF and "price" in card.chosen]
    whole.sort(key=lambda card: card.block.start)
    starts = [card.block.start for card in whole]
    holders = set()
    for outer in every:
        start, end = outer.block.start, outer.block.end
        inside = [
            card
            for card in whole[bisect_left(starts, start) : bisect_left(starts, end)]
            if card.block.end <= end and 1.5 * (card.block.end - card.block.start) < end - start
        ]
        # A card with variants inside has a name of its own, outside them.
        title = outer.chosen.get("title")
        is_unnamed = title is None or any(card.block.start <= title.start < card.block.end for card in inside)
        products = {(card.chosen["title"].slot, card.chosen["title"].text, card.main_href) for card in inside}
        if is_unnamed and len({slot for slot, _, _ in products}) < len(products):
            holders.add(outer)
    return holders


def _is_accepted(cards: Sequence[Card], minimum: int) -> bool:
    priced = [card for card in cards if "price" in card.chosen and "title" in card.chosen]
    if any(card.is_known for card in priced):
        return True
    if not priced or 6 * len(priced) < len(cards):
        return False
    least = _BELIEF_WITH_BUTTONS if _each_can_be_bought(priced) else _GROUP_BELIEF
    if fmean(card.belief for card in priced) < least:
        return False
    return len(cards) >= minimum or all(_is_borne_out(card) for card in priced)


def _each_can_be_bought(cards: Sequence[Card]) -> bool:
    """Differently named things, each with a cart button of its own, need little else to show for them."""
    names = {card.chosen["title"].text for card in cards if "a cart button" in card.features}
    return len(names) == len(cards) > 2


def _is_plain(cards: Sequence[Card]) -> bool:
    return not any(card.images or card.is_known for card in cards)


def _is_a_gallery(cards: Sequence[Card]) -> bool:
    return sum(card.belief >= _SURE and "an image" in card.features for card in cards) >= _LEAST_GALLERY


def _is_unpriced_twin(card: Card) -> bool:
    """A card that lacks nothing of its group's but the price."""
    features = card.features
    is_whole = "an image" in features and "a link" in features and features.get("title in an unusual slot") == 0
    return is_whole and card.belief > 0 and not card.candidates["amount"] and features["title agrees"] > 0.5


def _is_borne_out(card: Card) -> bool:
    features = card.features
    is_named_a_product = "class:product" in features or "outer class:product" in features
    return "a cart button" in features or (is_named_a_product and "an image" in features)


def _worth(cards: Sequence[Card]) -> float:
    """The products that the group is expected to yield. A whole card beats a part of it, which has fewer roles."""
    slots = Counter(card.chosen["title"].slot for card in cards if "title" in card.chosen)
    usual = max(slots, key=slots.__getitem__)
    cards = [card for card in cards if "title" in card.chosen and card.chosen["title"].slot == usual]
    return sum({_identity(card): _yield_of(card) for card in cards}.values())


def _yield_of(card: Card) -> float:
    expected = card.belief**3 * (1 + 0.05 * len(card.chosen)) - 0.3
    return max(expected, _UNPRICED_YIELD) if _is_unpriced_twin(card) else expected


def _identity(card: Card) -> Hashable:
    return card.main_href, *(card.chosen[role].text for role in ("title", "price") if role in card.chosen)
