"""Digits with grouping and decimal marks, as a value."""

import re
from decimal import Decimal
from functools import lru_cache

# The first digit stands outside the alternatives, so that a search skips straight to it.
NUMBER = re.compile(r"\d(?:\d{0,2}(?: \d{3}(?![\d%]))+(?:[.,]\d+)?|\d*(?:[.,'’٫٬，．]\d+)*)")
_PLAIN_MARKS = str.maketrans({"’": "", "'": "", " ": "", "٬": "", "٫": ".", "，": ",", "．": "."})
_GROUPED = re.compile(r"(?:\d{1,3}(?:([.,])\d{3})(?:\1\d{3})*|\d{1,2}(?:,\d\d)+(,)\d{3})(?:([.,])(\d+))?")
_PLAIN = re.compile(r"(\d+)(?:([.,])(\d+))?")
_AMBIGUOUS = re.compile(r"[^\D0٠۰]\d{0,2}([.,])\d{3}")
_LONGEST = 24


def ambiguous_mark(digits: str) -> str | None:
    """The mark of a number such as 1.250, which may group thousands or begin three decimals."""
    found = _AMBIGUOUS.fullmatch(digits)
    return found[1] if found else None


def decimal_mark(digits: str) -> str | None:
    """The mark before one or two last digits, which can only be decimal."""
    if len(digits) > 3 and digits[-3] in ".,":
        return digits[-3]
    return digits[-2] if len(digits) > 2 and digits[-2] in ".," else None


@lru_cache(maxsize=4096)
def value_of(digits: str, three_decimals: bool = False) -> Decimal | None:
    """None for what no one writes as a number, such as a date."""
    if len(digits) > _LONGEST:
        return None
    if digits.isdecimal():
        return Decimal(digits)
    plain = digits.translate(_PLAIN_MARKS)
    is_thousands = not three_decimals and ambiguous_mark(digits.replace("，", ","))
    if not is_thousands and (found := _PLAIN.fullmatch(plain)):
        return Decimal(f"{found[1]}.{found[3]}" if found[3] else found[1])
    found = _GROUPED.fullmatch(plain)
    if not found or (found[3] == (found[1] or found[2]) and len(found[4]) > 2):
        return None
    whole = re.sub(r"\D", "", plain[: found.start(3)] if found[3] else plain)
    return Decimal(f"{whole}.{found[4]}" if found[3] else whole)
