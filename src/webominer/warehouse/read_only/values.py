"""What both engines' answers have in common."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from webominer.warehouse.money import DIGITS

Answer = tuple[list[str], list[list[Any]]]

READ_ONLY = "the query must be one statement that only reads"


def read_rows(rows: Iterator[Any], readers: list[Callable[[Any], Any]]) -> Iterator[list[Any]]:
    return ([value if value is None else read(value) for read, value in zip(readers, row, strict=True)] for row in rows)


def plain(value: Any) -> Any:
    if isinstance(value, datetime) and not value.tzinfo:
        return value.replace(tzinfo=UTC)
    # Rounding takes the binary noise off a sum of amounts.
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value
