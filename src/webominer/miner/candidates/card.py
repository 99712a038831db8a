"""A block being read as a product: its links, and the candidates for each role."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.hints import hints_of, names_of
from webominer.miner.blocks.layout import Layout
from webominer.miner.model import Features
from webominer.page import objects as flag
from webominer.page.amounts import Amount
from webominer.page.objects import ImageObject, Separator
from webominer.page.tree import Coverage

_WORD = re.compile(r"[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]++|[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_LETTERS_ALONE = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_NO_HINTS: frozenset[str] = frozenset()
_MOST_AMOUNTS = 16


@dataclass(slots=True, eq=False)
class Candidate:
    """Content objects that might fill a role."""

    start: int
    end: int
    element: Separator
    slot: Hashable
    """Equal for candidates that stand in the same place of their template."""
    text: str
    features: Features
    amount: Amount | None = None
    scores: dict[str, float] = field(default_factory=dict)


class Card:
    def __init__(self, layout: Layout, block: Block) -> None:
        self.layout = layout
        self.block = block
        self.leaves = layout.objects[block.start : block.end]
        self.images = [(at, leaf) for at, leaf in enumerate(self.leaves, block.start) if type(leaf) is ImageObject]
        links = list({link: None for leaf in self.leaves if (link := leaf.parent.link)})
        if not block.is_run and not any(image.parent.link for _, image in self.images):
            links[:0] = layout.empty_links(block.element)[:1]
        self.hrefs = {link: (link.element.attr("href") or "").strip() for link in links}
        self.main_href = self._main_href(frozenset())
        self.amounts = offered(layout, block.start, block.end)[:_MOST_AMOUNTS]
        self.context = "card"
        """Or "product page". Each has its own offsets to the shared weights."""
        self.flags = block.element.flags
        """Those that say nothing about one part of the block, since all of it has them."""
        self.follows: Card | None = None
        """A card that is built like this one, and whose reading it takes over."""
        self.weight = 1
        """How many cards follow this one, with itself."""
        self.path: Hashable = None
        self.candidates: dict[str, list[Candidate]] = {}
        """By kind: "text", "amount", "image", "brand" and "number"."""
        self.chosen: dict[str, Candidate] = {}
        """By role, as the accepting path assigns them."""
        self.row = ""
        self.features: Features = {}
        self.belief = 0.0
        """How likely it is that the block is a product card."""
        self.group: Features = {}
        """The evidence that its group is a list of products."""
        self.doubts: Features = {}
        self.sureness: float | None = None
        """The log odds that its title and price are right, from its `doubts` or from the wrapper."""
        self.is_known = self.is_pinned = False
        """Whether the shop's wrapper knows its template, and whether a pinned slot gave its price."""
        self.template = ""
        """The key of its template."""
        self.pin = ""
        """The slot that the wrapper pins the template's price to."""

    @property
    def leader(self) -> "Card":
        return self.follows or self

    def _main_href(self, common: Set[str]) -> str | None:
        """Where the card leads: the address that its picture, its heading and most of its links share."""
        distinct = set(self.hrefs.values())
        if len(distinct) <= 1:
            return next(filter(leads_somewhere, distinct), None)
        votes = Counter([href for href in self.hrefs.values() if leads_somewhere(href) and href not in common])
        heading = next((leaf for leaf in self.leaves if leaf.flags & flag.HEADING and leaf.parent.link), None)
        for leaf in (*(image for _, image in self.images[:2]), heading):
            if leaf and leaf.parent.link and self.hrefs[leaf.parent.link] in votes:
                votes[self.hrefs[leaf.parent.link]] += 1
        return max(votes, key=votes.__getitem__) if votes else None

    def elements(self) -> list[Separator]:
        return self.block.elements(self.layout)

    def hints(self, separator: Separator) -> frozenset[str]:
        known, classes = self.layout.hints, separator.classes
        if classes in known:
            return known[classes]
        if (found := known.get(separator)) is None:
            names = names_of(separator.element, classes)
            # Elements with the same classes are built alike: if one has no naming attribute, none has.
            found = known[classes if names == classes != "" else separator] = hints_of(names)
        return found

    def hints_around(self, separator: Separator) -> tuple[frozenset[str], frozenset[str]]:
        """The hints of the nearest element that has any, and those of the next two, within the block."""
        own = outer = _NO_HINTS
        top, levels = self.block.element.depth, 0
        while separator.depth > top and levels < 4:
            if found := self.hints(separator):
                if own or levels > 2:
                    outer |= found
                else:
                    own = found
            separator, levels = separator.parent, levels + 1
        return own, outer - own


def offered(layout: Layout, start: int, end: int) -> list[Amount]:
    """The amounts that may be a price. A written zero is a placeholder."""
    amounts, objects = layout.amounts_in(start, end), layout.objects
    return [each for each in amounts if (each.value or not each.digits) and not objects[each.start].flags & flag.OPTION]


def cards_of(layout: Layout, blocks: Sequence[Block]) -> list[Card]:
    """An address that three cards lead to is a brand's or a category's, if they have another."""
    cards = [Card(layout, block) for block in blocks]
    common = {href for href, uses in Counter(card.main_href for card in cards).items() if href and uses > 2}
    for card in cards:
        if card.main_href in common:
            card.main_href = card._main_href(common) or card.main_href
    return cards


def covered(layout: Layout, cards: Iterable[Card]) -> Coverage:
    return Coverage(layout.content, [(card.block.start, card.block.end) for card in cards])


def leads_somewhere(href: str) -> bool:
    if not href or href[0] in "/h":
        return bool(href)
    return href[0] != "#" and not href[:11].lower().startswith(("javascript:", "mailto:", "tel:"))


@lru_cache(maxsize=2000)
def words_of(text: str) -> frozenset[str]:
    """Words in lower case; in scripts without spaces, characters."""
    text = text[:400].lower()
    return frozenset(
        text.encode().translate(_LETTERS_ALONE).decode().split() if text.isascii() else _WORD.findall(text)
    )


def agreement(one: Set[str], other: Set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0
