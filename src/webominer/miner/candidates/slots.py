"""Names for the places in a template, the same on every page of a shop."""

import re
from collections import Counter
from functools import lru_cache

from webominer.miner.candidates.card import Candidate, Card
from webominer.page.objects import Separator

_NUMBERED = re.compile(r"\d{3}")


def mark(separator: Separator) -> str:
    """An element's kind."""
    return f"{separator.parent.tag}>{separator.tag}.{_first_class(separator.classes)}"


@lru_cache(maxsize=10_000)
def _first_class(classes: str) -> str:
    return next((name for name in classes[:200].split() if not _NUMBERED.search(name)), "")


def named_slots(card: Card, kind: str) -> dict[str, Candidate]:
    """The card's candidates of one kind. The second one in a place is "#2"."""
    slots, uses = {}, Counter[str]()
    for candidate in card.candidates[kind]:
        element = candidate.element
        name = f"{_first_class(element.parent.classes) if element is not card.block.element else ''}/{mark(element)}"
        uses[name] += 1
        slots[name if uses[name] == 1 else f"{name}#{uses[name]}"] = candidate
    return slots
