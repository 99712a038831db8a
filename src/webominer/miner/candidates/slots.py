"""Names for the places in a template, the same on every page of a shop."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.candidates.labels import kinds_in
from webominer.miner.candidates.texts import shown_parts
from webominer.miner.candidates.two_parts import TWO_PARTS
from webominer.miner.words import meanings
from webominer.page.content import join_texts
from webominer.page.objects import Separator, TextObject

_NUMBERED = re.compile(r"\d{3}")
_DIGITS = str.maketrans("", "", "0123456789.,")


def mark(separator: Separator) -> str:
    """An element's kind."""
    return f"{separator.parent.tag}>{separator.tag}.{_first_class(separator.classes)}"


@lru_cache(maxsize=10_000)
def _first_class(classes: str) -> str:
    return next((name for name in classes[:200].split() if not _NUMBERED.search(name)), "")


def slot_name(card: Card, element: Separator) -> str:
    return f"{_first_class(element.parent.classes) if element is not card.block.element else ''}/{mark(element)}"


def amount_slots(card: Card) -> dict[str, Candidate]:
    """The card's amounts by the names of their slots. The second one in a place is "#2"."""
    slots, uses = {}, dict[str, int]()
    for candidate in card.candidates["amount"]:
        name = slot_name(card, candidate.element)
        uses[name] = uses.get(name, 0) + 1
        slots[name if uses[name] == 1 else f"{name}#{uses[name]}"] = candidate
    return slots


def amount_path(card: Card) -> Hashable:
    """The card's amounts as a word: each one's markup, caption and rank. Cards with one word are read alike."""
    objects, last = card.layout.objects, card.block.end - 1
    values = sorted({amount.value for amount in card.amounts})
    word: list[Hashable] = [bool(card.images), bool(card.main_href)]
    for amount in card.amounts:
        element = objects[amount.start].parent
        word += element.tag, element.classes, element.parent.classes, element.flags & ~card.flags, amount.sign
        word += _gist(amount.before[-70:]), _gist(amount.after[:70]), values.index(amount.value)
        for leaf in (objects[max(amount.start - 1, card.block.start)], objects[min(amount.end, last)]):
            is_label = type(leaf) is TextObject and len(leaf.text) < 40
            word += kinds_in(leaf.text) if is_label else (), len(values) > 1 and leaf.parent.classes  # type: ignore[attr-defined]
        word.append(not amount.value)
    return tuple(word)


@lru_cache(maxsize=2000)
def _gist(words: str) -> Hashable:
    """A long remark, such as a date of delivery, differs from card to card in ways that say nothing."""
    return words.translate(_DIGITS) if len(words) < 16 else (kinds_in(words), words[0] == "/")


class TitleSlot(NamedTuple):
    tag: str
    classes: str
    depth: int
    size: int
    outer_size: int
    offset: int
    """The title's place in the element, or -1 if it is the whole of it."""
    more: int = 0
    """1 if the next text is the title's second part."""

    @classmethod
    def of(cls, card: Card, title: Candidate | None) -> "TitleSlot | None":
        """None where the slot would not lead back to this title."""
        if title is None or "an attribute" in title.features:
            return None
        more = int(TWO_PARTS in title.features)
        offset = -1 if title.end - title.start > 1 + more else title.start - title.element.start
        slot = cls(*_place(card, title.element), offset, more)
        found = slot.find(card)
        return slot if found and found.text == title.text else None

    def find(self, card: Card) -> Candidate | None:
        layout, tag, classes = card.layout, self.tag, self.classes
        for element in card.elements():
            if element.classes == classes and element.tag == tag and _place(card, element) == self[:5]:
                start = element.start + max(self.offset, 0)
                end = element.end if self.offset < 0 else min(start + 1, element.end)
                if not layout.name_count(start, end):
                    continue
                if self.offset < 0:
                    text = join_texts(parts) if (parts := shown_parts(card, element)) else ""
                else:
                    end += self.more and end < card.block.end and layout.is_name[end]
                    text = " ".join([x.text for x in layout.objects[start:end] if type(x) is TextObject])
                features = {TWO_PARTS: 1.0} if self.more else {}
                is_a_control = len(text) < 16 and not meanings(text).isdisjoint(("cart", "action"))
                return Candidate(start, end, element, self, text, features) if text and not is_a_control else None
        return None


def _place(card: Card, element: Separator) -> tuple[str, str, int, int, int]:
    depth, size, outer = element.depth - card.block.element.depth, element.end - element.start, element.parent
    return element.tag, element.classes, depth, min(size, 6), min(outer.end - outer.start, 3)
