"""A pattern table: the TOML file that defines a tuple type."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from webominer.automata.decoding import Decoder
from webominer.automata.expressions import NAME, may_be_empty, parse, roles_of
from webominer.automata.nfa import Automaton, Row
from webominer.errors import LimitError, WebominerError

LONGEST_TABLE = 100_000
_LARGEST_PENALTY = 1_000_000


@dataclass(frozen=True)
class PatternTable:
    name: str
    rows: tuple[Row, ...]
    minimum: int
    """The support count: how many tuples, or repeats of the unit, a region needs."""
    skips: bool
    roles: Mapping[str, Mapping[str, Any]] = field(hash=False)
    """How each role is recognised, as written. The miner reads that."""
    text: str = field(repr=False)
    """The file itself. Store this, and read it again."""

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton(self.name, self.rows, skips=self.skips)

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.automaton)

    def __reduce__(self) -> tuple[Any, ...]:
        return PatternTable, (self.name, self.rows, self.minimum, self.skips, self.roles, self.text)


def read_table(text: str, source: str = "pattern table") -> PatternTable:
    """Check and compile a table. An error names `source` and the fault."""
    try:
        if len(text) > LONGEST_TABLE:
            raise LimitError(f"longer than the limit of {LONGEST_TABLE:,} characters")
        table = _table(tomllib.loads(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))), text)
        _ = table.automaton
    except (ValueError, RecursionError) as error:
        pasted = re.search("[\u00a0“”]", text)
        advice = f"; it holds {pasted[0]!r}, which TOML takes for no space or quote" if pasted else ""
        raise WebominerError(f"{source}: not valid TOML: {error}{advice}") from None
    except WebominerError as error:
        raise type(error)(f"{source}: {error}") from None
    return table


def check_keys(written: Mapping[str, Any], known: Collection[str], place: str) -> None:
    for key in written:
        if key not in known:
            close = get_close_matches(key, list(known), 1)
            advice = f"did you mean {close[0]!r}?" if close else f"known: {', '.join(known)}"
            raise WebominerError(f"unknown key {key!r} {place}; {advice}")


def _table(written: dict[str, Any], text: str) -> PatternTable:
    check_keys(written, ("type", "minimum", "skips", "rows", "roles"), "at the top")
    name, minimum, skips = written.get("type"), written.get("minimum", 3), written.get("skips", True)
    entries, roles = written.get("rows"), written.get("roles", {})
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise WebominerError('it must name its tuple type in up to 40 of a-z, 0-9 and _, such as type = "article"')
    if type(minimum) is not int or minimum < 1:
        raise WebominerError("`minimum` must be a whole number, 1 or more")
    if not isinstance(skips, bool):
        raise WebominerError("`skips` must be true or false")
    if not isinstance(entries, list) or not entries or not all(isinstance(entry, dict) for entry in entries):
        raise WebominerError('it needs [[rows]], each with a pattern such as pattern = "title author+ year?"')
    if not isinstance(roles, dict) or not all(isinstance(role, dict) for role in roles.values()):
        raise WebominerError("each role must be a table of its own, such as [roles.title]")
    return PatternTable(name, tuple(row for entry in entries for row in _rows(entry)), minimum, skips, roles, text)


def _rows(entry: dict[str, Any]) -> list[Row]:
    check_keys(entry, ("name", "pattern", "penalty", "absent"), "in [[rows]]")
    name, patterns, absent = entry.get("name", "seed"), entry.get("pattern"), entry.get("absent", {})
    patterns = [patterns] if isinstance(patterns, str) else patterns
    if not isinstance(patterns, list) or not patterns or not all(isinstance(each, str) for each in patterns):
        raise WebominerError("each of [[rows]] needs a `pattern`: a string, or a list of strings")
    if not isinstance(name, str):
        raise WebominerError("a row's `name` must be a string")
    if not isinstance(absent, dict):
        raise WebominerError("`absent` must give a penalty for each role, such as absent = { year = 0.5 }")
    expressions = list(map(parse, patterns))
    for pattern, expression in zip(patterns, expressions, strict=True):
        if may_be_empty(expression):
            raise WebominerError(f"pattern {pattern[:80]!r} accepts an empty block: make one role required")
    check_keys(absent, dict.fromkeys(role for each in expressions for role in roles_of(each)), "in `absent`")
    costs = {role: _penalty(cost) for role, cost in absent.items()}
    return [Row(" ".join(pattern.split()), name, _penalty(entry.get("penalty", 0)), costs) for pattern in patterns]


def _penalty(written: object) -> float:
    if isinstance(written, bool) or not isinstance(written, int | float) or not 0 <= written <= _LARGEST_PENALTY:
        raise WebominerError(f"a penalty must be a number from 0 to {_LARGEST_PENALTY:,}, not {written!r:.40}")
    return float(written)
