"""A column of amounts. The column as a whole settles what "1.234" means."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache

from webominer.sources.catalogue.sheets import Cell

_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₩": "KRW", "zł": "PLN", "Kč": "CZK", "円": "JPY"}
_DOLLARS = {"US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "R$": "BRL"}
_SHARED_SIGNS = ("$", "¥", "kr.", "kr")
_SIGN = re.compile(
    "|".join([*map(re.escape, [*_SIGNS, *_DOLLARS, *_SHARED_SIGNS]), r"(?<![a-z])[a-z]{3}(?![a-z])"]), re.I
)
_SPELLINGS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:[eE][+-]?0?\d)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?(?:[eE][+-]?0?\d)?"),
}
_THREE_DECIMALS = ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")


def split_currency(text: str) -> tuple[str, str]:
    """The currency's code, or a sign such as "$" that several share, or nothing; and the rest of the text."""
    signs = []

    def taken(found: re.Match[str]) -> str:
        sign = _SIGNS.get(found[0]) or _DOLLARS.get(found[0]) or found[0]
        if sign in _SHARED_SIGNS or is_currency(sign.upper()):
            signs.append(sign if sign in _SHARED_SIGNS else sign.upper())
            return ""
        return found[0]

    rest = _SIGN.sub(taken, text)
    return min(signs, key=lambda sign: sign in _SHARED_SIGNS, default=""), rest.strip()


@cache
def is_currency(code: str) -> bool:
    from babel import numbers

    return numbers.is_currency(code)


def has_figure(cell: Cell) -> bool:
    """False for "on request", and for a spreadsheet's error such as "#DIV/0!"."""
    return re.match(r"(?!#)\D*\d", str(cell)) is not None


def read_amounts(
    cells: Mapping[int, Cell], currencies: Mapping[int, str], unclear: Callable[[str], None]
) -> dict[int, Decimal]:
    """The amounts by line. A cell that is not one certain amount is left out, and `unclear` is told why."""
    readings = {line: _readings(cell) for line, cell in cells.items() if has_figure(cell)}
    marks = {
        mark
        for line, each in readings.items()
        for mark in each
        if len(each) == 1 and re.search("[.,]", str(cells[line]))
    } - {""}
    amounts = {}
    for line, each in readings.items():
        if not each:
            unclear(f"line {line}: {cells[line]!r} is not one amount; write it like 1299.00, or leave it empty")
        elif len(set(each.values())) == 1:
            amounts[line] = next(iter(each.values()))
        elif len(marks) == 1:
            amounts[line] = each[min(marks)]
        elif sign := split_currency(str(cells[line]))[0] or currencies.get(line):
            amounts[line] = (min if sign in _THREE_DECIMALS else max)(each.values())
        else:
            low, high = sorted(each.values())
            unclear(
                f"line {line}: {cells[line]!r} may be {high} or {low}; write amounts with no thousands mark, "
                "or with two decimals"
            )
    return amounts


def _readings(cell: Cell) -> dict[str, Decimal]:
    """The amount under each decimal mark that can explain the cell."""
    if not isinstance(cell, str):
        return {"": Decimal(f"{cell:.12g}")} if 0 <= cell < 1e12 else {}
    text = split_currency(unicodedata.normalize("NFKC", cell[:100]))[1].replace("’", "'")
    text = re.sub(r"[.,][-–]+$", "", text).removeprefix("+")
    return {
        mark: Decimal(re.sub(rf"[^\deE{mark}-]", "", text).replace(mark, "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text) and re.match(r"[.,]?\d", text)
    }
