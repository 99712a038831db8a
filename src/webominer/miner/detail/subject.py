"""A page's subject: its heading, the content around it that is its own, and the data that describes it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Candidate, Card, agreement, words_of
from webominer.miner.detail.address import Address
from webominer.miner.detail.neighbours import Neighbours
from webominer.miner.embedded.pairing import telltales
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.embedded import EmbeddedData, Item
from webominer.page.objects import ContentObject, FormObject, Separator, TextObject

UNSEEN = flag.HIDDEN | flag.OPTION | flag.DIALOG | flag.NOSCRIPT
AROUND = flag.NAVIGATION | flag.HEADER | flag.FOOT

_LONGEST_PHRASE = 80
_BEFORE, _AFTER = 150, 400
_MOST_ITEMS = 500


class Subject:
    def __init__(self, layout: Layout, data: EmbeddedData, heading: Candidate, cards: Sequence[Card]) -> None:
        self.layout, self.data, self.heading = layout, data, heading
        self.content, self.objects = layout.content, layout.objects
        self.at = heading.start
        self.address = Address(self.content)
        self.neighbours = Neighbours(layout, heading, self.address, cards)
        self.cards = self.neighbours.cards
        """The cards of other products."""
        self.rows = self.neighbours.rows
        self.window = range(max(0, self.at - _BEFORE), min(len(self.objects), self.at + _AFTER))
        """The objects near enough to the heading to be part of the offer."""

    def is_own(self, at: int) -> bool:
        return not self.neighbours.hold(at)

    def is_shown(self, at: int) -> bool:
        return not self.objects[at].flags & (UNSEEN | AROUND) & ~self.heading.element.flags

    def distance(self, at: int) -> int:
        """How many visible texts of some length lie between an object of the window and the heading."""
        return abs(self._texts_before[at - self.window.start] - self._texts_before[self.at - self.window.start])

    @cached_property
    def said(self) -> dict[str, list[int]]:
        """Where the visible short texts near the heading have each meaning, the nearest first."""
        places = defaultdict(list)
        in_card, unseen = self.neighbours.in_card, (UNSEEN | AROUND) & ~self.heading.element.flags
        for at in self.window:
            if not in_card[at] and not self.objects[at].flags & unseen and not self.at <= at < self.heading.end:
                text = phrase_of(self.objects[at])
                meant = meanings(text) if len(text) <= _LONGEST_PHRASE else frozenset()
                if meant and ("related" in meant or self.is_own(at)):
                    for meaning in meant:
                        places[meaning].append(at)
        return {meaning: sorted(found, key=self.distance) for meaning, found in places.items()}

    def texts(self) -> Iterator[tuple[int, TextObject]]:
        """The texts outside cards and menus, from the window's start to the end of the page."""
        apart, in_card = (AROUND | flag.OPTION) & ~self.heading.element.flags, self.neighbours.in_card
        for at, leaf in enumerate(self.objects[self.window.start :], self.window.start):
            if type(leaf) is TextObject and not in_card[at] and not leaf.flags & apart:
                yield at, leaf

    @cached_property
    def controls(self) -> list[Separator]:
        """The subject's own inputs, selects and buttons, the nearest first."""
        places = [at for at in self.window if type(self.objects[at]) is FormObject and self.is_own(at)]
        return [self.objects[at].parent for at in sorted(places, key=lambda at: abs(at - self.at))]

    @cached_property
    def marked(self) -> list[Item]:
        """The schema.org products that are the subject or its variants."""
        items = self.data.marked
        if own := self._own(items):
            return own
        if len(items) != 1 or items[0].is_nested or self.address.is_elsewhere(items[0].product.url):
            return []
        return items if self._likeness(items[0]) > 0.2 or not items[0].product.title else []

    @cached_property
    def state(self) -> list[Item]:
        """The subject as scripts and attributes describe it."""
        about = telltales(self.heading.text, self.content.url)
        scripted = [item for items in self.data.in_scripts(about) for item in items]
        holders, element = list(self.controls), self.heading.element
        while element.depth:
            holders.append(element := element.parent)
        return self._own(scripted + self.data.in_attributes([holder.element for holder in holders]))

    def _own(self, items: list[Item]) -> list[Item]:
        """Those of each group that fit the heading and the address best."""
        scores = {item: self._fit(item) for item in items[:_MOST_ITEMS] if "itemListElement" not in item.group}
        best: dict[str, float] = {}
        for item, score in scores.items():
            best[item.group] = max(score, best.get(item.group, 0.7))
        return sorted((item for item in scores if scores[item] == best[item.group]), key=lambda item: -scores[item])

    def _fit(self, item: Item) -> float:
        url, address = item.product.url, self.address
        if not address.ids.isdisjoint(map(str.lower, item.ids)) or (url and not address.is_elsewhere(url)):
            return self._likeness(item) + 0.5
        return self._likeness(item) - 0.25 * bool(url and address.all)

    def _likeness(self, item: Item) -> float:
        named, shown = set(words_of(item.product.title or "")), set(words_of(self.heading.text))
        return max(agreement(named, shown), agreement(named | set(words_of(item.product.brand or "")), shown))

    @cached_property
    def _texts_before(self) -> list[int]:
        unseen, leaves = UNSEEN & ~self.heading.element.flags, self.objects[self.window.start : self.window.stop]
        counted = (type(leaf) is TextObject and len(leaf.text) > 2 and not leaf.flags & unseen for leaf in leaves)
        return list(accumulate(counted, initial=0))


def phrase_of(leaf: ContentObject) -> str:
    """What a text, a button or a picture says."""
    if type(leaf) is TextObject:
        return leaf.text
    element = leaf.parent.element
    if type(leaf) is FormObject:
        if element.attr("type") in ("submit", "button", "image"):
            return element.attr("value") or element.attr("alt") or element.attr("aria-label") or ""
        return ""
    return element.attr("alt") or ""
