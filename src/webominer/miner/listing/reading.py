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

_PLAIN_BELIEF = 0.8


@dataclass(slots=True)
class Listing:
    cards: list[Card]
    products: list[Product]
    """One for each card."""


def read_layout(html: bytes | str, url: str | None) -> Layout:
    content = read_content(html, url)
    layout = Layout(content, find_amounts(content))
    if gather_columns(layout):
        content.objects, content.separators, content.notable = walk(content.document)
        return Layout(content, find_amounts(content))
    return layout


def read_listing(layout: Layout, method: Method, wrapper: Wrapper) -> Listing:
    read: list[list[Card]] = []
    settled: list[Card] = []
    # The likeliest groups go first: those of a known template, then the largest, then the outermost.
    groups = [(wrapper.template_of(layout, blocks) is not None, blocks) for blocks in find_groups(layout)]
    for is_known, blocks in sorted(groups, key=lambda group: (not group[0], -len(group[1]), group[1][0].start)):
        if not _is_settled(blocks, settled):
            read.append(_read(layout, blocks, method, is_known))
            settled = sorted(settled + _beyond_doubt(read[-1]), key=lambda card: card.block.start)
    cards = select_cards(read, method.minimum)
    if wrapper.templates:
        alone = [block for block in known_blocks(layout, wrapper) if not _overlaps(block, cards)]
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


def _beyond_doubt(cards: list[Card]) -> list[Card]:
    """The cards, if each is plainly one whole product."""
    is_plain = all(card.belief > _PLAIN_BELIEF and "an image" in card.features for card in cards if card.chosen)
    is_single = all(len(card.candidates["amount"]) <= 4 and len(set(card.hrefs.values())) <= 6 for card in cards)
    return cards if len(cards) > 3 and is_plain and is_single and len({card.main_href for card in cards}) > 3 else []


def _is_settled(blocks: Sequence[Block], cards: Sequence[Card]) -> bool:
    """Whether each block is a part of a card with no picture of its own, or holds several cards."""
    for block in blocks:
        first, last = (bisect_left(cards, at, key=lambda card: card.block.start) for at in (block.start, block.end))
        card = cards[last - 1] if last else None
        is_part = card and card.block.start <= block.start and block.end <= card.block.end
        if last - first < 2 and not (card and is_part and not card.layout.image_count(block.start, block.end)):
            return False
    return True


def _overlaps(block: Block, cards: Sequence[Card]) -> bool:
    before = bisect_left(cards, block.end, key=lambda card: card.block.start) - 1
    return before >= 0 and cards[before].block.end > block.start
