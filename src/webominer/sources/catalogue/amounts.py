"""Amounts. A column as a whole settles what "1.234" means."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from webominer.formats.rows import Cell
from webominer.page.signs import THREE_DECIMALS
from webominer.sources.catalogue.currencies import currencies_named

_PARTS = re.compile(r"([^\d+-]*?)\s*([+-]?[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][+-]?\d\d?)?)(?:[.,:][-–—]+|[.,])?\s*(\D*)")
_CENTS_AFTER_SIGN = re.compile(r"(\d+) ?€ ?(\d\d)")
_EXPONENT = r"[eE][+-]?0?\d"
_SPELLINGS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\d+\.?\d*" + _EXPONENT),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?|\d+,?\d*" + _EXPONENT),
}
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬’−", "01234567890123456789.,'-")
_NO_DECIMALS = frozenset("JPY KRW CLP ISK VND PYG HUF IDR COP ARS IQD IRR IRT UZS UGX XAF XOF TWD".split())


class UnclearError(ValueError):
    """A cell that has no one meaning. The message follows the cell's text."""


class Written(NamedTuple):
    """An amount as a cell has it."""

    values: dict[str, Decimal]
    """Under each decimal mark that can explain the cell. The key "" stands for a cell that needs none."""
    sign: str = ""


def has_figure(cell: Cell) -> bool:
    """False for "on request", and for a spreadsheet's error such as "#DIV/0!"."""
    return not isinstance(cell, str) or re.match(r"(?!#)\D*\d", cell) is not None


@lru_cache(maxsize=20_000, typed=True)
def written(cell: Cell) -> Written:
    if isinstance(cell, int | float | Decimal):
        return Written({"": Decimal(f"{cell:.12g}")} if 0 <= cell < 1e12 else {})
    text = unicodedata.normalize("NFKC", str(cell)[:100]).translate(_DIGITS).strip(" *")
    parts = _PARTS.fullmatch(_CENTS_AFTER_SIGN.sub(r"\1,\2 €", text))
    if not parts:
        return Written({})
    sign, figure = f"{parts[1]} {parts[3]}".strip(), parts[2].removeprefix("+")
    if sign and not currencies_named(sign):
        return Written({})
    values = {
        mark: Decimal(re.sub(rf"[^\deE{mark}-]", "", figure).replace(mark, "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(figure)
    }
    if any(value >= 10**12 for value in values.values()):
        return Written({})
    return Written({"": values["."]} if len(values) == 2 and values["."] == values[","] else values, sign)


class AmountColumn:
    def __init__(self, cells: Iterable[Cell]) -> None:
        self.marks: set[str] = set()
        """The decimal marks that its cells prove."""
        self._may_be_padded = True
        for cell in cells:
            values = written(cell).values
            if len(values) == 1:
                self.marks |= values.keys() - {""}
            if values and (len(values) == 1 or min(values.values()) * 100 % 1):
                self._may_be_padded = False

    def read(self, cell: Cell, currency: str | None) -> Decimal:
        values, sign = written(cell)
        if not values:
            raise UnclearError("is not one amount; write it like 1299.00, or leave it empty")
        if len(values) == 1:
            return next(iter(values.values()))
        low, high = sorted(values.values())
        if len(self.marks) == 1:
            return values[min(self.marks)]
        if currency in THREE_DECIMALS:
            return low
        # Some programs write 39.90 as 39.900, in every row.
        if currency in _NO_DECIMALS or sign or (currency and not self._may_be_padded):
            return high
        raise UnclearError(f"may be {high} or {low}; write amounts with no thousands mark, or with two decimals")


def rounded(amount: Decimal, currency: str | None) -> Decimal:
    """A computed price, as a shop would charge it."""
    places = 3 if currency in THREE_DECIMALS else 0 if currency in ("JPY", "KRW", "CLP", "VND", "HUF") else 2
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def number(cell: Cell | None) -> Decimal | None:
    """A count or a rate. "1.000" is a thousand, and "19.000" and "4.667" are not."""
    values = () if cell is None else written(cell.rstrip("% ") if isinstance(cell, str) else cell).values.values()
    return Decimal(1000) if 1000 in values else min(values, default=None)
