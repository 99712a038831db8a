"""The sheets of a workbook: xlsx or xls."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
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
        if members and not any(
            member.filename.startswith("xl/workbook") and ".xml" in member.filename for member in members
        ):
            raise WebominerError("it is not an .xlsx or .xls workbook; save it as .xlsx or CSV")
        yield from (_xlsx if members else _xls)(data)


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
            if row and (found := _row(number, map(_value_and_format, row))).cells:
                yield found


def _value_and_format(cell: Any) -> tuple[Any, str]:
    return cell.value, cell.number_format if type(cell.value) in (int, float) else ""


def _row(number: int, formatted: Iterable[tuple[Any, str]]) -> Row:
    """A number is taken as its format shows it."""
    cells: list[Cell] = []
    signs = {}
    for position, (value, format) in enumerate(formatted):
        if type(value) in (int, float):
            digits, places, sign = _number_format(format)
            value = round(value, places) if places else value
            value = str(int(value)).zfill(digits) if digits and value == int(value) else value
            if sign:
                signs[position] = sign
        cells.append(as_cell(value))
    return Row(number, trimmed(cells), signs)


@lru_cache(maxsize=256)
def _number_format(format: str) -> tuple[int, int, str]:
    """To how many digits the format pads a number with zeros, the decimals that it shows, and its currency."""
    shown = _CURRENCY_IN_FORMAT.search(format)
    decimals = re.search(r"0\.(00+)(?![#?0Ee,]| ?%)", format)
    digits = len(format) if re.fullmatch("00+", format) else 0
    return digits, len(decimals[1]) if decimals else 0, "".join(shown.groups("")) if shown else ""


def _xls(data: bytes) -> Iterator[Table]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def formatted(cell: Any) -> tuple[Any, str]:
        if cell.ctype == xlrd.XL_CELL_DATE:
            at = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return at if cell.value >= 1 else at.time(), ""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ""
        return cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""

    def rows(sheet: Any) -> Iterator[Row]:
        with _explained():
            found = (_row(number, map(formatted, row)) for number, row in enumerate(sheet.get_rows(), 1))
            yield from (row for row in found if row.cells)

    yield from (Table(sheet.name, rows(sheet), bool(sheet.visibility)) for sheet in book.sheets())


def as_cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, str | int | float | datetime) and not isinstance(value, bool):
        return value
    return datetime.combine(value, time()) if isinstance(value, date) else str(value)
