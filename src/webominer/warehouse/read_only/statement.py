"""What a user's query says, and the types of its results.

SQLite does not know that `min(price)` is an amount, and PostgreSQL gives `avg(review_count)` as if it were one.
So the types come from the query itself, by one rule for both engines.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from numbers import Number
from typing import Any

from sqlalchemy import Boolean
from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from webominer.output.columns import kind_of_name
from webominer.warehouse.money import DIGITS, from_stored
from webominer.warehouse.schema.columns import Instant, Money, metadata

READ_ONLY = "the query must be one statement that only reads"

Kind = type | None
"""Decimal (an amount), Number (any other number), datetime, bool, or None where the engine's own type stands."""

_OPENING = re.compile(r"(?:\s|--[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/|\()*+(\w*)")
_STORED: dict[type, type] = {Money: Decimal, Instant: datetime, Boolean: bool}
_OF_NAMES: dict[type, type] = {Decimal: Decimal, datetime: datetime, bool: bool, int: Number, float: Number}
_AGGREGATES = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.FirstValue, exp.LastValue, exp.NthValue, exp.Lag, exp.Lead)
_LIKE_FIRST = (*_AGGREGATES, exp.Alias, exp.Paren, exp.Neg, exp.Abs, exp.Round, exp.Window, exp.Filter, exp.Nullif)
_LIKE_ALL = (exp.Add, exp.Sub, exp.Mul, exp.Mod, exp.Coalesce, exp.Greatest, exp.Least, exp.Distinct)
_AS_FLOAT = "({} * 1.0/**/)"


class Statement:
    def __init__(self, text: str, dialect: str) -> None:
        self.text = text
        opening = _OPENING.match(text)
        self.first_word = opening[1].lower() if opening else ""
        self._tree: Any = exp.Null()
        if self.first_word in ("select", "with"):
            with suppress(SqlglotError, RecursionError):  # the engine says what is wrong, if anything is
                self._tree = parse_one(text, dialect=dialect)
        self._names: dict[str, Kind] = {
            column.name: kind
            for table in metadata.tables.values()
            for column in table.columns
            if (kind := _STORED.get(type(column.type)))
        }
        self._aliases = {alias.alias.lower(): alias.this for alias in self._tree.find_all(exp.Alias)}

    def with_exact_division(self) -> str:
        """For SQLite, which keeps 59.00 as the integer 59, and would make 29 of `price / 2`."""
        places = {
            (column.parts[0].meta["start"], column.parts[-1].meta["end"] + 1)
            for division in self._tree.find_all(exp.Div)
            for column in division.find_all(exp.Column)
            if self._kind(column) is Decimal and all("start" in part.meta for part in column.parts)
        }
        text = self.text
        for start, end in sorted(places, reverse=True):
            text = text[:start] + _AS_FLOAT.format(text[start:end]) + text[end:]
        return text

    def columns(self, names: Iterable[str]) -> dict[str, Callable[[Any], Any]]:
        """For the result's columns, a name of its own and the reader of its values."""
        names = [re.sub(r"\(([^()]*) \* 1\.0/\*\*/\)", r"\1", name) for name in names]
        chosen = list(getattr(self._tree, "selects", ()))
        stars = [place for place, part in enumerate(chosen) if part.is_star]
        before, after = (chosen[: stars[0]], chosen[stars[-1] + 1 :]) if stars else (chosen, [])
        between = [exp.column(name) for name in names[len(before) : len(names) - len(after)]]
        readers: dict[str, Callable[[Any], Any]] = {}
        for name, part in zip(names, [*before, *between, *after], strict=False):
            free = (one for n in range(1, len(names) + 2) if (one := f"{name}_{n}" if n > 1 else name) not in readers)
            readers[next(free)] = _READERS.get(self._kind(part), _plain)
        return readers

    def _kind(self, node: Any, depth: int = 0) -> Kind:
        def of(*parts: Any) -> Kind:
            kinds = {self._kind(part, depth + 1) for part in parts if part and not isinstance(part, exp.Null)}
            return Decimal if Decimal in kinds else kinds.pop() if len(kinds) == 1 else None

        if depth > 50:
            return None
        if isinstance(node, exp.Column):
            name = node.name.lower()
            named = self._aliases.get(name)
            # In `price * 2 AS price`, the first is the stored column.
            if named is not None and depth < 12 and not any(part is node for part in named.walk()):
                return of(named)
            return self._names.get(name) or _OF_NAMES.get(kind_of_name(name))
        if isinstance(node, exp.Div):
            return Number if of(node.expression) is Decimal else of(node.this, node.expression)
        if isinstance(node, _LIKE_FIRST):
            return of(node.this)
        if isinstance(node, _LIKE_ALL):
            return of(*node.iter_expressions())
        if isinstance(node, exp.Case):
            return of(*node.args["ifs"], node.args.get("default"))
        if isinstance(node, exp.If):
            return of(node.args.get("true"), node.args.get("false"))
        if isinstance(node, exp.Query):
            return of(*node.selects[:1])
        if isinstance(node, exp.Cast):
            return of(node.this) if node.to.is_type("decimal") else None
        if isinstance(node, exp.Predicate | exp.Connector | exp.Not):
            return bool
        return Number if isinstance(node, exp.Count) or node.is_number else None


def _plain(value: Any) -> Any:
    if isinstance(value, datetime) and not value.tzinfo:
        return value.replace(tzinfo=UTC)
    # Rounding takes the binary noise off a sum.
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value


def _number(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else _plain(float(value))
    return _plain(value)


def _time(value: Any) -> Any:
    with suppress(ValueError, TypeError):
        value = datetime.fromisoformat(value)
    return _plain(value)


_READERS: dict[Kind, Callable[[Any], Any]] = {
    Decimal: lambda value: from_stored(value) if type(value) in (int, float, Decimal) else value,
    Number: _number,
    datetime: _time,
    bool: lambda value: bool(value) if value in (0, 1) else value,
}
