"""A column of times as numbers: themselves if they are numbers, else days."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from itertools import product

from webominer.errors import WebominerError

_NUMBER = re.compile(r"-?\d{1,18}([.,]\d+)?")
_DATES = ["%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %m %y", "%m %d %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def read_times(cells: Collection[str], where: str) -> dict[str, float]:
    """One spelling must fit the whole column: 01/02/2024 is read only if another date settles the order."""
    if all(map(_NUMBER.fullmatch, cells)):
        if all(len(cell) == 8 for cell in cells):
            with suppress(ValueError):
                return {cell: _days(datetime.fromisoformat(cell)) for cell in cells}
        return {cell: float(cell.replace(",", ".")) for cell in cells}
    with suppress(ValueError):
        return {cell: _days(datetime.fromisoformat(cell)) for cell in cells}
    readings: list[dict[str, float]] = []
    for date, clock in product([*_DATES, "%d %b %y"], _CLOCKS):
        with suppress(ValueError):
            readings.append({c: _days(datetime.strptime(re.sub("[-/., ]+", " ", c), date + clock)) for c in cells})
    if readings and all(reading == readings[0] for reading in readings):
        return readings[0]
    if readings:
        example = min(cell for cell in cells if any(reading[cell] != readings[0][cell] for reading in readings))
        raise WebominerError(f"{where}: {example!r} may be day or month first; write dates as 2024-01-31")
    example = min(cells, key=lambda cell: (_is_plain(cell), cell))
    raise WebominerError(f"{where}: cannot read {example!r} as a time; write all as numbers, or all as 2024-01-31")


def _is_plain(cell: str) -> bool:
    with suppress(ValueError):
        return bool(_NUMBER.fullmatch(cell) or datetime.fromisoformat(cell))
    return False


def _days(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 86_400
