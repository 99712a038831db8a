"""The geometry of a report's charts. The template draws them as SVG."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from webominer.output.rows import Row

WIDTH, HEIGHT = 880, 220
LEFT, RIGHT, TOP, BOTTOM = 40, 24, 10, 26
MOST_LINES = 8

_BANDS = (
    (-10, "Over 10% below"),
    (-2, "2 to 10% below"),
    (2, "Within 2%"),
    (10, "2 to 10% above"),
    (math.inf, "Over 10% above"),
)


class Line(NamedTuple):
    name: str
    points: list[tuple[float, float]]
    last: float


class LineChart(NamedTuple):
    lines: list[Line]
    levels: list[tuple[float, int]]
    """Each grid line's height and value."""
    days: list[tuple[float, datetime]]
    left_out: int


def level_chart(levels: Iterable[Row], own: str | None) -> LineChart | None:
    """A line for the user's shop, and for the shops with the most matched products."""
    series: dict[str, list[Row]] = {}
    for row in levels:
        series.setdefault(row["shop"], []).append(row)
    names = sorted(series, key=lambda name: (name != own, -series[name][-1]["products"]))[:MOST_LINES]
    rows = [row for name in names for row in series[name]]
    times, values = sorted({row["at"] for row in rows}), [100, *(row["level"] for row in rows)]
    if len(times) < 2:
        return None
    step = next(
        n * 10**power for power in range(12) for n in (1, 2, 5) if max(values) - min(values) <= 5 * n * 10**power
    )
    low, high = step * math.floor(min(values) / step - 0.1), step * math.ceil(max(values) / step + 0.1)

    def x(at: datetime) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * float((at - times[0]) / (times[-1] - times[0])), 1)

    def y(value: float) -> float:
        return round(TOP + (HEIGHT - TOP - BOTTOM) * float((high - value) / (high - low)), 1)

    lines = [
        Line(name, [(x(it["at"]), y(it["level"])) for it in series[name]], series[name][-1]["level"]) for name in names
    ]
    days = times[:: -math.ceil(len(times) / 7)]
    grid = [(y(value), value) for value in range(low, high + 1, step)]
    return LineChart(lines, grid, [(x(day), day) for day in days], len(series) - len(names))


def index_bands(position: Iterable[Row]) -> list[tuple[str, int]]:
    """How many of the user's offers lie how far from their rivals' median."""
    gaps = [row["index"] - 100 for row in position if row["index"] is not None]
    edges = pairwise([(-math.inf, ""), *_BANDS])
    return [(label, sum(low < gap <= high for gap in gaps)) for (low, _), (high, label) in edges] if gaps else []


def moves_by_shop(moves: Iterable[Row]) -> list[tuple[str, int, int]]:
    """The cuts and rises of the shops that moved most."""
    counts = Counter((row["shop"], row["price"] < row["previous_price"]) for row in moves)
    shops = [(shop, counts[shop, True], counts[shop, False]) for shop in dict.fromkeys(shop for shop, _ in counts)]
    return sorted(shops, key=lambda shop: -shop[1] - shop[2])[:MOST_LINES]
