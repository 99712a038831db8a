"""Rows as a table for people to read."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from io import StringIO
from typing import Any

from webominer.output.text import as_text, printable

_LONGEST_CELL = 500
_SHORT_CELL = 20
_NARROWEST_TEXT = 12


def short_text(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    text = as_text(value)
    return printable(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")


def table_text(names: Sequence[str], rows: Sequence[Sequence[Any]], width: int = 200) -> str:
    """Long text is wrapped to fit `width`. Past that the table overflows, so that an amount is never cut."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return ""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = [list(map(short_text, row)) for row in rows]
    needed = 0
    for place, name in enumerate(names):
        is_number = any(isinstance(row[place], int | float | Decimal) for row in rows)
        widest = max(cell_len(text) for text in (name, *(row[place] for row in cells)))
        is_whole = is_number or widest <= _SHORT_CELL
        needed += 3 + (widest if is_whole else _NARROWEST_TEXT)
        table.add_column(Text(printable(name)), justify="right" if is_number else "left", no_wrap=is_whole)
    for line in cells:
        table.add_row(*map(Text, line))
    drawn = StringIO()
    size = max(needed - 3, width)
    Console(file=drawn, width=size, height=25, color_system=None, force_jupyter=False).print(table)
    return "".join(f"{line.rstrip(' ')}\n" for line in drawn.getvalue().splitlines())
