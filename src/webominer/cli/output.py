"""Rows to stdout or a file, and notes to stderr. Text from pages stays text in each."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import orjson

Row = Mapping[str, Any]

_LONGEST_CELL = 500
_SHORT_CELL = 20
_NARROWEST_TEXT = 12
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.,]*$)")


def printable(text: object) -> str:
    """Text that cannot move a terminal's cursor or reorder its line."""
    return _CONTROLS.sub(" ", str(text))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def write_rows(
    rows: Iterable[Row],
    format: str,
    output: Path | None = None,
    *,
    columns: Sequence[str] | None = None,
    table_columns: Sequence[str] | None = None,
) -> None:
    """Write all of `columns` (by default the first row's keys); a table shows `table_columns` alone."""
    rest = iter(rows)
    first = next(rest, None)
    every = chain([] if first is None else [first], rest)
    names = list(columns or first or ())
    with _opened(output, format) as file:
        if format == "table":
            _write_table(list(every), table_columns or names, file)
        elif format == "csv":
            writer = csv.writer(file, lineterminator="\n")
            writer.writerows([map(_csv_cell, names)] if names else [])
            writer.writerows(map(_csv_cell, map(row.get, names)) for row in every)
        else:
            lines = (_json_line(row, names) for row in every)
            file.writelines(_json_array(lines) if format == "json" else (f"{line}\n" for line in lines))


@contextmanager
def _opened(output: Path | None, format: str) -> Iterator[TextIO]:
    if output is None:
        if format != "table" and hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        yield sys.stdout
    else:
        with output.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file


def _plain(value: object) -> str:
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return value.isoformat() if isinstance(value, date) else str(value)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _json_line(row: Row, names: list[str]) -> str:
    chosen = row if list(row) == names and isinstance(row, dict) else {name: row.get(name) for name in names}
    try:
        return orjson.dumps(chosen, default=_plain, option=orjson.OPT_PASSTHROUGH_DATACLASS).decode()
    except TypeError:  # such as a lone surrogate, or an integer past 64 bits
        return _json(chosen)


def _json_array(lines: Iterable[str]) -> Iterator[str]:
    yield "["
    for position, line in enumerate(lines):
        yield f"{',' if position else ''}\n {line}"
    yield "\n]\n"


def _cell(value: object) -> str:
    if value is None:
        return ""
    return _json(value) if isinstance(value, bool | list | tuple | dict) else _plain(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value[:1] in "=@+-\t\r" and _FORMULA.match(value) else value
    if value is None or type(value) is int:
        return value
    return format(value, "f") if type(value) is Decimal else _cell(value)


def _table_cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    text = _cell(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _write_table(rows: Sequence[Row], names: Sequence[str], file: TextIO) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = [[printable(_table_cell(row.get(name))) for name in names] for row in rows]
    needed = 0
    for position, name in enumerate(names):
        is_number = any(isinstance(row.get(name), int | float | Decimal) for row in rows)
        widest = max(cell_len(text) for text in (name, *(row[position] for row in cells)))
        # Long text gives way first, and past that the table overflows, so that an amount is never cut.
        is_whole = is_number or widest <= _SHORT_CELL
        needed += 3 + (widest if is_whole else _NARROWEST_TEXT)
        table.add_column(Text(printable(name)), justify="right" if is_number else "left", no_wrap=is_whole)
    for line in cells:
        table.add_row(*map(Text, line))
    console = Console(file=file)
    console.size = (max(needed - 3, console.width if file.isatty() else 200), console.height)
    with console.capture() as drawn:
        console.print(table)
    encoding = file.encoding or "utf-8"
    text = "".join(f"{line.rstrip(' ')}\n" for line in drawn.get().splitlines())
    file.write(text.encode(encoding, "replace").decode(encoding))
