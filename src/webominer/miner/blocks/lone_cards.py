"""Cards with no group around them: a search with one result, or the last page of a list."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.hints import hints_of
from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card, covered
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.objects import Separator

_LARGEST = 80
_MOST = 12
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp)\b", re.IGNORECASE)
_OUTSIDE = flag.NAVIGATION | flag.HEADER | flag.FOOT | flag.ASIDE | flag.DIALOG | flag.HIDDEN


def priced_blocks(layout: Layout, amounts: list[Amount], cards: Sequence[Card]) -> list[Block]:
    """The elements around each amount that no card holds, as far up as they hold no card."""
    taken = covered(layout, cards)
    found: dict[Separator, None] = {}
    for amount in amounts:
        element = layout.objects[amount.start].parent
        while element.depth and element not in found and taken.is_free(element.start, element.end):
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


def likely_blocks(layout: Layout, priced: list[Block]) -> list[Block]:
    """Of the priced blocks outside the cards, the small ones with a picture, a name and a link, at a few sizes."""
    found: list[Separator] = []
    for element in (block.element for block in priced[:600]):
        start, end = element.start, element.end
        if end - start > _LARGEST or element.flags & _OUTSIDE or not layout.image_count(start, end):
            continue
        leaves, inner = layout.objects[start:end], [each for each in found if start <= each.start and each.end <= end]
        is_frame = any(leaf.flags & flag.NAVIGATION or leaf.parent.tag == "h1" for leaf in leaves)
        counts = layout.amount_count, layout.image_count
        holds_another = inner and all(count(start, end) > count(inner[-1].start, inner[-1].end) for count in counts)
        if is_frame or holds_another:
            continue
        if inner and end - start <= inner[-1].end - inner[-1].start + 2:
            # Of elements that hold much the same, the card is the one that is named for it.
            if inner[-1].tag not in ("li", "article") and hints_of(element.classes) & {"product", "item"}:
                found[found.index(inner[-1])] = element
        elif len(inner) < 2 and layout.name_count(start, end) and any(x.parent.link for x in leaves):
            found.append(element)
    return [Block(each.start, each.end, each) for each in found[:_MOST]]


def leads_to_its_own_page(card: Card) -> bool:
    """A card's name or picture is a link to elsewhere. Those on a product's own page are not."""
    content, title, image = card.layout.content, card.chosen.get("title"), card.chosen.get("image")
    if title is None or title.element.tag == "h1" or _PICTURE.search(card.main_href or ""):
        return False
    is_linked = any(each and each.features.keys() & {"is the main link", "in the main link"} for each in (title, image))
    return is_linked and content.absolute(card.main_href) != content.url
