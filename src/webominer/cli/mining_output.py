"""How mined patterns are printed."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.output import counted, note, printable, write_rows, write_text

if TYPE_CHECKING:
    from webominer.analysis.rows import Rows
    from webominer.patterns import Itemset, Patterns, Rule, Schema, SequentialPattern

ROWS = 50
TREES = 10

_LEADER_COLUMNS = ["leader", "follower", "support", "cuts", "confidence", "median_days", "products", "confirmed"]


def read_share(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise click.BadParameter("write it as 0.8 or 80%") from None


def itemsets(found: Patterns[Itemset], format: str, output: Path | None, top: int | None) -> None:
    def cells(itemset: Itemset) -> tuple[Any, ...]:
        return len(itemset.items), sorted(itemset.items)

    _write(found, "itemsets", ["k", "items"], cells, format, output, top)


def rules(found: Patterns[Rule], format: str, output: Path | None, top: int | None) -> None:
    def number(value: float) -> float | Decimal:
        return Decimal(f"{value:.2f}") if format == "table" else round(value, 6)

    def cells(rule: Rule) -> tuple[Any, ...]:
        return number(rule.confidence), number(rule.lift), sorted(rule.antecedent), sorted(rule.consequent)

    _write(found, "rules", ["confidence", "lift", "antecedent", "consequent"], cells, format, output, top)


def sequences(found: Patterns[SequentialPattern], format: str, output: Path | None, top: int | None) -> None:
    def cells(pattern: SequentialPattern) -> tuple[Any, ...]:
        events = list(map(sorted, pattern.events))
        text = " → ".join(" + ".join(map(str, event)) for event in events) if format == "table" else None
        return sum(map(len, events)), text or events

    _write(found, "sequences", ["k", "sequence"], cells, format, output, top)


def leaders(rows: Rows, format: str, output: Path | None) -> None:
    write_rows(rows, format, output, columns=_LEADER_COLUMNS)
    if not rows:
        note("No shop follows another's cuts that often. That takes shops with products in common, seen on many days.")
    for warning in rows.warnings:
        note(f"Warning: {warning}")


def schemas(
    found: Patterns[Schema], format: str, output: Path | None, top: int | None, draw: Path | None, kind: str
) -> None:
    from webominer.patterns.drawing import draw_schemas
    from webominer.patterns.outline import outline_schemas

    first = found[: top or TREES]
    if draw:
        write_text(draw_schemas(first), draw)
    if format != "table":
        _write(found, f"{kind}schemas", ["k", "schema"], lambda schema: (schema.k, str(schema)), format, output, top)
        return
    lines = outline_schemas(first, found.transactions, min(120, shutil.get_terminal_size((100, 0)).columns))
    write_text("".join(f"{printable(line)}\n" for line in lines), output)
    more = " There are more: --top N shows them." if len(found) > len(first) else ""
    _conclude(found, len(first), f"{kind}schemas", bool(more) or len(found) == top, more)


def _write(
    found: Patterns[Any],
    noun: str,
    columns: list[str],
    cells: Callable[[Any], Iterable[Any]],
    format: str,
    output: Path | None,
    top: int | None,
) -> None:
    shown = found[: top or ROWS] if format == "table" else found
    names = ["support", "share", *columns]

    def row(pattern: Any) -> dict[str, Any]:
        share, values = pattern.support / found.transactions, cells(pattern)
        if format == "table":
            texts = (", ".join(map(str, value)) if isinstance(value, list) else value for value in values)
            return dict(zip(names, (pattern.support, f"{share:6.1%}", *texts), strict=True))
        return dict(zip(names, (pattern.support, round(share, 6), *values), strict=True))

    write_rows(map(row, shown), format, output, columns=names)
    more = f" The table has the first {len(shown)}; --top N shows more, and --format csv all."
    _conclude(found, len(found), noun, len(found) == top, more if len(shown) < len(found) else "")


def _conclude(found: Patterns[Any], count: int, noun: str, is_top: bool, more: str) -> None:
    what = f"{'The first ' * is_top}{count:,} {noun.removesuffix('s') if count == 1 else noun}"
    note(
        f"{what} in {counted(found.transactions, 'transaction')}, at a support of {found.min_support:,} or more.{more}"
    )
    for remark in found.notes:
        note(remark)
    if found.cut:
        raise click.ClickException(
            "the result is incomplete: raise --min-support or --budget, or ask for fewer patterns"
        )
