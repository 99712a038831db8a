"""Cards so plain that the groups inside and around them need not be read."""

from bisect import bisect_left
from collections.abc import Sequence

from webominer.miner.blocks.groups import Block
from webominer.miner.candidates.card import Card

_PLAIN_BELIEF = 0.8
_PLAIN_SHARE = 0.8


def beyond_doubt(cards: Sequence[Card]) -> list[Card]:
    """Those that are plainly one whole product each, if nearly all of the group are."""
    plain = [card for card in cards if card.belief > _PLAIN_BELIEF and "image" in card.chosen and _is_single(card)]
    is_usual = len(plain) >= _PLAIN_SHARE * sum(bool(card.chosen) for card in cards)
    return plain if is_usual and len({card.main_href for card in plain}) > 3 else []


def _is_single(card: Card) -> bool:
    values = {candidate.text for candidate in card.candidates["amount"]}
    return len(values) <= 4 and len({href.partition("?")[0] for href in card.hrefs.values()}) <= 6


def is_settled(blocks: Sequence[Block], cards: Sequence[Card]) -> bool:
    """Whether each block is a part of a card with no picture of its own, or the blocks are rows of cards."""
    rows = short_rows = 0
    for block in blocks:
        first, last = (bisect_left(cards, at, key=lambda card: card.block.start) for at in (block.start, block.end))
        card = cards[last - 1] if last else None
        is_part = card and card.block.start <= block.start and block.end <= card.block.end
        if last - first > 1:
            rows += 1
        elif not (card and is_part and not card.layout.image_count(block.start, block.end)):
            if last == first:
                return False
            short_rows += 1
    return short_rows <= rows
