"""Rows in each format. Every format but the table is written as the rows arrive."""

import csv
import io
import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any, BinaryIO

import orjson

from webominer.errors import UsageError
from webominer.output.columns import Columns, arrow_batch, arrow_schema, common_kind, kind_of_name, kinds_in
from webominer.output.files import SPREADSHEET_ENDINGS, FilePath, ending_of, is_stream, write_text, writing
from webominer.output.table import table_text
from webominer.output.text import as_text, guarded, printable_json, printable_lines

FORMATS = ("table", "csv", "tsv", "json", "jsonl", "xlsx", "parquet")
_OTHER_ENDINGS = {"ndjson": "jsonl", "pq": "parquet"}
_BATCH_ROWS = 1000
_ROW_GROUP = 20_000

Values = Sequence[Any]


def choose_format(path: FilePath | None, format: str | None, default: str | None = "table") -> str:
    """The format that was asked for, else the one that the file's ending names, else `default`."""
    ending = ending_of(path)
    chosen = _OTHER_ENDINGS.get(format or ending, format or ending)
    if not format and chosen not in FORMATS and ending not in SPREADSHEET_ENDINGS:
        chosen = default or ""
    if chosen not in FORMATS:
        raise UsageError(f"cannot tell the format from {format or path}; use one of {', '.join(FORMATS[1:])}")
    if path is None and chosen in ("xlsx", "parquet"):
        raise UsageError(f"{chosen} needs a file: add -o rows.{chosen}")
    return chosen


def write_rows(
    rows: Iterable[Mapping[str, Any]],
    format: str,
    path: FilePath | None = None,
    *,
    columns: Sequence[str] | Columns | None = None,
    for_excel: bool = False,
) -> int:
    """Write rows to a file, or to standard output, and return their number.

    `columns` are names, or names with types; by default they are the first row's keys.
    With `for_excel`, CSV has the byte order mark, line ends and times that Excel needs.
    """
    rest = iter(rows)
    first = list(islice(rest, 1))
    columns = columns or getattr(rows, "columns", None) or list(first[0] if first else ())
    names = list(columns)
    count = 0

    def counted() -> Iterator[Values]:
        nonlocal count
        for row in chain(first, rest):
            count += 1
            yield list(map(row.get, names))

    if format == "table":
        width = shutil.get_terminal_size().columns if path is None and sys.stdout.isatty() else 200
        write_text(table_text(names, list(counted()), width), path)
        return count
    with writing(path) as file:
        if format in ("xlsx", "parquet") and file.isatty():
            raise UsageError(f"{format} cannot be shown in a terminal: give -o a file")
        if format == "parquet":
            _write_parquet(columns if isinstance(columns, dict) else names, counted(), file)
        elif format == "xlsx":
            from webominer.output.workbook import write_workbook

            write_workbook({"Rows": (names, counted())}, file)
        elif format in ("csv", "tsv"):
            _write_csv(names, counted(), file, "," if format == "csv" else "\t", for_excel, is_stream(path))
        else:
            _write_json(names, counted(), file, is_array=format == "json")
    return count


def _batches(rows: Iterator[Values], size: int = _BATCH_ROWS) -> Iterator[list[Values]]:
    return iter(lambda: list(islice(rows, size)), [])


def _write_csv(
    names: list[str], rows: Iterator[Values], file: BinaryIO, delimiter: str, for_excel: bool, may_be_shown: bool
) -> None:
    def cell(value: object) -> object:
        if value is None or type(value) in (int, float):
            return value
        if isinstance(value, Decimal):
            return format(value, "f")
        if for_excel and isinstance(value, datetime):
            return f"{value:%Y-%m-%d %H:%M:%S}"  # UTC; Excel takes a time with a zone for text
        text = as_text(value)
        return guarded(printable_lines(text) if may_be_shown and not text.isprintable() else text)

    if for_excel and not may_be_shown:
        file.write("\ufeff".encode())
    for batch in _batches(chain([names] if names else [], rows)):
        lines = _Lines("\r\n" if for_excel else "\n")
        csv.writer(lines, delimiter=delimiter).writerows(map(cell, row) for row in batch)
        file.write(lines.getvalue().encode(errors="replace"))


class _Lines(io.StringIO):
    """`csv` quotes a carriage return only if its line end has one. So it keeps its own, and this one replaces it."""

    def __init__(self, line_end: str) -> None:
        super().__init__(newline="")
        self._line_end = line_end

    def write(self, line: str) -> int:
        return super().write(line[:-2] + self._line_end)


def _write_json(names: list[str], rows: Iterator[Values], file: BinaryIO, is_array: bool) -> None:
    def encoded(row: Values) -> str:
        record = dict(zip(names, row, strict=True))
        try:
            return orjson.dumps(record, default=as_text, option=orjson.OPT_PASSTHROUGH_DATACLASS).decode()
        except TypeError:  # a lone surrogate, or an integer past 64 bits
            return json.dumps(record, ensure_ascii=False, default=as_text)

    file.write(b"[" * is_array)
    for place, batch in enumerate(_batches(rows)):
        lines = map(encoded, batch)
        text = (",\n " if place else "\n ") + ",\n ".join(lines) if is_array else "\n".join(lines) + "\n"
        file.write(printable_json(text).encode())
    file.write(b"\n]\n" * is_array)


def _write_parquet(columns: Columns | list[str], rows: Iterator[Values], file: BinaryIO) -> None:
    import pickle
    import tempfile

    from pyarrow.parquet import ParquetWriter

    batches = _batches(rows, _ROW_GROUP)
    with tempfile.SpooledTemporaryFile(1 << 24) as waiting:
        if not isinstance(columns, dict):
            # A column's type is known only after its last value, so the rows wait on disk.
            kinds: dict[str, set[type]] = {name: set() for name in columns}
            count = 0
            for batch in batches:
                for seen, values in zip(kinds.values(), zip(*batch, strict=True), strict=True):
                    seen |= kinds_in(values)
                pickle.dump(batch, waiting)
                count += 1
            waiting.seek(0)
            columns = {name: common_kind(seen, kind_of_name(name)) for name, seen in kinds.items()}
            batches = (pickle.load(waiting) for _ in range(count))
        with ParquetWriter(file, arrow_schema(columns), compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(arrow_batch(columns, batch))
