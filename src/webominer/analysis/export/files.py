"""The writers. A file appears whole or not at all."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from webominer.analysis.rows import Row
from webominer.errors import UsageError
from webominer.warehouse.money import DIGITS, PLACES

Columns = dict[str, type]

SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_ROW_GROUP = 50_000
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.,]*$)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _format_of(path: str | os.PathLike[str] | None, format: str | None) -> str:
    chosen = format or (Path(path).suffix.lower().lstrip(".") if path else "csv")
    chosen = {"ndjson": "jsonl", "pq": "parquet"}.get(chosen, chosen)
    if chosen not in _WRITERS:
        raise UsageError(f"cannot tell the format from {format or path}; use {', '.join(_WRITERS)} as ending or format")
    if not path and chosen in ("xlsx", "parquet"):
        raise UsageError(f"{chosen} needs a file: add -o offers.{chosen}")
    return chosen


def write(columns: Columns, rows: Iterable[Row], path: str | os.PathLike[str] | None, format: str | None) -> int:
    """To a file, else to stdout. Returns the number of rows."""
    format, count = _format_of(path, format), 0

    def counted() -> Iterator[list[Any]]:
        nonlocal count
        for row in rows:
            count += 1
            yield [row[name] for name in columns]

    if path is None:
        _WRITERS[format](columns, counted(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return count
    target = Path(path).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        raise UsageError(
            f"cannot write {target}: " + ("it is a folder" if target.is_dir() else "its folder is missing")
        )
    is_device = target.exists() and not target.is_file()
    target = target if is_device else target.resolve()
    partial = target if is_device else target.with_name(f".{uuid4().hex}.part")
    try:
        with partial.open("wb") as file:
            # Without the mark, Excel reads UTF-8 as the system's own encoding.
            file.write("\ufeff".encode() if format == "csv" else b"")
            _WRITERS[format](columns, counted(), file)
        if not is_device:
            partial.replace(target)
    finally:
        if not is_device:
            partial.unlink(missing_ok=True)
    return count


def _text(value: object) -> str:
    if isinstance(value, Decimal):
        return format(value, "f")
    return value.isoformat() if isinstance(value, date) else str(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"  # UTC; Excel takes a time with a zone for text
    return str(value).lower() if isinstance(value, bool) else _text(value) if isinstance(value, Decimal) else value


def _write_csv(columns: Columns, rows: Iterator[list[Any]], file: BinaryIO) -> None:
    batch = [list(columns)]
    while batch:
        lines = io.StringIO()
        csv.writer(lines).writerows(map(_csv_cell, row) for row in batch)
        file.write(lines.getvalue().encode(errors="replace"))
        batch = list(islice(rows, 1000))


def _objects(columns: Columns, rows: Iterator[list[Any]]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_text).encode
    return (encode(dict(zip(columns, row, strict=True))).encode(errors="replace") for row in rows)


def _write_jsonl(columns: Columns, rows: Iterator[list[Any]], file: BinaryIO) -> None:
    file.writelines(line + b"\n" for line in _objects(columns, rows))


def _write_json(columns: Columns, rows: Iterator[list[Any]], file: BinaryIO) -> None:
    file.write(b"[")
    file.writelines((b",\n " if place else b"\n ") + line for place, line in enumerate(_objects(columns, rows)))
    file.write(b"\n]\n")


def _write_xlsx(columns: Columns, rows: Iterator[list[Any]], file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet(f"Rows {len(book.worksheets) + 1}" if book.worksheets else "Rows")
        sheet.freeze_panes = "A2"
        header = [WriteOnlyCell(sheet, name) for name in columns]
        for place, (name, kind) in enumerate(columns.items()):
            header[place].font = Font(bold=True)
            width = 60 if name == "title" else 20 if kind in (str, datetime) else max(11, len(name) + 3)
            sheet.column_dimensions[get_column_letter(place + 1)].width = width
        sheet.append(header)
        return sheet

    def cell(value: object) -> object:
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value)[:_CELL_CHARACTERS])
        text.data_type = "s"  # never a formula or an error value
        return text

    sheet = new_sheet()
    for place, row in enumerate(rows):
        if place and not place % SHEET_ROWS:
            sheet = new_sheet()
        sheet.append([cell(value) for value in row])
    book.save(file)


def _write_parquet(columns: Columns, rows: Iterator[list[Any]], file: BinaryIO) -> None:
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    types = {
        Decimal: arrow.decimal128(DIGITS + PLACES, PLACES),
        datetime: arrow.timestamp("us", "UTC"),
        date: arrow.date32(),
        bool: arrow.bool_(),
        int: arrow.int64(),
        float: arrow.float64(),
        str: arrow.string(),
    }
    schema = arrow.schema([(name, types[kind]) for name, kind in columns.items()])
    with ParquetWriter(file, schema, compression="zstd") as writer:
        while batch := list(islice(rows, _ROW_GROUP)):
            writer.write_batch(arrow.record_batch(list(zip(*batch, strict=True)), schema=schema))


_WRITERS: dict[str, Callable[[Columns, Iterator[list[Any]], BinaryIO], None]] = {
    "csv": _write_csv,
    "json": _write_json,
    "jsonl": _write_jsonl,
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
}
