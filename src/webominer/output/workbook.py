"""Rows as an Excel workbook. Text is stored as text, so it never becomes a formula and keeps its leading zeros."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from webominer.output.columns import kind_of_name
from webominer.output.text import as_text

SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_EXACT_BELOW = 10**15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_workbook(sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[Any]]]], file: BinaryIO) -> None:
    """Each sheet is given as its column names and its rows. Rows past Excel's limit go to further sheets."""
    book = Workbook(write_only=True)
    try:
        for title, (names, rows) in sheets.items():
            sheet = _new_sheet(book, title, names)
            for place, row in enumerate(rows):
                if place and not place % SHEET_ROWS:
                    sheet = _new_sheet(book, f"{title} {place // SHEET_ROWS + 1}", names)
                sheet.append([_cell(sheet, value) for value in row])
    except BaseException:
        for sheet in book.worksheets:
            sheet.close()
        raise
    book.save(file)


def _new_sheet(book: Workbook, title: str, names: Sequence[str]) -> Any:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    header = [_text_cell(sheet, name) for name in names]
    for place, name in enumerate(names):
        header[place].font = Font(bold=True)
        is_wide = kind_of_name(name) in (str, datetime)
        width = 60 if name in ("title", "reason") else max(20 if is_wide else 11, len(name) + 3)
        sheet.column_dimensions[get_column_letter(place + 1)].width = width
    sheet.append(header)
    return sheet


def _cell(sheet: Any, value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    if value is None or isinstance(value, date):
        return value
    if isinstance(value, int):
        return value if abs(value) < _EXACT_BELOW else _text_cell(sheet, value)
    return value if isinstance(value, Decimal | float) and math.isfinite(value) else _text_cell(sheet, value)


def _text_cell(sheet: Any, value: object) -> Any:
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", as_text(value))[:_CELL_CHARACTERS])
    cell.data_type = "s"
    return cell
