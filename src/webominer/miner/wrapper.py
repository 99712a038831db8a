"""What has been learned of one shop: the templates of its cards, and the paths that the automaton took.

A wrapper is stored as JSON. One of an unknown version, or a damaged one, is learned afresh.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from webominer.automata import Automaton, Decoder, refine
from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.layout import Layout, cosine
from webominer.miner.candidates.card import Card
from webominer.miner.candidates.slots import mark, named_slots

_VERSION = 1
_ALIKE = 0.7
_MOST_TEMPLATES = 8
_SAMPLE = 6
_MOST_SLOTS = 24
Json = dict[str, Any]


@dataclass(slots=True)
class Template:
    root: str
    shape: frozenset[str]
    """The marks of the elements that most of its cards have."""
    slots: dict[str, list[str]]
    """For the title and the price, the marks of the elements that have held them."""
    key: str
    pins: dict[str, str] = field(default_factory=dict)
    """For a role, the slot that an audit has settled on."""


@dataclass(slots=True)
class Wrapper:
    templates: list[Template] = field(default_factory=list)
    paths: Counter[str] = field(default_factory=Counter)
    selectors: dict[str, str] = field(default_factory=dict)
    """For each example in the user's corrections, the selector that it was found to stand for."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> "Wrapper":
        if not stored or stored.get("version") != _VERSION:
            return cls()
        try:
            templates = [_stored_template(each) for each in stored["templates"]]
            return cls(templates, Counter(stored["paths"]), dict(stored["selectors"]))
        except (KeyError, TypeError, ValueError):
            return cls()

    def to_json(self) -> dict[str, Any] | None:
        if not self.templates and not self.selectors:
            return None
        templates = [
            {"key": t.key, "root": t.root, "shape": sorted(t.shape), "slots": t.slots, "pins": t.pins}
            for t in self.templates
        ]
        return {"version": _VERSION, "templates": templates, "paths": dict(self.paths), "selectors": self.selectors}

    def decoder(self, seed: Decoder) -> Decoder:
        """The seed, with a row for each order of roles that the shop has often shown."""
        usual = frozenset(path for path, count in self.paths.items() if count >= 3)
        return _refined(seed.automaton, usual) if usual else seed

    def _template_of(self, layout: Layout, blocks: Sequence[Block]) -> Template | None:
        if not self.templates:
            return None
        shape = _shape(layout, blocks)
        best = max(self.templates, key=lambda template: cosine(template.shape, shape))
        return best if cosine(best.shape, shape) >= _ALIKE else None

    def fits(self, layout: Layout, blocks: Sequence[Block]) -> bool:
        """Whether the blocks are cards of a known template."""
        roots = {template.root for template in self.templates}
        if not roots or roots.isdisjoint(mark(block.element) for block in blocks[:_SAMPLE]):
            return False
        return self._template_of(layout, blocks) is not None

    def recognise(self, layout: Layout, cards: Sequence[Card]) -> None:
        """Give each card its template's key, and the slots that are pinned in it."""
        groups = defaultdict(list)
        for card in cards:
            groups[card.block.element.path].append(card)
        for group in groups.values():
            root = Counter(mark(card.block.element) for card in group).most_common(1)[0][0]
            key = _key(root, Counter(mark(card.chosen["title"].element) for card in group).most_common(1)[0][0])
            known = next((each for each in self.templates if each.key == key), None)
            known = known or self._template_of(layout, [card.block for card in group])
            for card in group:
                card.template = known.key if known else key
                for role, slot in known.pins.items() if known else ():
                    pinned = named_slots(card, "text" if role == "title" else "amount").get(slot)
                    if pinned and "struck" not in pinned.features:
                        card.chosen = {name: each for name, each in card.chosen.items() if each is not pinned}
                        card.chosen[role] = pinned
                card.pin = known.pins.get("price", "") if known else ""

    def learn(self, layout: Layout, cards: Sequence[Card]) -> bool:
        """Take in a page's cards. True when its main list is not laid out as the shop's lists have been."""
        self.paths.update(" ".join(card.chosen) for card in cards)
        paths = Counter(card.block.element.path for card in cards)
        usual = max(paths, key=paths.__getitem__, default=None)
        main = [card for card in cards if card.block.element.path == usual]
        if len(main) < 2:
            return False
        blocks = [card.block for card in main]
        slots = {
            role: sorted({mark(card.chosen[role].element) for card in main if role in card.chosen})[:_SAMPLE]
            for role in ("title", "price")
        }
        known = next((each for each in self.templates if each.key == main[0].template), None)
        if known is None:
            is_first = not self.templates
            self.templates = [
                Template(mark(blocks[0].element), _shape(layout, blocks), slots, main[0].template),
                *self.templates,
            ]
            del self.templates[_MOST_TEMPLATES:]
            return not is_first
        # A sale moves the price to another slot, so only both moving is a redesign.
        has_moved = all(set(marks).isdisjoint(known.slots.get(role, ())) for role, marks in slots.items())
        known.slots = {
            role: sorted({*marks, *known.slots.get(role, ())})[:_MOST_SLOTS] for role, marks in slots.items()
        }
        return has_moved


def join_wrappers(newer: Json | None, older: Json | None, paths: Mapping[str, int]) -> Json | None:
    """What two readings of a shop have learned, with these counts of paths. Templates with one key are the same."""
    ours, theirs = Wrapper.from_json(newer), Wrapper.from_json(older)
    own = {template.key: template for template in ours.templates}
    for template in theirs.templates:
        same = own.setdefault(template.key, template)
        same.pins = template.pins | same.pins
        for role, marks in template.slots.items():
            same.slots[role] = sorted({*marks, *same.slots.get(role, ())})[:_MOST_SLOTS]
    return Wrapper(list(own.values())[:_MOST_TEMPLATES], Counter(paths), theirs.selectors | ours.selectors).to_json()


def pin_slot(stored: Json | None, template: str, role: str, slot: str) -> Json | None:
    """The wrapper, with a template's "price" or "title" read from this slot wherever a card has it unstruck."""
    wrapper = Wrapper.from_json(stored)
    if not any(each.key == template for each in wrapper.templates):
        wrapper.templates.insert(0, Template("", frozenset(), {}, template))
    next(each for each in wrapper.templates if each.key == template).pins[role] = slot
    return wrapper.to_json()


def _key(root: str, title: str) -> str:
    return f"{zlib.crc32(f'{root} {title}'.encode(errors='replace')):08x}"


def _stored_template(stored: Mapping[str, Any]) -> Template:
    slots = dict(stored["slots"])
    key = stored.get("key") or _key(stored["root"], next(iter(slots.get("title", ())), ""))
    return Template(stored["root"], frozenset(stored["shape"]), slots, key, dict(stored.get("pins", {})))


@lru_cache(maxsize=64)
def _refined(seed: Automaton, paths: frozenset[str]) -> Decoder:
    return Decoder(refine(seed, dict.fromkeys(sorted(paths), 3), minimum=3, fallback_penalty=0.0))


def _shape(layout: Layout, blocks: Sequence[Block]) -> frozenset[str]:
    sample = blocks[:: max(1, len(blocks) // _SAMPLE)]
    uses = Counter(each for block in sample for each in {mark(element) for element in block.elements(layout)[:200]})
    return frozenset(each for each, count in uses.items() if 2 * count >= len(sample))
