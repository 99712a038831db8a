"""What to fetch next. Links come in families, and a family is followed for as long as it yields products."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from webominer.crawl.discovery.link_priority import Priority
from webominer.crawl.discovery.links import Link
from webominer.crawl.entries import Entry, Outcome, Role, State, address_key

MOST_WAITING = 1_000_000
"""Addresses in memory. From half of that on, a family keeps only enough links to be judged by."""
_SAMPLE = 100
_GOLDEN_SECTION = 0.618
_DOUBTFUL_MISSES = 25
"""In a row, over all families of filters and reading matter together."""
_MISSES = 300
"""In a row, over all families: an address space can be endless in its shapes too."""


def family_of(link: Link, found_on: str) -> str:
    """`found_on` is home, hub, list or sitemap."""
    if link.priority == Priority.POOR:
        return f"{link.priority.value} any any {link.shape.partition('/')[0]}"
    if link.priority == Priority.FILTER:
        return f"{link.priority.value} any any {link.shape.rpartition('?')[2]}"
    return f"{link.priority.value} {found_on} {link.place} {link.shape}"


def is_doubtful(family: str) -> bool:
    return bool(family) and int(family[0]) < Priority.PLAIN


def is_from_home(family: str) -> bool:
    return family[2:].startswith("home ")


@dataclass(slots=True)
class _Family:
    name: str
    queue: deque[Entry] = field(default_factory=deque)
    hits: int = 0
    misses: int = 0
    """Since the last hit."""
    open: int = 0
    priority: int = field(init=False)
    found_on: str = field(init=False)
    place: str = field(init=False)
    shape: str = field(init=False)

    def __post_init__(self) -> None:
        priority, self.found_on, self.place, self.shape = self.name.split(" ", 3)
        self.priority = int(priority)


class Frontier:
    def __init__(self) -> None:
        self.changed: dict[int, Entry] = {}
        """Entries to be written to the warehouse."""
        self.product_shapes: set[str] = set()
        self.is_cut = False
        """Whether links were left out for lack of room."""
        self._keys: set[int] = set()
        self._waiting: dict[int, Entry] = {}
        self._queues = {role: deque[Entry]() for role in Role}
        self._families: dict[str, _Family] = {}
        self._open: dict[int, Entry] = {}
        self._misses = 0
        self._doubtful_misses = 0

    def __contains__(self, key: int) -> bool:
        return key in self._keys

    def __len__(self) -> int:
        """The addresses that are still likely to be fetched."""
        links = sum(len(family.queue) for family in self._families.values() if self._has_patience(family))
        return links + len(self._open) + sum(map(len, self._queues.values()))

    def add(self, entry: Entry) -> None:
        """Queue a new address. One that waits as a mere link takes on the better-known role."""
        waiting = self._waiting.get(entry.key)
        if waiting and waiting.role in (Role.LINK, Role.LISTING) and entry.role in (Role.NEXT, Role.PRODUCT):
            entry.is_listing = waiting.is_listing and entry.role != Role.NEXT
        elif entry.key in self._keys:
            return
        elif entry.role == Role.LINK and not self._has_room(entry.family):
            self.is_cut = True
            return
        entry.number = len(self._keys)
        self.restore(entry)
        self.changed[entry.key] = entry

    def _has_room(self, family: str) -> bool:
        is_large = family in self._families and len(self._families[family].queue) >= _SAMPLE
        return len(self._waiting) < (MOST_WAITING // 2 if is_large else MOST_WAITING)

    def offer_spelling(self, key: int, url: str) -> None:
        """Of the ways in which the shop writes a waiting link, the shortest has the least tracking and sorting."""
        entry = self._waiting.get(key)
        if entry and entry.role in (Role.LINK, Role.LISTING) and len(url) < len(entry.url):
            entry.url = url
            self.changed[key] = entry

    def restore(self, entry: Entry) -> None:
        self._keys.add(entry.key)
        if entry.state != State.QUEUED:
            self._learn(entry)
            return
        self._waiting[entry.key] = entry
        (self._family(entry.family).queue if entry.role == Role.LINK else self._queues[Role(entry.role)]).append(entry)

    def take(self, is_wanted: Callable[[Entry], bool]) -> Entry | None:
        """The best address to fetch now. None may mean that the open ones have to answer first."""
        while entry := self._best():
            if self._waiting.get(entry.key) is not entry:
                continue
            del self._waiting[entry.key]
            if is_wanted(entry):
                self._open[entry.key] = entry
                if entry.role == Role.LINK:
                    self._family(entry.family).open += 1
                return entry
            entry.state, entry.is_listing = State.SKIPPED, False
            self.changed[entry.key] = entry
        return None

    def claim(self, url: str, by: Entry) -> bool:
        """Say that a redirect has led to this address. False if it has been fetched already."""
        key = address_key(url)
        if self._waiting.pop(key, None) is None and key in self._keys:
            return key == by.key
        self._keys.add(key)
        self.changed[key] = Entry(key, url, Role.LINK, State.SKIPPED, outcome=Outcome.ALIAS, next_key=by.key)
        return True

    def finish(self, entry: Entry) -> None:
        del self._open[entry.key]
        if entry.role == Role.LINK:
            self._family(entry.family).open -= 1
        self._learn(entry)
        self.changed[entry.key] = entry

    def _learn(self, entry: Entry) -> None:
        if not entry.family or entry.state == State.SKIPPED:
            return
        family = self._family(entry.family)
        # The home page's own categories are all worth a visit, even if another list has shown their products.
        if entry.outcome == Outcome.NEW or (entry.outcome == Outcome.KNOWN and is_from_home(entry.family)):
            self._misses = 0
            self._doubtful_misses *= not is_doubtful(entry.family)
            for credited in filter(None, (entry.family, entry.parent_family)):
                self._family(credited).hits += 1
                self._family(credited).misses = 0
        elif entry.role == Role.LINK:
            family.misses += 1
            self._misses += 1
            self._doubtful_misses += is_doubtful(entry.family)

    def _best(self) -> Entry | None:
        for role in (Role.START, Role.NEXT, Role.GUESS, Role.LISTING):
            if self._queues[role]:
                return self._queues[role].popleft()
        ready = (family for family in self._families.values() if family.queue and self._has_patience(family))
        family = max(ready, key=self._promise, default=None)
        if family and self._promise(family) > 0:
            return self._sample(family)
        # What follows is judged by whether it adds to the lists, so those must be in first.
        if any(entry.role not in (Role.PRODUCT, Role.IMAGE) for entry in self._open.values()):
            return None
        for role in (Role.FEED, Role.SITEMAP, Role.PRODUCT):
            if self._queues[role]:
                return self._queues[role].popleft()
        if family:
            return self._sample(family)
        return self._queues[Role.IMAGE].popleft() if self._queues[Role.IMAGE] else None

    def _promise(self, family: _Family) -> float:
        """Above 0 for families that may well hold lists."""
        if family.priority < Priority.PLAIN or family.place == "footer" or self._holds_products(family):
            return -1.0 - family.misses
        prior = 1 + (family.priority == Priority.GOOD) + (family.place == "menu") + (family.found_on == "home")
        return (prior + min(family.hits, 3)) / (1 + family.misses + family.open)

    def _holds_products(self, family: _Family) -> bool:
        return family.shape in self.product_shapes and family.place != "menu" and not family.hits

    def _has_patience(self, family: _Family) -> bool:
        if self._misses >= _MISSES:
            return False
        if family.priority < Priority.PLAIN:
            patience = 2.0 if self._doubtful_misses < _DOUBTFUL_MISSES else 0.0
        elif family.place == "menu" and family.found_on == "home":
            patience = 20
        else:
            patience = (3 if self._holds_products(family) else 5) + math.log2(1 + len(family.queue))
        return family.misses + family.open < patience + min(family.hits, 20)

    @staticmethod
    def _sample(family: _Family) -> Entry:
        # Neighbouring links are alike, so after misses look elsewhere in the family.
        if family.misses >= 2:
            family.queue.rotate(-int(len(family.queue) * _GOLDEN_SECTION))
        return family.queue.popleft()

    def _family(self, name: str) -> _Family:
        if name not in self._families:
            self._families[name] = _Family(name)
        return self._families[name]
