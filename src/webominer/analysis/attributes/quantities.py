"""Numbers with a unit in running text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from webominer.analysis.words import UNSPACED

_NUMBER = r"(?:\d{1,3}[ -])?\d{1,2}/(?:2|3|4|8|16)(?!\d)|\d{1,6}(?:[.,]\d{1,3}){0,2}|\.\d{1,3}"
_LETTER = rf"[^\W\d_{UNSPACED}]"
_MARKS = str.maketrans(
    {"”": '"', "“": '"', "″": '"', "’": "'", "′": "'", "´": "'", "×": "x", "™": " ", "‑": "-", "–": "-"}
    | {"½": " 1/2", "¼": " 1/4", "¾": " 3/4"}
)


class Unit(NamedTuple):
    attribute: str
    spelling: str
    """In lower case it stands for any case; otherwise only for itself."""
    factor: float
    needs_context: bool


class Quantity(NamedTuple):
    start: int
    end: int
    number: float
    units: list[Unit]
    """What its unit may be, in the order of the definitions."""


def plain(text: str) -> str:
    """Text with ordinary quotes, digits and spaces. Scan only this."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_MARKS))).replace("''", '"')


def read_number(text: str) -> float:
    """Reads 43,2 and 1 1/2. Three digits after a mark are thousands, unless a zero stands before it."""
    if "/" in text:
        *whole, above, below = map(int, re.split("[ /-]", text))
        return sum(whole) + above / below
    *groups, last = re.split("[.,]", text)
    is_whole = not groups or (len(last) == 3 and groups[0].strip("0") != "")
    return float("".join(groups) + ("" if is_whole else ".") + last)


class Scanner:
    def __init__(self, units: list[Unit]) -> None:
        self._units: dict[str, list[Unit]] = {}
        for unit in units:
            self._units.setdefault(unit.spelling.lower(), []).append(unit)
        spellings = "|".join(map(re.escape, sorted(self._units, key=len, reverse=True)))
        self._pattern = re.compile(
            # A number may follow the x of "6x330ml", but no other letter: that would be a model's name.
            rf"(?=[\d.])(?:(?<!{_LETTER})(?<!\d)(?<!\d[.,])|(?<=[\d ]x))({_NUMBER})[ -]?({spellings})"
            rf"(?:(?<=[\"'])|(?=x ?\d)|(?!{_LETTER}|\d|/s\b))",
            re.IGNORECASE,
        )

    def scan(self, text: str) -> Iterator[Quantity]:
        for found in self._pattern.finditer(text):
            digits, written = found.groups()
            units = [it for it in self._units.get(written.lower(), ()) if it.spelling in (written, written.lower())]
            if not units:
                continue
            number = read_number(digits)
            # Nobody writes thousands of a large unit: 1.250 kg is a kilogram and a quarter.
            if units[0].factor >= 100 and re.fullmatch(r"\d+[.,]\d{3}", digits):
                number = float(digits.replace(",", "."))
            yield Quantity(found.start(), found.end(), number, units)
