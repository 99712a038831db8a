"""The sheets of a workbook: xlsx, xls, xlsb or ods."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.compression import too_large
from webominer.formats.rows import Cell, Row, Table, trimmed

_LAST_ROW = 1_048_576
_PARTS_READ_WHOLE = {"xl/sharedStrings.xml": 64 * limits.MB, "xl/styles.xml": 16 * limits.MB}
_CURRENCY_IN_FORMAT = re.compile(r'\[\$([^\]-]+)|"\s*([A-Z]{3}|zł|Kč|Ft|lei|kr\.?|R?\$)\s*"|([€£₹₽₺₩₴₪฿₫])')


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):
        return bool(re.search(rb"xl/workbook\.|opendocument\.spreadsheet", data))
    return data.startswith(b"\xd0\xcf\x11\xe0")


def sheets(data: bytes) -> Iterator[Table]:
    with _explained():
        members = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if sum(member.file_size for member in members) > limits.WORKBOOK_BYTES:
            raise too_large("the workbook, unpacked,", limits.WORKBOOK_BYTES)
        for member in members:
            if member.file_size > (most := _PARTS_READ_WHOLE.get(member.filename, limits.WORKBOOK_BYTES)):
                raise too_large(f"its part {member.filename}", most)
        # Calamine reads every kind, but not the number formats, which hold currencies and leading zeros.
        yield from (_xlsx if any(member.filename == "xl/workbook.xml" for member in members) else _other)(data)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (WebominerError, MemoryError):
        raise
    except Exception as error:  # the libraries pass on whatever their zip and XML readers raise
        raise WebominerError(
            f"it is not a readable workbook, or it has a password ({error}); save it as .xlsx or CSV"
        ) from error


def _xlsx(data: bytes) -> Iterator[Table]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    warnings.filterwarnings("ignore", module="openpyxl")  # about features that it would drop on saving
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size
        yield Table(sheet.title, _xlsx_rows(sheet), sheet.sheet_state != "visible")


def _xlsx_rows(sheet: Any) -> Iterator[Row]:
    with _explained():
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise LimitError(f"a sheet has more than the limit of {_LAST_ROW:,} rows")
            if not row:
                continue
            cells: list[Cell] = []
            signs = {}
            for position, cell in enumerate(row):
                value = cell.value
                if type(value) in (int, float):
                    digits, places, sign = _number_format(cell.number_format)
                    value = round(value, places) if places else value
                    value = str(int(value)).zfill(digits) if digits and value == int(value) else value
                    if sign:
                        signs[position] = sign
                cells.append(as_cell(value))
            if trimmed(cells):
                yield Row(number, cells, signs)


@lru_cache(maxsize=256)
def _number_format(format: str) -> tuple[int, int, str]:
    """To how many digits the format pads a number with zeros, the decimals that it shows, and its currency."""
    shown = _CURRENCY_IN_FORMAT.search(format)
    decimals = re.search(r"0\.(00+)(?![#?0Ee,]| ?%)", format)
    digits = len(format) if re.fullmatch("00+", format) else 0
    return digits, len(decimals[1]) if decimals else 0, "".join(shown.groups("")) if shown else ""


def _other(data: bytes) -> Iterator[Table]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            yield Table(about.name, _other_rows(book, about.name), about.visible != SheetVisibleEnum.Visible)


def _other_rows(book: Any, name: str) -> Iterator[Row]:
    with _explained():
        sheet = book.get_sheet_by_name(name)
        for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
            if cells := trimmed([as_cell(value) for value in values]):
                yield Row(number, cells)


def as_cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, str | int | float | datetime) and not isinstance(value, bool):
        return value
    return datetime.combine(value, time()) if isinstance(value, date) else str(value)
