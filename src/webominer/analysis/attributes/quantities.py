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
    | {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "٫": ".", "״": '"'}
)
_TIMES = re.compile(r"(?<=\w)\*(?=\d)|(?<=\w )\*(?= \d)|(?<=[\d лг])[хХχΧ](?= ?\d)")
_SCRIPT_CHANGE = re.compile(rf"(?<=[A-Za-z])(?=[{UNSPACED}])|(?<=[{UNSPACED}])(?=[A-Za-z])")
_UNIT_FIRST = re.compile(
    r"(?<![\w.-])(?:[Nn][°.] ?\d+ |(?<!\d ))(?P<unit>GR|gr|(?i:kg|lt|ml|cl))"
    r"(?:\. ?|(?: |(?<![Ll]))(?=(?:\d(?:,\d+)?|\d\d?[05]|33|66)(?:$| ?[xX] ?\d)))"
    r"(?P<number>\d{1,4}(?:,\d{1,3})?)(?= ?[xX] ?\d|$|[ )])"
)
"""As in Italian: "GR.500", or a usual amount at the end, such as "LT 1,5". "Gr. 42" is a German size."""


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
    """Text with ordinary quotes, digits, spaces and signs for "times". Scan only this."""
    if not text.isascii():
        text = _SCRIPT_CHANGE.sub(" ", unicodedata.normalize("NFKC", text.translate(_MARKS)))
    return (_TIMES.sub("x", text) if "*" in text or not text.isascii() else text).replace("''", '"')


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
            rf"(?=[\d.])(?:(?<!{_LETTER})(?<!\d)(?<!\d[.,])|(?<=[\d {UNSPACED}]x)|(?<=\d[lg]x)|(?<=mlx))"
            rf"({_NUMBER})[ -]?({spellings})"
            rf"(?:(?<=[\"'{UNSPACED}])|(?=x ?\d)|(?!{_LETTER}|\d|/s\b))",
            re.IGNORECASE,
        )

    def scan(self, text: str) -> Iterator[Quantity]:
        for start, end, digits, written in self._written(text):
            units = [it for it in self._units.get(written.lower(), ()) if it.spelling in (written, written.lower())]
            if not units:
                continue
            number = read_number(digits)
            # Nobody writes thousands of a large unit: 1.250 kg is a kilogram and a quarter.
            if units[0].factor >= 100 and re.fullmatch(r"\d+[.,]\d{3}", digits):
                number = float(digits.replace(",", "."))
            yield Quantity(start, end, number, units)

    def _written(self, text: str) -> list[tuple[int, int, str, str]]:
        """The start, end, number and unit of each quantity."""
        found = [(*it.span(), it[1], it[2]) for it in self._pattern.finditer(text)]
        for it in _UNIT_FIRST.finditer(text):
            if all(start != it.start("number") for start, *_ in found):
                found = [other for other in found if other[1] != it.end("unit")]
                found.append((it.start("unit"), it.end(), it["number"], it["unit"]))
        return sorted(found)
