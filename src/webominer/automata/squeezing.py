"""Squeezing: consecutive repeats of a unit fold into one, so that blocks of any length share a pattern."""

from collections.abc import Sequence
from typing import NamedTuple

_LONGEST_UNIT = 12


class Run(NamedTuple):
    unit: tuple[str, ...]
    start: int
    """Where the first repeat begins in the sequence. With `repeats`, that keeps every value and its order."""
    repeats: int

    def __str__(self) -> str:
        unit = " ".join(self.unit)
        return unit if self.repeats == 1 else f"{unit}+" if len(self.unit) == 1 else f"({unit})+"


def runs(roles: Sequence[str]) -> list[Run]:
    """From the left, the repeats that cover most; of units that cover alike, the shortest."""
    items = tuple(roles)
    found = []
    start = 0
    while start < len(items):
        best = Run(items[start : start + 1], start, 1)
        for size in range(1, min(_LONGEST_UNIT, (len(items) - start) // 2) + 1):
            unit, repeats = items[start : start + size], 1
            while items[start + repeats * size : start + (repeats + 1) * size] == unit:
                repeats += 1
            if repeats > 1 and repeats * size > best.repeats * len(best.unit):
                best = Run(unit, start, repeats)
        found.append(best)
        start += best.repeats * len(best.unit)
    return found


def squeeze(roles: Sequence[str]) -> str:
    """A pattern that accepts the sequence: `link title link title` gives `(link title)+`."""
    return " ".join(map(str, runs(roles)))
