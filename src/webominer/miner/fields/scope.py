"""The part of a page that describes one product: a card, or the offer on a product page."""

from collections.abc import Callable
from dataclasses import dataclass

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Card
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.objects import ContentObject, FormObject, ImageObject, Separator, TextObject

_UNSEEN = flag.HIDDEN | flag.OPTION | flag.DIALOG
_LONGEST_PHRASE = 70
_BARE_AMOUNT = 10


@dataclass(slots=True)
class Scope:
    layout: Layout
    span: range
    """Its content objects. On a product page, those of the box around the heading."""
    elements: list[Separator]
    title: range
    said: dict[str, list[int]]
    """Where its visible short texts have each meaning of the word lists, the nearest to the title first."""
    distance: Callable[[int], int] = lambda _: 0
    """How many texts lie between an object and the title. Everything in a card is near."""

    def phrase(self, at: int) -> str:
        return _phrase(self.layout.objects[at])

    def near(self, meaning: str, reach: int) -> list[int]:
        return [at for at in self.said.get(meaning, ()) if self.distance(at) <= reach]


def card_scope(card: Card) -> Scope:
    title, block, is_money = card.chosen["title"], card.block, card.layout.is_money
    said: dict[str, list[int]] = {}
    own, unseen = range(title.start, title.end), _UNSEEN & ~block.element.flags
    for at, leaf in enumerate(card.leaves, block.start):
        if leaf.flags & unseen or at in own:
            continue
        text = leaf.text if type(leaf) is TextObject else _phrase(leaf)
        if (_BARE_AMOUNT if is_money[at] else 1) < len(text) <= _LONGEST_PHRASE and text != title.text:
            for meaning in meanings(text):
                said.setdefault(meaning, []).append(at)
    return Scope(card.layout, range(block.start, block.end), card.elements(), own, said)


def _phrase(leaf: ContentObject) -> str:
    if type(leaf) is TextObject:
        return leaf.text
    element = leaf.parent.element
    if type(leaf) is FormObject:
        return element.attr("value") or element.attr("alt") or element.attr("aria-label") or ""
    return element.attr("alt") or "" if type(leaf) is ImageObject else ""
