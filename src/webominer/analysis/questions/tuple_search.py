"""Finding the tuples of a user's own type, by words and by field."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from webominer.analysis import fulltext, settings
from webominer.analysis.amounts import read_number
from webominer.analysis.questions.filters import COMPARISONS, Filters, listed, split_conditions
from webominer.analysis.questions.search import check_page
from webominer.analysis.words import fold, tokens
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse import shops, user_tables
from webominer.warehouse.records import Role
from webominer.warehouse.schema.contents import page_block
from webominer.warehouse.schema.core import page

Test = Callable[[Any], bool]

_SOURCE = ("shop", "page_url", "last_seen")
_RANGE = re.compile(r"([\d.,]+?)\s*(?:\.\.|-|–)\s*([\d.,]+)")


def search_tuples(
    connection: Connection, type: str, filters: Filters, sort: str | None, limit: int | None, offset: int
) -> Rows:
    check_page(limit, offset)
    if replace(filters, words=None, shop=None, attributes=None) != Filters():
        raise UsageError(
            "tuples of your own type are found by words, shop and field; the other filters are for products"
        )
    known = user_tables.stored(connection)
    if (tables := known.get(type.strip().lower())) is None:
        choices = ", ".join(["product", *known])
        raise UsageError(
            f"no tuples of the type {type!r} are stored, only {choices}; "
            "load pages with its pattern table (`load --patterns`)"
        )
    roles = {role.name: role for role in tables.roles}
    rows = _stored_rows(connection, tables, [shops.require(connection, name) for name in listed(filters.shop)])
    rows = _passing(rows, roles, split_conditions(filters.attributes))
    if filters.words and filters.words.strip():
        query = fulltext.parse(filters.words, settings.definitions(connection))
        rows = [
            row
            for row in rows
            if fulltext.satisfies(" ".join(str(it) for name in roles for it in _values(row[name])), query)
        ]
    if sort and sort != "relevance":
        rows = _sorted(rows, _role(roles, sort.removeprefix("-")), sort.startswith("-"))
    return Rows(rows[offset:][:limit], dict.fromkeys([*roles, *_SOURCE]), total=len(rows))


def _stored_rows(connection: Connection, tables: user_tables.UserTables, shop_ids: list[int]) -> list[Row]:
    main = tables.main
    shown = (
        select(page_block.c.block_id, page.c.url, page.c.at)
        .join_from(page_block, page)
        .join(main, main.c.block_id == page_block.c.block_id)
    )
    sources = {id: (url, at) for id, url, at in connection.execute(shown.order_by(page.c.at))}
    names = shops.names(connection)
    return [
        dict(zip(_SOURCE, (names[shop_id], *sources.get(block_id, (None, None))), strict=True)) | fields
        for block_id, shop_id, fields in tables.read(connection)
        if not shop_ids or shop_id in shop_ids
    ]


def _passing(rows: list[Row], roles: dict[str, Role], conditions: Sequence[tuple[str, str, str]]) -> list[Row]:
    """As with attributes: any of a field's `=` will do, and one value must lie within all its bounds."""
    tests: dict[tuple[str, str], list[Test]] = defaultdict(list)
    for name, comparison, text in conditions:
        role = _role(roles, name)
        kind = comparison if comparison in ("=", "!=") else "bound"
        values = [value for row in rows for value in _values(row[role.name])]
        tests[role.name, kind].append(_bound(role, comparison, text) if kind == "bound" else _equal(role, text, values))
    for (name, kind), each in tests.items():
        combined = all if kind == "bound" else any
        rows = [
            row
            for row in rows
            if any(combined(test(it) for test in each) for it in _values(row[name])) != (kind == "!=")
        ]
    return rows


def _equal(role: Role, text: str, stored: list[Any]) -> Test:
    """A text that is no stored value as a whole may be a part of one, as a surname is of a name."""
    if role.type != "text":
        ends = span.groups() if (span := _RANGE.fullmatch(text)) else (text, text)
        low, high = (_number(role, end) for end in ends)
        return lambda value: low <= value <= high
    wanted = tokens(text)
    if any(tokens(value) == wanted for value in stored):
        return lambda value: tokens(value) == wanted
    return lambda value: f" {' '.join(wanted)} " in f" {' '.join(tokens(value))} "


def _bound(role: Role, comparison: str, text: str) -> Test:
    if role.type == "text":
        raise UsageError(f"{role.name} is text, so compare it with = or !=")
    limit = _number(role, text)
    return lambda value: bool(COMPARISONS[comparison](value, limit))


def _number(role: Role, text: str) -> Any:
    size = read_number(role.name, text.removeprefix("-")) or 0
    return -size if text.startswith("-") else size


def _sorted(rows: list[Row], role: Role, is_reversed: bool) -> list[Row]:
    def first(row: Row) -> Any:
        value = _values(row[role.name])[0]
        return fold(value) if role.type == "text" else value

    filled = [row for row in rows if _values(row[role.name])]
    return sorted(filled, key=first, reverse=is_reversed) + [row for row in rows if not _values(row[role.name])]


def _role(roles: dict[str, Role], name: str) -> Role:
    if role := roles.get(re.sub("[ -]", "_", name.strip().lower())):
        return role
    raise UsageError(f"this type has no field {name!r}; its fields are {', '.join(roles)}")


def _values(field: Any) -> list[Any]:
    return field if isinstance(field, list) else [] if field is None else [field]
