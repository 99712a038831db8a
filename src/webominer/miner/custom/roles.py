"""The `[roles.*]` of a user's pattern table: how each role is recognised, and the column that holds it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from webominer.automata import PatternTable, cardinalities, read_table
from webominer.automata.table import check_keys
from webominer.errors import WebominerError
from webominer.formats.text import read_text
from webominer.miner.seeds import SEED_TYPES, seed
from webominer.page.dom import parse

KINDS = {"text": "text", "integer": "integer", "year": "integer", "number": "decimal", "link": "text", "image": "text"}
"""Each kind of role, and the type of its column."""

_KIND_PATTERNS = {
    "year": r"(?<![\d.])(?:1[5-9]|20)\d\d(?![.,]?\d)",
    "integer": r"(?<![\d.,])(?:\d{1,3}(?:[,. ]\d{3}){1,4}|\d{1,15})(?![.,]?\d)",
    "number": r"(?<![\d.,])(?:\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})(?:[.,]\d{1,6})?(?!\d)",
}


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    kind: str
    hints: frozenset[str]
    """Words of a class, an id or an itemprop, or tags."""
    selector: str | None
    match: re.Pattern[str] | None
    split: re.Pattern[str] | None


class Column(NamedTuple):
    role: str
    type: str
    """One of "text", "integer" and "decimal"."""
    required: bool
    repeatable: bool
    """Its values go in a child table."""


def load_patterns(paths: Iterable[str | PathLike[str]]) -> list[PatternTable]:
    """The checked tables of these files, one for each tuple type."""
    tables: dict[str, PatternTable] = {}
    for path in map(Path, paths):
        table = read_patterns(read_text(path), str(path))
        if tables.setdefault(table.name, table) != table:
            raise WebominerError(f"{path}: an earlier table already defines the type {table.name!r}")
    return list(tables.values())


def read_patterns(text: str, source: str = "pattern table") -> PatternTable:
    """Check a user's table. One with a seed's type replaces that seed, and any other adds a tuple type."""
    table = read_table(text, source)
    try:
        if table.name not in SEED_TYPES:
            roles_of(table)
        elif table.roles:
            raise WebominerError(f"the roles of {table.name!r} are built in: remove [roles], or name a new type")
        elif unknown := set(table.automaton.roles) - set(known := seed(table.name).automaton.roles):
            raise WebominerError(f"type {table.name!r} has no role {min(unknown)!r}; it has {', '.join(known)}")
    except WebominerError as error:
        raise WebominerError(f"{source}: {error}") from None
    return table


def columns(table: PatternTable) -> list[Column]:
    """The schema that the table's automaton implies."""
    roles = roles_of(table)
    return [
        Column(name, KINDS[roles[name].kind], found.required, found.repeatable or roles[name].split is not None)
        for name, found in cardinalities(table.automaton).items()
    ]


def roles_of(table: PatternTable) -> dict[str, Role]:
    return _roles_of(table, table.text)


@lru_cache(maxsize=64)
def _roles_of(table: PatternTable, _text: str) -> dict[str, Role]:
    check_keys(table.roles, table.automaton.roles, "under [roles], which no pattern uses")
    return {name: _role(name, table.roles.get(name, {})) for name in table.automaton.roles}


def _role(name: str, written: Mapping[str, Any]) -> Role:
    place = f"in [roles.{name}]"
    check_keys(written, ("kind", "hints", "selector", "match", "split"), place)
    for key in ("kind", "selector", "match", "split"):
        if not isinstance(value := written.get(key, key), str) or not value:
            raise WebominerError(f"`{key}` {place} must be a string that is not empty")
    kind, selector = written.get("kind", name if name in KINDS else "text"), written.get("selector")
    if kind not in KINDS:
        raise WebominerError(f"unknown kind {kind!r} {place}; known: {', '.join(KINDS)}")
    hints = written.get("hints", [] if selector else [name])
    hints = [hints] if isinstance(hints, str) else hints
    if not isinstance(hints, list) or not all(isinstance(hint, str) for hint in hints):
        raise WebominerError(f'`hints` {place} must be a list of words, such as ["author", "byline"]')
    if selector:
        try:
            parse("").select(selector)
        except ValueError as error:
            raise WebominerError(f"`selector` {place} is no CSS selector: {error}") from None
    match = _compiled(written.get("match", _KIND_PATTERNS.get(kind)), f"`match` {place}")
    split = _compiled(written.get("split"), f"`split` {place}")
    return Role(name, kind, frozenset("-".join(words_of(hint)) for hint in hints), selector, match, split)


def _compiled(pattern: str | None, place: str) -> re.Pattern[str] | None:
    try:
        return None if pattern is None else re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise WebominerError(f"{place} is no regular expression: {error}") from None


def words_of(name: str) -> list[str]:
    """`pubYear`, `pub_year` and `pub-year` are the same two words."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
