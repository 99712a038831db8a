"""Text from pages stays text in a terminal and in a spreadsheet."""

import json
import re
from datetime import date
from decimal import Decimal

STOCK_WORDS = {"InStock": "in stock", "OutOfStock": "out of stock", "PreOrder": "pre-order"}

_BIDI = "\u202a-\u202e\u2066-\u2069"
_CONTROLS = re.compile(f"[\x00-\x1f\x7f-\x9f{_BIDI}]")
_CONTROLS_BUT_LAYOUT = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f{_BIDI}]|\r(?!\n)")
_NOT_ESCAPED_BY_JSON = re.compile(f"[\x7f-\x9f{_BIDI}\u2028\u2029\ud800-\udfff]")
# Apostrophes before a formula get one more, so that `unguarded` is an exact inverse.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*(?:[=@＝＠＋－]|[+-](?![\d.,]*\Z)))")


def printable(text: object) -> str:
    """One line that cannot move a terminal's cursor or reorder what it shows."""
    return _CONTROLS.sub(" ", str(text))


def printable_lines(text: str) -> str:
    """As `printable`, but line ends and tabs are kept."""
    return _CONTROLS_BUT_LAYOUT.sub(" ", text)


def printable_json(text: str) -> str:
    """The same JSON, with every control character written as an escape."""
    return _NOT_ESCAPED_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def guarded(cell: str) -> str:
    """A CSV cell, with an apostrophe before it if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def as_text(value: object) -> str:
    """Any value of a row. Amounts have no exponent, times are ISO 8601, and nested values are JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
