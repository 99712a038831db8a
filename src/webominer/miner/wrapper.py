"""What has been learned of one shop: the templates of its cards, and the places of amounts that are no product's.

A wrapper is stored as JSON. One of an unknown version, or a damaged one, is learned afresh.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.layout import Layout, cosine
from webominer.miner.candidates.card import Card, covered
from webominer.miner.candidates.slots import TitleSlot, amount_path, amount_slots, mark, slot_name
from webominer.page.amounts import Amount
from webominer.page.objects import Separator
from webominer.page.tree import upwards
from webominer.tuples import EXTRACTOR_VERSION

_VERSION = 1
_ALIKE = 0.7
_MOST_TEMPLATES, _MOST_SLOTS, _MOST_ROWS, _MOST_TITLES = 8, 24, 64, 8
_MOST_PLACES = 200
_SAMPLE = 6
_LEAST_TO_SETTLE = 3
Json = dict[str, Any]


@dataclass
class Template:
    key: str
    root: str = ""
    shape: frozenset[str] = frozenset()
    """The marks of the elements that most of its cards have."""
    slots: dict[str, list[str]] = field(default_factory=dict)
    """For the title and the price, the marks of the elements that have held them."""
    pins: dict[str, str] = field(default_factory=dict)
    """For a role, the slot that an audit has settled on."""
    titles: list[TitleSlot] = field(default_factory=list)
    rows: dict[str, list[float]] = field(default_factory=dict)
    """The refined automaton. For a path of amounts: how sure its reading is, which is the price, which the old one."""

    def add(self, other: "Template") -> None:
        """The result does not depend on the order in which pages were read."""
        self.pins = other.pins | self.pins
        for role, marks in other.slots.items():
            self.slots[role] = sorted({*marks, *self.slots.get(role, ())})[:_MOST_SLOTS]
        self.titles = sorted({*self.titles, *other.titles})[:_MOST_TITLES]
        rows = {key: max(self.rows.get(key, row), row) for key, row in (self.rows | other.rows).items()}
        self.rows = dict(sorted(rows.items())[:_MOST_ROWS])


@dataclass(slots=True)
class Wrapper:
    templates: list[Template] = field(default_factory=list)
    paths: Counter[str] = field(default_factory=Counter)
    """How often each order of roles was seen."""
    selectors: dict[str, str] = field(default_factory=dict)
    """For each example in the user's corrections, the selector that it was found to stand for."""
    places: dict[str, int] = field(default_factory=dict)
    """For a place on the shop's list pages, the most amounts that it has shown; 0 if a card has ever held it."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> "Wrapper":
        if stored and stored.get("version") == _VERSION:
            with suppress(KeyError, TypeError, ValueError, AttributeError):
                is_current = stored.get("extractor") == EXTRACTOR_VERSION
                templates = [_stored(each, is_current) for each in stored["templates"]]
                places = {name: int(count) for name, count in stored.get("places", {}).items() if is_current}
                return cls(templates, Counter(stored["paths"]), dict(stored["selectors"]), places)
        return cls()

    def to_json(self) -> Json | None:
        templates = [vars(x) | {"shape": sorted(x.shape), "titles": list(map(list, x.titles))} for x in self.templates]
        known = {"templates": templates, "paths": dict(self.paths), "selectors": self.selectors, "places": self.places}
        return {"version": _VERSION, "extractor": EXTRACTOR_VERSION} | known if templates or self.selectors else None

    def fit(self, layout: Layout, blocks: Sequence[Block]) -> Template | None:
        """The known template whose cards these blocks are."""
        if not any(each.root == mark(block.element) for each in self.templates for block in blocks[:_SAMPLE]):
            return None
        shape = _shape(layout, blocks)
        likeliest = max(self.templates, key=lambda template: cosine(template.shape, shape))
        return likeliest if cosine(likeliest.shape, shape) >= _ALIKE else None

    def unexplained(self, layout: Layout) -> list[Amount]:
        """The page's amounts, less those in places where no product has stood and there have been as many before."""
        places = _places(layout) if self.places else {"": layout.amounts}
        idle = {
            each for name, amounts in places.items() if len(amounts) <= self.places.get(name, 0) for each in amounts
        }
        return [each for each in layout.amounts if each not in idle]

    def knows_list(self, layout: Layout, cards: Sequence[Card]) -> bool:
        """Whether the page's heading and cards stand where they did on an earlier list page."""
        return bool(cards and self.places) and _frame(layout, cards) in self.places

    def learn_places(self, layout: Layout, cards: Sequence[Card]) -> None:
        """Take in a page that is plainly a list."""
        held = covered(layout, cards)
        seen = {name: 0 if any(held[x.start] for x in each) else len(each) for name, each in _places(layout).items()}
        self.places = _joined_places(self.places, seen | {_frame(layout, cards): 0})

    def _named(self, key: str) -> Template | None:
        return next((each for each in self.templates if each.key == key), None)

    def recognise(self, layout: Layout, cards: Sequence[Card]) -> None:
        """Give each card its template's key, and the slots that are pinned in it."""
        for group in _by_path(cards):
            sample = group[: 4 * _SAMPLE]
            root = Counter(mark(card.block.element) for card in sample).most_common(1)[0][0]
            key = _key(root, Counter(mark(card.chosen["title"].element) for card in sample).most_common(1)[0][0])
            known = self._named(key) or self.fit(layout, [card.block for card in group]) or Template(key)
            for card in group:
                card.template, card.pin = known.key, known.pins.get("price", "")
                pinned = amount_slots(card).get(card.pin) if card.pin else None
                if pinned and "struck" not in pinned.features:
                    card.chosen = {role: each for role, each in card.chosen.items() if each is not pinned}
                    card.chosen["price"], card.is_pinned = pinned, True
                for element in card.elements() if "title" in known.pins else ():
                    if slot_name(card, element) == known.pins["title"] and (text := layout.content.text(element)):
                        card.chosen["title"].text = text
                        break

    def learn(self, layout: Layout, cards: Sequence[Card]) -> bool:
        """Take in a page's cards. True when its main list is not laid out as the shop's lists have been."""
        self.paths.update(" ".join(card.chosen) for card in cards)
        main = max(_by_path(cards), key=len, default=[])
        if len(main) < 2:
            return False
        leaders = [card for card in main if card.leader is card] or main[:1]
        seen = Template(main[0].template)
        for role in ("title", "price"):
            seen.slots[role] = sorted({mark(card.chosen[role].element) for card in leaders if role in card.chosen})
        known = self._named(seen.key)
        # A sale moves the price to another slot, so only both moving is a redesign.
        has_moved = not known or all(set(seen.slots[role]).isdisjoint(known.slots.get(role, ())) for role in seen.slots)
        has_drifted = has_moved and any(each.root for each in self.templates)
        if known is None:
            self.templates = [known := Template(seen.key), *self.templates][:_MOST_TEMPLATES]
        if not known.root:
            known.root, known.shape = mark(main[0].block.element), _shape(layout, [card.block for card in main])
        if len(main) >= _LEAST_TO_SETTLE:
            _settle(seen, leaders, known)
        known.add(seen)
        return has_drifted


def _place(element: Separator) -> str:
    return row_key((element.classes, element.parent.classes, *[each.tag for each in upwards(element, element.depth)]))


def _places(layout: Layout) -> dict[str, list[Amount]]:
    alike = defaultdict(list)
    for amount in layout.amounts:
        element = layout.objects[amount.start].parent
        alike[element.path, element.classes, element.parent.classes].append(amount)
    return {_place(layout.objects[amounts[0].start].parent): amounts for amounts in alike.values()}


def _frame(layout: Layout, cards: Sequence[Card]) -> str:
    headings = [each for each in layout.content.notable if each.tag == "h1"]
    return row_key(tuple(map(_place, (*headings[:3], max(_by_path(cards), key=len)[0].block.element.parent))))


def _joined_places(ours: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
    counts = {name: (ours.get(name, count), count) for name, count in (ours | theirs).items()}
    return {name: min(pair) and max(pair) for name, pair in sorted(counts.items())[:_MOST_PLACES]}


def _settle(seen: Template, cards: Sequence[Card], known: Template) -> None:
    """Rows for the paths that the template lacks. A title's slot must fit most cards, and mislead on none."""
    slots = {card: TitleSlot.of(card, card.chosen["title"]) for card in cards}
    votes = Counter[Hashable]()
    for card, slot in slots.items():
        votes[slot and slot[:3]] += card.weight  # Slots of one element differ in how many texts it holds.
        if slot and "price" in card.chosen and not card.is_pinned and card.row != "learned":
            amounts = card.candidates["amount"]
            indexes = [amounts.index(card.chosen[role]) for role in ("price", "old_price") if role in card.chosen]
            if (key := row_key(card.path or amount_path(card))) not in known.rows:
                seen.rows.setdefault(key, [card.sureness or 0.0, *indexes])
    for slot in {slot for slot in slots.values() if slot and 2 * votes[slot[:3]] > votes.total()}:
        if all((found := slot.find(card)) is None or found.text == card.chosen["title"].text for card in cards):
            seen.titles.append(slot)


def join_wrappers(newer: Json | None, older: Json | None, paths: Mapping[str, int]) -> Json | None:
    """What two readings of a shop have learned, with these counts of paths. Templates with one key are the same."""
    ours, theirs = Wrapper.from_json(newer), Wrapper.from_json(older)
    own = {template.key: template for template in ours.templates}
    for template in theirs.templates:
        own.setdefault(template.key, template).add(template)
    selectors, places = theirs.selectors | ours.selectors, _joined_places(ours.places, theirs.places)
    return Wrapper(list(own.values())[:_MOST_TEMPLATES], Counter(paths), selectors, places).to_json()


def pin_slot(stored: Json | None, template: str, role: str, slot: str) -> Json | None:
    """The wrapper, with a template's "price" or "title" read from this slot wherever a card has it unstruck."""
    wrapper = Wrapper.from_json(stored)
    if (known := wrapper._named(template)) is None:
        wrapper.templates.insert(0, known := Template(template))
    known.pins[role] = slot
    return wrapper.to_json()


def row_key(path: Hashable) -> str:
    return f"{zlib.crc32(ascii(path).encode()):08x}"


def _key(root: str, title: str) -> str:
    return f"{zlib.crc32(f'{root} {title}'.encode(errors='replace')):08x}"


def _stored(stored: Mapping[str, Any], is_current: bool) -> Template:
    """What another version of the extractor settled is read afresh."""
    slots = dict(stored["slots"])
    key = stored.get("key") or _key(stored["root"], next(iter(slots.get("title", ())), ""))
    template = Template(key, stored["root"], frozenset(stored["shape"]), slots, dict(stored.get("pins", {})))
    if is_current:
        template.titles, template.rows = [TitleSlot(*each) for each in stored["titles"]], dict(stored["rows"])
    return template


def _by_path(cards: Sequence[Card]) -> list[list[Card]]:
    groups = defaultdict(list)
    for card in cards:
        groups[card.block.element.path].append(card)
    return list(groups.values())


def _shape(layout: Layout, blocks: Sequence[Block]) -> frozenset[str]:
    sample = blocks[:: max(1, len(blocks) // _SAMPLE)]
    uses = Counter(each for block in sample for each in {mark(element) for element in block.elements(layout)[:200]})
    return frozenset(each for each, count in uses.items() if 2 * count >= len(sample))
