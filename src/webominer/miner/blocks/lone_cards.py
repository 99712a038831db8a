"""Cards with no group around them: a search with one result, or the last page of a list."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.hints import hints_of
from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.page import objects as flag
from webominer.page.objects import Separator

_LARGEST = 80
_MOST = 12
_OUTSIDE = flag.NAVIGATION | flag.HEADER | flag.FOOT | flag.ASIDE | flag.DIALOG | flag.HIDDEN


def priced_blocks(layout: Layout, cards: Sequence[Card]) -> list[Block]:
    """The elements around each amount that no card holds, as far up as they hold no card."""
    taken = bytearray(len(layout.objects))
    for card in cards:
        taken[card.block.start : card.block.end] = b"\1" * (card.block.end - card.block.start)
    found: dict[Separator, None] = {}
    for amount in layout.amounts:
        element = layout.objects[amount.start].parent
        while element.depth and element not in found and taken.find(1, element.start, element.end) < 0:
            found[element] = None
            element = element.parent
    return [Block(element.start, element.end, element) for element in found]


def odd_siblings(layout: Layout, cards: Sequence[Card]) -> list[Block]:
    """Priced elements among the cards that have markup of their own, such as a featured product."""
    starts = [card.block.start for card in cards]
    parents = Counter(card.block.element.parent for card in cards if not card.block.is_run)
    odd = [
        Block(each.start, each.end, each)
        for parent, count in parents.items()
        for each in (parent.children if count > 1 else ())
        if bisect_left(starts, each.start) == bisect_left(starts, each.end)
        and each.end - each.start <= _LARGEST
        and layout.amount_count(each.start, each.end)
        and layout.image_count(each.start, each.end)
    ]
    return odd[:_MOST]


def likely_blocks(layout: Layout) -> list[Block]:
    """Around each amount, the smallest element with a picture and a linked name, widened to its card."""
    found: dict[Separator, None] = {}
    for amount in layout.amounts[:100]:
        element = layout.objects[amount.start].parent
        while element.depth and element.end - element.start <= _LARGEST and not element.flags & _OUTSIDE:
            if layout.image_count(element.start, element.end) and _has_linked_name(layout, element):
                found[_widened(layout, element)] = None
                break
            element = element.parent
    return [Block(element.start, element.end, element) for element in list(found)[:_MOST]]


def _has_linked_name(layout: Layout, element: Separator) -> bool:
    return any(layout.is_name[at] and layout.objects[at].parent.link for at in range(element.start, element.end))


def _widened(layout: Layout, element: Separator) -> Separator:
    while element.parent.end - element.parent.start <= element.end - element.start + 4 and element.depth > 2:
        if element.tag in ("li", "article") or not hints_of(element.parent.classes) & {"product", "item"}:
            break
        element = element.parent
    return element


def leads_to_its_own_page(card: Card) -> bool:
    """A card's name is a link to elsewhere. The name on a product's own page is not."""
    content, title = card.layout.content, card.chosen.get("title")
    is_linked = title is not None and title.features.keys() & {"is the main link", "in the main link"}
    return bool(is_linked) and content.absolute(card.main_href) != content.url
