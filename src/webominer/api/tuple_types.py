"""The tuple types at work, as the `explain`, `nfa` and `schema --seeds` commands show them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from webominer.automata import Cardinality, PatternTable, cardinalities, refine
from webominer.automata.printing import as_dot, as_text
from webominer.errors import UsageError
from webominer.miner.custom import columns
from webominer.miner.seeds import SEED_TYPES, seed
from webominer.output.rows import Rows

if TYPE_CHECKING:
    from webominer.api.warehouse import Warehouse


def explain(html: bytes | str, url: str | None = None, *, format: str = "text", **options: Any) -> str:
    """Why a page was read as it was, as "text", "html" or "json". The options are those of `extract`."""
    from webominer.miner import explaining
    from webominer.miner.explaining.terminal import report_lines

    _require(format, ("text", "html", "json"), "format")
    explanation = explaining.explain(html, url, **options)
    if format == "html":
        return explaining.report_html(explanation)
    if format == "json":
        return json.dumps(explanation.to_json(), indent=1)
    return "\n".join(report_lines(explanation, range(1, len(explanation.page.products) + 1), every_tuple=True))


def nfa(
    type: str = "product",
    *,
    format: str = "text",
    patterns: Sequence[PatternTable] = (),
    rows: Sequence[str] = (),
    skips: bool = True,
    without: Sequence[str] = (),
    warehouse: Warehouse | None = None,
    shop: str | None = None,
) -> str:
    """A tuple type's automaton as "text" or "dot", or its pattern table as "toml".

    `rows` keeps the rows of these names, and `without` removes these roles' edges. With a `warehouse` and a `shop`, it
    is the product automaton as that shop's pages have refined it.
    """
    _require(format, ("text", "dot", "toml"), "format")
    table = _table(type, patterns)
    if format == "toml":
        if rows or not skips or without or shop:
            raise UsageError("toml is the table as written, so it takes no option that changes the automaton")
        return table.text
    automaton = table.automaton
    if shop:
        if type != "product":
            raise UsageError("a shop refines the product automaton alone")
        if warehouse is None:
            raise UsageError("a shop's automaton needs the warehouse that holds the shop")
        automaton = refine(automaton, warehouse._paths_by_shop(shop).popitem()[1])
    for given, known, what in ((rows, [row.name for row in automaton.rows], "row"), (without, automaton.roles, "role")):
        if unknown := [each for each in given if each not in known]:
            raise UsageError(f"{type} has no {what} {unknown[0]!r}; it has {', '.join(dict.fromkeys(known))}")
    automaton = automaton.only(*rows, skips=automaton.skips and skips).without(*without)
    return as_dot(automaton) if format == "dot" else as_text(automaton)


def tuple_schema(type: str = "product", *, patterns: Sequence[PatternTable] = ()) -> Rows:
    """The schema that a tuple type's pattern table implies: rows of `type`, `role` and `cardinality`."""
    table = _table(type, patterns)
    if table.name in SEED_TYPES:
        found = cardinalities(table.automaton)
    else:
        found = {column.role: Cardinality(column.required, column.repeatable) for column in columns(table)}
    return Rows({"type": table.name, "role": role, "cardinality": str(count)} for role, count in found.items())


def _table(name: str, patterns: Sequence[PatternTable]) -> PatternTable:

    own = {table.name: table for table in patterns}
    _require(name, list(dict.fromkeys([*SEED_TYPES, *own])), "tuple type")
    return own.get(name) or seed(name)


def _require(given: str, known: Sequence[str], what: str) -> None:
    if given not in known:
        raise UsageError(f"there is no {what} {given!r}: choose from {', '.join(known)}")
