"""What has been learned of one shop: the templates of its cards, and the paths that the automaton took.

A wrapper is stored as JSON. One of an unknown version, or a damaged one, is learned afresh.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from webominer.automata import Automaton, Decoder, refine
from webominer.miner.listing.blocks import Block
from webominer.miner.listing.card import Card
from webominer.miner.listing.layout import Layout, cosine
from webominer.page.objects import Separator

_VERSION = 1
_ALIKE = 0.7
_MOST_TEMPLATES = 8
_SAMPLE = 6
_NUMBERED = re.compile(r"\d{3}")


@dataclass(slots=True)
class Template:
    root: str
    shape: frozenset[str]
    """The marks of the elements that most of its cards have."""
    slots: dict[str, list[str]]
    """For the title and the price, the marks of the elements that have held them."""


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
            templates = [Template(t["root"], frozenset(t["shape"]), dict(t["slots"])) for t in stored["templates"]]
            return cls(templates, Counter(stored["paths"]), dict(stored["selectors"]))
        except (KeyError, TypeError, ValueError):
            return cls()

    def to_json(self) -> dict[str, Any] | None:
        if not self.templates and not self.selectors:
            return None
        templates = [{"root": t.root, "shape": sorted(t.shape), "slots": t.slots} for t in self.templates]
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
        known = self._template_of(layout, blocks)
        if known is None:
            is_first = not self.templates
            self.templates = [Template(mark(blocks[0].element), _shape(layout, blocks), slots), *self.templates]
            del self.templates[_MOST_TEMPLATES:]
            return not is_first
        # A sale moves the price to another slot, so only both moving is a redesign.
        has_moved = all(set(marks).isdisjoint(known.slots.get(role, ())) for role, marks in slots.items())
        known.slots = {role: sorted({*marks, *known.slots.get(role, ())})[:24] for role, marks in slots.items()}
        return has_moved


@lru_cache(maxsize=64)
def _refined(seed: Automaton, paths: frozenset[str]) -> Decoder:
    return Decoder(refine(seed, dict.fromkeys(sorted(paths), 3), minimum=3, fallback_penalty=0.0))


def mark(separator: Separator) -> str:
    """An element's kind, the same on every page of a shop."""
    return f"{separator.parent.tag}>{separator.tag}.{_first_class(separator.classes)}"


@lru_cache(maxsize=10_000)
def _first_class(classes: str) -> str:
    return next((name for name in classes[:200].split() if not _NUMBERED.search(name)), "")


def _shape(layout: Layout, blocks: Sequence[Block]) -> frozenset[str]:
    sample = blocks[:: max(1, len(blocks) // _SAMPLE)]
    uses = Counter(each for block in sample for each in {mark(element) for element in block.elements(layout)[:200]})
    return frozenset(each for each, count in uses.items() if 2 * count >= len(sample))
