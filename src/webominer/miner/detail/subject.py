"""A page's subject: its heading, the content around it that is its own, and the data that describes it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from webominer.miner.detail.heading import Heading
from webominer.miner.embedded.pairing import ids_in, same_place, title_key
from webominer.miner.listing.card import Card, agreement, words_of
from webominer.miner.listing.hints import hints_of
from webominer.miner.listing.layout import Layout
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.embedded import EmbeddedData, Item
from webominer.page.objects import ContentObject, FormObject, ImageObject, Separator, TextObject

UNSEEN = flag.HIDDEN | flag.OPTION | flag.DIALOG | flag.NOSCRIPT
AROUND = flag.NAVIGATION | flag.HEADER | flag.FOOT

_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_SHELF_CLASS = re.compile(r"related|recommend|up-?sell|cross-?sell|similar|recently|also-|mini-?cart", re.IGNORECASE)
_LONGEST_PHRASE = 80
_LARGEST_CARD = 40
_BEFORE, _AFTER = 150, 400


class Subject:
    def __init__(self, layout: Layout, data: EmbeddedData, heading: Heading, cards: Sequence[Card]) -> None:
        self.layout, self.data, self.heading = layout, data, heading
        self.content, self.objects = layout.content, layout.objects
        self.at = heading.element.start
        paths = Counter(card.block.element.path for card in cards)
        self.cards = [card for card in cards if self._is_neighbour(card, paths[card.block.element.path])]
        """The cards of other products."""
        self._in_card = bytearray(len(self.objects))
        for card in self.cards:
            self._in_card[card.block.start : card.block.end] = b"\1" * (card.block.end - card.block.start)
        self.window = range(max(0, self.at - _BEFORE), min(len(self.objects), self.at + _AFTER))
        """The objects near enough to the heading to be part of the offer."""
        self._foreign: dict[Separator, bool] = {}

    def is_own(self, at: int) -> bool:
        """Whether an object is outside other products' cards and shelves."""
        return not self._in_card[at] and not self._is_foreign(self.objects[at].parent)

    def is_shown(self, at: int) -> bool:
        return not self.objects[at].flags & (UNSEEN | AROUND) & ~self.heading.element.flags

    def distance(self, at: int) -> int:
        """How many visible texts of some length lie between an object and the heading."""
        return abs(self._texts_before[at - self.window.start] - self._texts_before[self.at - self.window.start])

    def is_elsewhere(self, href: str | None) -> bool:
        """Whether a link leads to another page."""
        address = self.content.absolute(href)
        if address is None or _PICTURE_FILE.search(address):
            return False
        return not any(same_place(address, own) for own in self.addresses)

    @cached_property
    def addresses(self) -> list[str]:
        canonical = self.content.document.select_one("link[rel~=canonical i]")
        claimed = self.content.absolute(canonical.attr("href")) if canonical is not None else None
        return [address for address in (self.content.url, claimed) if address]

    @cached_property
    def said(self) -> dict[str, list[int]]:
        """Where the visible short texts near the heading have each meaning, the nearest first."""
        places = defaultdict(list)
        for at in sorted(self.window, key=self.distance):
            if not self._in_card[at] and self.is_shown(at) and not self.at <= at < self.heading.element.end:
                meant = meanings(text) if len(text := phrase_of(self.objects[at])) <= _LONGEST_PHRASE else ()
                for meaning in meant if meant and ("related" in meant or self.is_own(at)) else ():
                    places[meaning].append(at)
        return dict(places)

    def own_texts(self) -> Iterator[tuple[int, TextObject]]:
        """The visible texts outside cards, from the heading's surroundings to the end of the page."""
        for at, leaf in enumerate(self.objects[self.window.start :], self.window.start):
            if (
                type(leaf) is TextObject
                and not self._in_card[at]
                and not leaf.flags & (AROUND | flag.OPTION) & ~self.heading.element.flags
            ):
                yield at, leaf

    @cached_property
    def marked(self) -> list[Item]:
        """The schema.org products that are the subject or its variants."""
        items = self.data.marked
        if own := self._own(items):
            return own
        is_lone = len(items) == 1 and items[0].group.count("/") < 2 and not self.is_elsewhere(items[0].product.url)
        return items if is_lone and (self._likeness(items[0]) > 0.2 or not items[0].product.title) else []

    @cached_property
    def state(self) -> list[Item]:
        return self._own(self.data.state)

    @cached_property
    def address_ids(self) -> set[str]:
        return {name for address in self.addresses for name in ids_in(address)}

    def address_holds(self, code: str) -> bool:
        """Whatever the punctuation of either. A short code would be found there by chance."""
        key = title_key(code)
        return code.lower() in self.address_ids or (len(key) > 4 and key in title_key(" ".join(self.addresses)))

    def _own(self, items: list[Item]) -> list[Item]:
        scored = []
        for item in items[:500]:
            likeness, url = self._likeness(item), item.product.url
            is_here = not self.address_ids.isdisjoint(map(str.lower, item.ids)) or bool(
                url and not self.is_elsewhere(url)
            )
            is_away = bool(url and self.addresses) and not is_here
            if likeness + 0.5 * is_here - 0.25 * is_away >= 0.7 and "itemListElement" not in item.group:
                scored.append((likeness + 0.5 * is_here - 0.25 * is_away, item))
        best: dict[str, float] = {}
        for score, item in scored:
            best[item.group] = max(score, best.get(item.group, 0))
        return [item for score, item in sorted(scored, key=lambda pair: -pair[0]) if score == best[item.group]]

    def _likeness(self, item: Item) -> float:
        named, shown = set(words_of(item.product.title or "")), set(words_of(self.heading.text))
        with_brand = named | set(words_of(item.product.brand or ""))
        return max(agreement(named, shown), agreement(with_brand, shown))

    @cached_property
    def _texts_before(self) -> list[int]:
        counts, total, unseen = [], 0, UNSEEN & ~self.heading.element.flags
        for leaf in self.objects[self.window.start : self.window.stop]:
            counts.append(total)
            total += type(leaf) is TextObject and len(leaf.text) > 2 and not leaf.flags & unseen
        return counts

    def _is_neighbour(self, card: Card, group_size: int) -> bool:
        if card.block.start <= self.at < card.block.end:
            return False
        title = card.chosen.get("title")
        link = self.objects[title.start].parent.link if title else None
        if link and self.is_elsewhere(href := link.element.attr("href")) and (group_size > 2 or self._is_on_site(href)):
            return True
        is_namesake = title is not None and agreement(set(words_of(title.text)), set(words_of(self.heading.text))) > 0.8
        is_the_offer = 0 <= card.block.start - self.at < _LARGEST_CARD and group_size < 3
        return not is_the_offer and not is_namesake and (bool(card.images) or self.is_elsewhere(card.main_href))

    def _is_on_site(self, href: str | None) -> bool:
        hosts = {address.split("/")[2] for address in self.addresses if "//" in address[:8]}
        address = self.content.absolute(href) or ""
        return not hosts or "//" not in address[:8] or address.split("/")[2] in hosts

    def _is_foreign(self, element: Separator) -> bool:
        climbed = []
        is_foreign = False
        while element.depth and not element.start <= self.at < element.end:
            if element in self._foreign:
                is_foreign = self._foreign[element]
                break
            climbed.append(element)
            if _SHELF_CLASS.search(element.classes) or self._is_teaser(element):
                is_foreign = True
                break
            element = element.parent
        self._foreign.update(dict.fromkeys(climbed, is_foreign))
        return is_foreign

    def _is_teaser(self, element: Separator) -> bool:
        """A small priced block with a picture and a name that both lead to one other page."""
        start, end = element.start, element.end
        if (
            end - start > _LARGEST_CARD
            or not self.layout.image_count(start, end)
            or not self.layout.amount_count(start, end)
        ):
            return False
        pictured, named = set(), set()
        for at, leaf in enumerate(self.objects[start:end], start):
            if link := leaf.parent.link:
                if type(leaf) is ImageObject:
                    pictured.add(link.element.attr("href"))
                elif self.layout.is_name[at]:
                    named.add(link.element.attr("href"))
        return any(map(self.is_elsewhere, pictured & named))


def is_shelf(element: Separator, heading_at: int) -> bool:
    """Whether it is in a carousel or a block of related products."""
    while element.depth and not element.start <= heading_at < element.end:
        if "shelf" in hints_of(element.classes):
            return True
        element = element.parent
    return False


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
