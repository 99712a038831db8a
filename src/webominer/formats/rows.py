"""What every reader of tables yields."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

Cell = str | int | float | Decimal | datetime
"""An empty cell is "". Only a CSV file is sure to hold nothing but text."""


class Row(NamedTuple):
    number: int
    """Its line in the file, or its row in the sheet, from 1."""
    cells: list[Cell]
    """Up to the last cell that holds something."""
    signs: Mapping[int, str] = MappingProxyType({})
    """By position, the currency sign that a workbook's number format shows."""

    def texts(self) -> list[str]:
        """The cells as text, without the spaces around them."""
        return [as_text(cell).strip() for cell in self.cells]


class Table(NamedTuple):
    name: str
    """The sheet's name. Empty for a file that has no sheets."""
    rows: Iterator[Row]
    """The rows that hold something. They can be read once."""
    is_hidden: bool = False


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def trimmed(cells: list[Cell]) -> list[Cell]:
    while cells and (cells[-1] == "" or (isinstance(cells[-1], str) and cells[-1].isspace())):
        cells.pop()
    return cells
