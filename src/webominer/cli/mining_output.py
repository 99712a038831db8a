"""How mined patterns are printed."""

from __future__ import annotations

import shutil
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.output import Output, note
from webominer.output.files import write_text
from webominer.output.rows import Row
from webominer.output.text import counted, printable
from webominer.output.writers import write_rows

if TYPE_CHECKING:
    from webominer.patterns import Patterns, Schema

ROWS = 50
TREES = 10


def read_share(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise click.BadParameter("write it as 0.8 or 80%") from None


def schemas(found: Patterns[Schema], output: Output, top: int | None, draw: Path | None, kind: str) -> None:
    from webominer.patterns.drawing import draw_schemas
    from webominer.patterns.outline import outline_schemas

    first = found[: top or TREES]
    if draw:
        write_text(draw_schemas(first), draw)
    if not output.is_table:
        patterns(found, f"{kind}schemas", output, top)
        return
    lines = outline_schemas(first, found.transactions, min(120, shutil.get_terminal_size((100, 0)).columns))
    write_text("".join(f"{printable(line)}\n" for line in lines), output.path)
    more = " There are more: --top N shows them." if len(found) > len(first) else ""
    _conclude(found, len(first), f"{kind}schemas", bool(more) or len(found) == top, more)


def patterns(found: Patterns[Any], noun: str, output: Output, top: int | None) -> None:
    rows = map(_readable, islice(found._rows(), top or ROWS)) if output.is_table else found._rows()
    shown = write_rows(rows, output.format, output.path, columns=found._names())
    more = f" The table has the first {shown}; --top N shows more, and --format csv shows all."
    _conclude(found, len(found), noun, len(found) == top, more if shown < len(found) else "")


def _readable(row: Row) -> Row:
    for name, value in row.items():
        if name == "sequence":
            row[name] = " → ".join(" + ".join(map(str, event)) for event in value)
        elif isinstance(value, list):
            row[name] = ", ".join(map(str, value))
        elif isinstance(value, float):
            row[name] = f"{value:6.1%}" if name == "share" else Decimal(f"{value:.2f}")
    return row


def _conclude(found: Patterns[Any], count: int, noun: str, is_top: bool, more: str) -> None:
    what = f"{'The first ' * is_top}{count:,} {noun.removesuffix('s') if count == 1 else noun}"
    note(
        f"{what} in {counted(found.transactions, 'transaction')}, at a support of {found.min_support:,} or more.{more}"
    )
    for remark in found.notes:
        note(remark)
    if found.cut:
        raise click.ClickException("the result is incomplete: raise --min-support or --budget, or give --max-k")
