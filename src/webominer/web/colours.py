"""Which colour each line of a chart has."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

Line = TypeVar("Line")
COLOURS = 8
"""As many as base.css has."""


def colours_of(lines: Mapping[Line, str], shops: Sequence[Mapping[str, Any]]) -> dict[Line, int]:
    """For lines and their shops. A shop has the same colour in every chart, unless an earlier line took it."""
    usual = {shop["shop"]: position for position, shop in enumerate(shops)}
    chosen: dict[Line, int] = {}
    free: list[int] = []
    for line, shop in lines.items():
        free = free or list(range(COLOURS))
        wanted = usual.get(shop, 0) % COLOURS
        chosen[line] = wanted if wanted in free else free[-1]
        free.remove(chosen[line])
    return chosen
