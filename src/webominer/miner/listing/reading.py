"""A page's product cards, from its content objects."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from webominer.miner.blocks.groups import Block, element_groups, priced_children
from webominer.miner.blocks.layout import Layout
from webominer.miner.blocks.lone_cards import leads_to_its_own_page, likely_blocks, odd_siblings, priced_blocks
from webominer.miner.blocks.runs import run_groups
from webominer.miner.candidates.card import Card, cards_of
from webominer.miner.listing.card_score import main_cards, weigh_cards
from webominer.miner.listing.decoding import read_cards
from webominer.miner.listing.known_cards import read_known
from webominer.miner.listing.selection import select_cards
from webominer.miner.method import Method
from webominer.miner.wrapper import Template, Wrapper

_PROBE = 3
_LONG = 12
_HOPELESS_BELIEF = 0.04
_PLAIN_BELIEF = 0.8
_PLAIN_SHARE = 0.8


@dataclass(slots=True)
class Listing:
    cards: list[Card]
    groups: list[list[Card]]
    """Every group that was read, whether or not it was selected."""
    is_known: bool = False
    """Whether the page is built like the shop's earlier list pages, with no new amount outside its cards."""


def read_listing(layout: Layout, method: Method, wrapper: Wrapper) -> Listing:
    read: list[list[Card]] = []
    settled: list[Card] = []
    amounts = wrapper.unexplained(layout)
    priced = priced_children(layout, amounts)
    # The likeliest groups go first: those of a known template, then the largest, then the outermost.
    groups = [(wrapper.fit(layout, each), each) for each in element_groups(layout, priced) + run_groups(layout, priced)]
    for template, blocks in sorted(groups, key=lambda group: (not group[0], -len(group[1]), group[1][0].start)):
        if not _is_settled(blocks, settled) and (template or _is_worth_reading(layout, blocks, method, len(settled))):
            read.append(_read(layout, blocks, method, template))
            settled = sorted(settled + _beyond_doubt(read[-1]), key=attrgetter("block.start"))
    cards = select_cards(read, method)
    alone = priced_blocks(layout, amounts, cards)
    lone = [_read(layout, [block], method, template) for block in alone if (template := wrapper.fit(layout, [block]))]
    odd = odd_siblings(layout, cards)
    lone += [_read(layout, [block], method) for block in odd]
    if len(main_cards(cards)) < _LONG:
        tried = {block.element for block in odd}
        likely = (_read(layout, [each], method) for each in likely_blocks(layout, alone) if each.element not in tried)
        lone += [group for group in likely if leads_to_its_own_page(group[0])]
    cards = select_cards(lone, method, cards) if lone else cards
    return Listing(cards, read + lone, wrapper.knows_list(layout, cards) and not priced_blocks(layout, amounts, cards))


def read_selected(layout: Layout, method: Method, selector: str) -> Listing:
    """The cards that a user's selector names."""
    blocks: list[Block] = []
    for each in layout.content.select(selector):
        if each.end > each.start and (not blocks or each.start >= blocks[-1].end):
            blocks.append(Block(each.start, each.end, each))
    cards = [card for card in _read(layout, blocks, method) if "title" in card.chosen] if blocks else []
    for card in cards:
        card.belief = 1.0
    return Listing(cards, [cards])


def _read(layout: Layout, blocks: Sequence[Block], method: Method, template: Template | None = None) -> list[Card]:
    cards = cards_of(layout, blocks)
    known = read_known(cards, template, method) if template else []
    if surprises := [card for card in cards if not card.is_known]:
        # A few of the known cards are read again beside the others, since slots are judged over a group.
        group = surprises + cards_of(layout, [card.block for card in known[:_PROBE]])
        for card in group:
            card.is_known = template is not None
        read_cards(group, method)
        weigh_cards(group, method)
    return cards


def _is_worth_reading(layout: Layout, blocks: Sequence[Block], method: Method, settled: int) -> bool:
    """A group that shows no pictures is mostly filters or prose, which a few of its blocks show at once."""
    priced = [block for block in blocks if layout.amount_count(block.start, block.end)]
    has_pictures = any(layout.image_count(block.start, block.end) for block in priced)
    if 6 * len(priced) < len(blocks) or (not has_pictures and len(blocks) < _PROBE and settled >= _LONG):
        return False
    if has_pictures or len(priced) < 3 * _PROBE:
        return True
    probe = _read(layout, priced[len(priced) // (2 * _PROBE) :: len(priced) // _PROBE], method)
    return any(card.belief > _HOPELESS_BELIEF for card in probe)


def _beyond_doubt(cards: Sequence[Card]) -> list[Card]:
    """The cards that are plainly one whole product each, if nearly all are. Groups in and around them are not read."""
    plain = [card for card in cards if card.belief > _PLAIN_BELIEF and "image" in card.chosen and _is_single(card)]
    is_usual = len(plain) >= _PLAIN_SHARE * sum(bool(card.chosen) for card in cards)
    return plain if is_usual and len({card.main_href for card in plain}) > 3 else []


def _is_single(card: Card) -> bool:
    values = {candidate.text for candidate in card.candidates["amount"]}
    return len(values) <= 4 and len({href.partition("?")[0] for href in card.hrefs.values()}) <= 6


def _is_settled(blocks: Sequence[Block], cards: Sequence[Card]) -> bool:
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
