"""A file as tables of cells: each sheet of a workbook, or each way to split a text."""

import codecs
import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from webominer import limits
from webominer.errors import LimitError, WebominerError

Cell = str | int | float

_MOST_BYTES = 512 * limits.MB
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CURRENCY_IN_FORMAT = re.compile(r"\[\$([^\]-]+)|([€£₹₽₺₩])|\"\s*([A-Z]{3})\s*\"")


class Line(NamedTuple):
    number: int
    cells: list[Cell]
    sign: str = ""
    """The currency that a workbook's number format shows in this row."""


def tables(path: Path) -> Iterator[Iterator[Line]]:
    data = _bytes(path)
    if data.startswith(b"PK\x03\x04"):
        yield from _workbook(data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise WebominerError("it is an old .xls file or has a password; save it as .xlsx or CSV")
    else:
        text = _decoded(data)
        for delimiter in ",;\t|":
            yield _lines(text, delimiter)


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file).read(_MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise WebominerError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from error
    _check_size(len(data))
    return data


def _check_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise LimitError(f"a catalogue may hold {_MOST_BYTES // limits.MB} MB; split it")


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding).rstrip("\x1a\0")
    except UnicodeDecodeError:
        if encoding != "utf-8-sig":
            raise WebominerError("its text is damaged or cut short; save it again as CSV UTF-8") from None
    from turbohtml.detect import detect

    guess = detect(data)
    # On a few accents the detector can only toss a coin, and Western Windows is the likeliest side.
    return data.decode(guess.codec if guess.codec and guess.confidence > 0.5 else "cp1252", "replace")


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.PAGE_BYTES))
    # Strict reading finds a quote that is never closed, which would swallow the rows after it.
    source = io.StringIO(text, newline="").readlines()
    start = 0
    while start < len(source):
        rest = map(source.__getitem__, range(start, len(source)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                yield Line(start + done + 1, list(cells))
                done = reader.line_num
            return
        except csv.Error:
            start += done + 1
            if source[start - 1].count('"') % 2:
                raise WebominerError(f"line {start} opens a quotation mark that is never closed") from None
            yield Line(start, list(next(csv.reader([source[start - 1]], delimiter=delimiter, skipinitialspace=True))))


def _workbook(data: bytes) -> Iterator[Iterator[Line]]:
    import openpyxl

    try:
        _check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state a wrong size
                    yield iter([_row(number, row) for number, row in enumerate(sheet.iter_rows(), 1)])
    except WebominerError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise WebominerError(f"it is not a readable .xlsx workbook ({error}); save it as .xlsx or CSV") from error


def _row(number: int, row: tuple[Any, ...]) -> Line:
    cells: list[Cell] = []
    sign = ""
    for cell in row:
        value = cell.value
        if type(value) not in (int, float):
            cells.append("" if value is None else str(value))
        elif re.fullmatch("00+", cell.number_format) and value == int(value):
            cells.append(str(int(value)).zfill(len(cell.number_format)))
        else:
            cells.append(value)
            shown = _CURRENCY_IN_FORMAT.search(cell.number_format)
            sign = sign or ("".join(shown.groups("")) if shown else "")
    return Line(number, cells, sign)
