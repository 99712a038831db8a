"""A page's product cards, from its content objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from webominer.miner.blocks.groups import Block, element_groups, priced_children
from webominer.miner.blocks.layout import Layout
from webominer.miner.blocks.lone_cards import leads_to_its_own_page, likely_blocks, odd_siblings, priced_blocks
from webominer.miner.blocks.runs import run_groups
from webominer.miner.blocks.tables import gather_columns
from webominer.miner.candidates.card import Card
from webominer.miner.listing.card_score import weigh_cards
from webominer.miner.listing.decoding import read_cards
from webominer.miner.listing.duplicates import without_repeats
from webominer.miner.listing.early_exit import beyond_doubt, is_settled
from webominer.miner.listing.products import products_of
from webominer.miner.listing.selection import select_cards
from webominer.miner.method import Method
from webominer.miner.wrapper import Wrapper
from webominer.page.amounts import find_amounts
from webominer.page.content import content_of
from webominer.page.dom import Document
from webominer.page.walk import walk
from webominer.tuples import Product

_START = attrgetter("block.start")
_PROBE = 3
_HOPELESS_BELIEF = 0.04


@dataclass(slots=True)
class Listing:
    cards: list[Card]
    products: list[Product]
    """One for each card."""


def read_layout(document: Document, url: str | None) -> Layout:
    content = content_of(document, url)
    layout = Layout(content, find_amounts(content))
    if gather_columns(layout):
        content.objects, content.separators, content.notable = walk(content.document)
        return Layout(content, find_amounts(content))
    return layout


def read_listing(layout: Layout, method: Method, wrapper: Wrapper) -> Listing:
    read: list[list[Card]] = []
    settled: list[Card] = []
    # The likeliest groups go first: those of a known template, then the largest, then the outermost.
    groups = [(wrapper.fits(layout, blocks), blocks) for blocks in find_groups(layout)]
    for is_known, blocks in sorted(groups, key=lambda group: (not group[0], -len(group[1]), group[1][0].start)):
        if not is_settled(blocks, settled) and (is_known or _is_worth_reading(layout, blocks, method)):
            read.append(_read(layout, blocks, method, is_known))
            settled = sorted(settled + beyond_doubt(read[-1]), key=_START)
    cards = select_cards(read, method.minimum)
    if wrapper.templates:
        alone = [each for each in priced_blocks(layout, cards) if wrapper.fits(layout, [each])]
        lone = select_cards([_read(layout, [block], method, is_known=True) for block in alone], method.minimum)
        cards = sorted(cards + lone, key=_START)
    heroes = [_read(layout, [block], method) for block in odd_siblings(layout, cards)]
    cards = sorted(cards + select_cards(heroes, method.minimum), key=_START)
    if not cards:
        likely = [_read(layout, [block], method) for block in likely_blocks(layout)]
        cards = select_cards([group for group in likely if leads_to_its_own_page(group[0])], method.minimum)
    wrapper.recognise(layout, cards)
    return listing_of(cards, method)


def read_selected(layout: Layout, method: Method, wrapper: Wrapper, selector: str) -> Listing:
    """The cards that a user's selector names."""
    matched, blocks = set(layout.content.document.select(selector)), list[Block]()
    for each in layout.content.separators:
        if each.element in matched and each.end > each.start and (not blocks or each.start >= blocks[-1].end):
            blocks.append(Block(each.start, each.end, each))
    cards = [card for card in _read(layout, blocks, method) if "title" in card.chosen] if blocks else []
    for card in cards:
        card.belief = 1.0
    wrapper.recognise(layout, cards)
    return listing_of(cards, method)


def find_groups(layout: Layout) -> list[list[Block]]:
    priced = priced_children(layout)
    return element_groups(layout, priced) + run_groups(layout, priced)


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


def _is_worth_reading(layout: Layout, blocks: Sequence[Block], method: Method) -> bool:
    """A long group that shows no pictures is mostly filters or prose, which a few of its blocks show at once."""
    priced = [block for block in blocks if layout.amount_count(block.start, block.end)]
    if len(priced) < 3 * _PROBE or any(layout.image_count(block.start, block.end) for block in priced):
        return True
    probe = _read(layout, priced[len(priced) // (2 * _PROBE) :: len(priced) // _PROBE], method)
    return any(card.belief > _HOPELESS_BELIEF for card in probe)
