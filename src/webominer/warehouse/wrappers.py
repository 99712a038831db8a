"""Joining what two pages of a shop taught, since pages are read apart and in parallel."""

from collections import Counter
from typing import Any

from webominer.miner.listing.layout import cosine
from webominer.miner.wrapper import Wrapper

_SAME_TEMPLATE = 0.8
_MOST_TEMPLATES = 8
_MOST_SLOTS = 24


def merged(newer: dict[str, Any] | None, older: dict[str, Any] | None, paths: Counter[str]) -> dict[str, Any] | None:
    ours, theirs = Wrapper.from_json(newer), Wrapper.from_json(older)
    for template in theirs.templates:
        same = next((own for own in ours.templates if cosine(own.shape, template.shape) >= _SAME_TEMPLATE), None)
        if same is None:
            ours.templates.append(template)
        else:
            for role, marks in template.slots.items():
                same.slots[role] = sorted({*marks, *same.slots.get(role, ())})[:_MOST_SLOTS]
    del ours.templates[_MOST_TEMPLATES:]
    ours.paths = paths
    ours.selectors = theirs.selectors | ours.selectors
    return ours.to_json()
