"""A page's product cards, from its content objects."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from webominer.miner.listing.belief import weigh_cards
from webominer.miner.listing.blocks import Block, find_groups
from webominer.miner.listing.card import Card
from webominer.miner.listing.decoding import read_cards
from webominer.miner.listing.duplicates import without_repeats
from webominer.miner.listing.layout import Layout
from webominer.miner.listing.lone_cards import known_blocks, leads_to_its_own_page, likely_blocks, odd_siblings
from webominer.miner.listing.method import Method
from webominer.miner.listing.products import products_of
from webominer.miner.listing.selection import select_cards
from webominer.miner.listing.tables import gather_columns
from webominer.miner.wrapper import Wrapper
from webominer.page.amounts import find_amounts
from webominer.page.content import read_content
from webominer.page.walk import walk
from webominer.tuples import Product


@dataclass(slots=True)
class Listing:
    cards: list[Card]
    products: list[Product]
    """One for each card."""


def read_layout(html: bytes | str, url: str | None) -> Layout:
    content = read_content(html, url)
    layout = Layout(content, find_amounts(content))
    if gather_columns(layout):
        content.objects, content.separators = walk(content.document)
        return Layout(content, find_amounts(content))
    return layout


def read_listing(layout: Layout, method: Method, wrapper: Wrapper) -> Listing:
    groups = find_groups(layout)
    known = [blocks for blocks in groups if wrapper.template_of(layout, blocks)]
    cards = select_cards([_read(layout, blocks, method, is_known=True) for blocks in known], method.minimum)
    others = [blocks for blocks in groups if blocks not in known and not _is_explained(blocks, cards)]
    if others:
        cards = select_cards([cards, *(_read(layout, blocks, method) for blocks in others)], method.minimum)
    if wrapper.templates:
        alone = [block for block in known_blocks(layout, wrapper) if not _is_explained([block], cards)]
        lone = select_cards([_read(layout, [block], method, is_known=True) for block in alone], method.minimum)
        cards = sorted(cards + lone, key=lambda card: card.block.start)
    heroes = [_read(layout, [block], method) for block in odd_siblings(layout, cards)]
    cards = sorted(cards + select_cards(heroes, method.minimum), key=lambda card: card.block.start)
    if not cards:
        likely = [_read(layout, [block], method) for block in likely_blocks(layout)]
        cards = select_cards([group for group in likely if leads_to_its_own_page(group[0])], method.minimum)
    return listing_of(cards, method)


def read_selected(layout: Layout, method: Method, selector: str) -> Listing:
    """The cards that a user's selector names."""
    matched, blocks = set(layout.content.document.select(selector)), list[Block]()
    for each in layout.content.separators:
        if each.element in matched and each.end > each.start and (not blocks or each.start >= blocks[-1].end):
            blocks.append(Block(each.start, each.end, each))
    cards = [card for card in _read(layout, blocks, method) if "title" in card.chosen] if blocks else []
    for card in cards:
        card.belief = 1.0
    return listing_of(cards, method)


def read_groups(layout: Layout, method: Method) -> list[list[Card]]:
    return [_read(layout, blocks, method) for blocks in find_groups(layout)]


def listing_of(cards: list[Card], method: Method) -> Listing:
    products = products_of(cards, method)
    kept = without_repeats(cards, products)
    return Listing([cards[at] for at in kept], [products[at] for at in kept])


def _read(layout: Layout, blocks: Sequence[Block], method: Method, is_known: bool = False) -> list[Card]:
    cards = read_cards(layout, blocks, method)
    for card in cards:
        card.is_known = is_known
    weigh_cards(cards, method)
    return cards


def _is_explained(blocks: Sequence[Block], cards: Sequence[Card]) -> bool:
    """Whether each block lies in a card or around one."""
    starts = [card.block.start for card in cards]
    for block in blocks:
        before = bisect_left(starts, block.end) - 1
        if before < 0 or cards[before].block.end <= block.start:
            return False
    return True
