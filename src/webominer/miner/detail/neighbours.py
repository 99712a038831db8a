"""The parts of a page that belong to other products than its own."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Candidate, Card, agreement, covered, words_of
from webominer.miner.detail.address import Address
from webominer.page.objects import ImageObject, Separator

_SHELF_CLASS = re.compile(r"related|recommend|up-?sell|cross-?sell|similar|recently|also-|mini-?cart")
_LARGEST_CARD = 40
_LEAST_GRID = 8
_LONGEST_LABEL = 3
"""The words in the name of a seller, a bank or a variant."""


class Neighbours:
    def __init__(self, layout: Layout, heading: Candidate, address: Address, cards: Sequence[Card]) -> None:
        self._layout, self._heading, self._address = layout, heading, address
        paths = Counter(card.block.element.path for card in cards)
        self.cards = [card for card in cards if self._is_neighbour(card, paths[card.block.element.path])]
        others = set(self.cards)
        self.rows = [card for card in cards if paths[card.block.element.path] > 2 and card not in others]
        """Like cards that lead nowhere: the subject's variants, or the rows of a list."""
        self.links = [card for card in cards if card not in others and address.is_of_another(card.main_href)]
        """Cards that lead to another page, though not plainly enough to be another product's."""
        self.in_card = covered(layout, self.cards)
        """For each object, whether it is in one of the cards."""
        elements = (card.block.element for card in self.cards if not card.block.is_run)
        self._card_kinds = {(element.path, element.classes) for element in elements if element.classes}
        self._known: dict[Separator, bool] = {}

    def hold(self, at: int) -> bool:
        """Whether an object is in another product's card, or in a shelf of them."""
        if self.in_card[at]:
            return True
        element, heading = self._layout.objects[at].parent, self._heading.start
        climbed, is_foreign = [], False
        while element.depth and not is_foreign and not element.start <= heading < element.end:
            if element in self._known:
                is_foreign = self._known[element]
                break
            climbed.append(element)
            is_foreign = _names_a_shelf(element.classes) or self._is_missed_card(element)
            element = element.parent
        self._known.update(dict.fromkeys(climbed, is_foreign))
        return is_foreign

    def products(self) -> list[Card]:
        """Without the rows of variants, sellers and banks, which have a name and a price too."""
        return [card for card in self.cards if self._is_a_product(card)]

    def _is_a_product(self, card: Card) -> bool:
        is_linked = self._address.is_elsewhere(card.main_href)
        if len(words_of(card.chosen["title"].text)) > _LONGEST_LABEL:
            return is_linked or card.block.end - card.block.start <= _LARGEST_CARD
        return is_linked and self._address.is_on_site(card.main_href) and "image" in card.chosen

    def _is_neighbour(self, card: Card, group_size: int) -> bool:
        """The page's own offer, or its variants, may also have been read as cards."""
        at, address = self._heading.start, self._address
        if card.block.start <= at < card.block.end:
            return False
        if group_size >= _LEAST_GRID and card.main_href and card.images:
            return True
        if group_size == 1 and not card.is_known:
            start, end = card.block.start, card.block.end
            return end - start <= _LARGEST_CARD and self._is_linked_card(start, end)
        title = card.chosen.get("title")
        link = self._layout.objects[title.start].parent.link if title else None
        href = link.element.attr("href") if link else None
        if address.is_elsewhere(href) and (group_size > 2 or address.is_on_site(href)):
            return True
        is_namesake = title is not None and agreement(words_of(title.text), words_of(self._heading.text)) > 0.8
        is_the_offer = 0 <= card.block.start - at < _LARGEST_CARD and group_size < 3
        return not is_the_offer and not is_namesake and (bool(card.images) or address.is_elsewhere(card.main_href))

    def _is_missed_card(self, element: Separator) -> bool:
        """A block like the cards, or a small priced one whose picture and name both lead to one other page."""
        layout, start, end = self._layout, element.start, element.end
        if not layout.image_count(start, end):
            return False
        if (element.path, element.classes) in self._card_kinds:
            return True
        return end - start <= _LARGEST_CARD and layout.amount_count(start, end) > 0 and self._is_linked_card(start, end)

    def _is_linked_card(self, start: int, end: int) -> bool:
        layout, pictured, named = self._layout, set(), set()
        for at, leaf in enumerate(layout.objects[start:end], start):
            if link := leaf.parent.link:
                if type(leaf) is ImageObject:
                    pictured.add(link.element.attr("href"))
                elif layout.is_name[at]:
                    named.add(link.element.attr("href"))
        return any(map(self._address.is_elsewhere, pictured & named))


@lru_cache(maxsize=10_000)
def _names_a_shelf(classes: str) -> bool:
    return _SHELF_CLASS.search(classes.lower()) is not None
