"""Which cards are one offer. The answer depends on the cards alone, never on the order in which they came."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from webominer import addresses
from webominer.warehouse.identity.cards import Card, Clue, Sign, clues, words
from webominer.warehouse.keys import key

SAME_VISIT = timedelta(hours=12)
"""Pages seen closer together than this may belong to one pass over a shop."""

ONE_SITTING = timedelta(hours=1)
"""Different pages that were saved this close together under one address are not a history of that address."""

_GROUPS_TRIED = 8  # for each card and clue, which keeps a much-shared clue linear


@dataclass(slots=True)
class _Group:
    cards: list[Card]
    pages: set[tuple[datetime, int]]
    stated: dict[str, set[str]]
    first: Card
    last: Card

    @classmethod
    def of(cls, card: Card) -> "_Group":
        fields = card.fields()
        # A list and a product's page often spell the shop's id differently.
        names = {"condition": "condition", "gtin": "gtin", "sku": f"sku {card.sign.role}"}
        stated = {label: {fields[name].lstrip("0").casefold()} for name, label in names.items() if name in fields}
        pages = {(card.first_seen, card.first_page_key), (card.last_seen, card.last_page_key)}
        return cls([card], pages, stated, card, card)

    def disagreements(self, other: "_Group") -> set[str]:
        differing = (name for name, values in self.stated.items() if values.isdisjoint(other.stated.get(name, values)))
        return {name.partition(" ")[0] for name in differing}

    def gave_way_to(self, other: "_Group") -> bool:
        """Whether the other was first seen only after this one was last seen, on a later visit."""
        gap = other.first.first_seen - self.last.last_seen
        return gap >= SAME_VISIT or (gap > timedelta() and other.first.first_page_key == self.last.last_page_key)

    def absorb(self, other: "_Group") -> None:
        self.cards += other.cards
        self.pages |= other.pages
        for name, values in other.stated.items():
            self.stated.setdefault(name, set()).update(values)
        self.first = min(self.first, other.first, key=_age)
        self.last = max(self.last, other.last, key=lambda card: (card.last_seen, card.last_page_key, _age(card)))


def _age(card: Card) -> tuple[datetime, int, str]:
    return card.first_seen, card.first_page_key, str(card.sign)


def group_cards(cards: Iterable[Card], spare: Collection[str] = ()) -> list[list[Card]]:
    """The cards of each offer. `cards` must hold every card that shares an address, SKU or title with one of them.

    `spare` has the parameters that choose nothing in this shop's addresses.
    """
    cards = list(cards)
    copies: defaultdict[object, list[Card]] = defaultdict(list)
    sharing: dict[Clue, defaultdict[object, list[Card]]] = {clue: defaultdict(list) for clue in Clue}
    for card in cards:
        copies[card.sign[2:]].append(card)
        for clue, value in clues(_without(spare, card) if spare else card.sign).items():
            sharing[clue][value].append(card)
    grouping = _Grouping()
    for alike in _shared(copies):
        for card in alike[1:]:
            grouping.join(alike[0], card)
    for clue in Clue:
        for alike in _shared(sharing[clue]):
            if not any(card.crowded & clue for card in alike):
                grouping.follow(clue, alike)
    groups = {id(group): group.cards for group in grouping.groups.values()}
    return [*groups.values(), *([card] for card in cards if id(card) not in grouping.groups)]


def _without(spare: Collection[str], card: Card) -> Sign:
    if card.sign.slug_key is None or "=" not in (url := card.fields().get("url", "")):
        return card.sign
    plain = addresses.without_parameters(url, lambda name, _: name in spare)
    return card.sign._replace(slug_key=key(addresses.product_slug(plain)))


def _shared(buckets: dict[object, list[Card]]) -> list[list[Card]]:
    shared = [sorted(cards, key=_age) for cards in buckets.values() if len(cards) > 1]
    return sorted(shared, key=lambda cards: _age(cards[0]))


class _Grouping:
    def __init__(self) -> None:
        self.groups: dict[int, _Group] = {}

    def group(self, card: Card) -> _Group:
        if id(card) not in self.groups:
            self.groups[id(card)] = _Group.of(card)
        return self.groups[id(card)]

    def join(self, left: Card, right: Card) -> None:
        small, large = sorted((self.group(left), self.group(right)), key=lambda group: len(group.cards))
        if small is not large:
            large.absorb(small)
            self.groups.update((id(card), large) for card in small.cards)

    def follow(self, clue: Clue, alike: list[Card]) -> None:
        if clue is Clue.TITLE:
            self._follow_title(alike)
            return
        heads: list[Card] = []
        for card in alike:
            for position in reversed(range(len(heads))[-_GROUPS_TRIED:]):
                if self._may_join(clue, heads[position], card):
                    self.join(heads.pop(position), card)
                    break
            heads.append(card)

    def _follow_title(self, alike: list[Card]) -> None:
        """A title alone carries an offer to a new address only if no two bearers of it were ever on sale together."""
        bearers = sorted(
            {id(self.group(card)): self.group(card) for card in alike}.values(), key=lambda g: _age(g.first)
        )
        if all(earlier.gave_way_to(later) for earlier, later in pairwise(bearers)):
            for left, right in [(earlier.last, later.first) for earlier, later in pairwise(bearers)]:
                if self._may_join(Clue.TITLE, left, right):
                    self.join(left, right)

    def _may_join(self, clue: Clue, left: Card, right: Card) -> bool:
        ours, theirs = self.group(left), self.group(right)
        if ours is theirs:
            return True
        if not ours.pages.isdisjoint(theirs.pages):
            return False
        disagreements = ours.disagreements(theirs)
        # A list and a feed often number one product differently.
        is_renumbered = ours.gave_way_to(theirs) or left.sign.listing_key != right.sign.listing_key
        if clue is Clue.URL_AND_TITLE and left.sign.url_key is not None and is_renumbered:
            disagreements.discard("sku")
        if disagreements:
            return False
        are_own_pages = left.sign.role == right.sign.role == "detail"
        if clue is Clue.URL and are_own_pages and right.first_seen - left.first_seen < ONE_SITTING:
            return False  # two products' pages that were given one address
        old, new = left.fields(), right.fields()
        if clue is Clue.SKU:
            # What looks like a SKU may be a place in the grid.
            return left.sign.url_key == right.sign.url_key or _similar(old.get("title"), new.get("title"))
        return clue is not Clue.TITLE or not addresses.are_variants(old.get("url", ""), new.get("url", ""))


def _similar(left: str | None, right: str | None) -> bool:
    ours, theirs = set(words(left)), set(words(right))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))
