"""State that web frameworks pack in formats of their own, as plain values."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from webominer.page.embedded.literals import STRING, read_literal, unquote
from webominer.page.embedded.scripts import parse_json

_STRING = re.compile(STRING, re.DOTALL)
_FLIGHT_ROW = re.compile(r"[0-9a-f]{1,6}:(?=[\[{])")
_NUXT_FUNCTION = re.compile(r"__NUXT__\s*=\s*\(function\(([\w$,\s]*+)\)")
_NUXT_RESULT = re.compile(r"return\s*+(?=\{)")
_NUXT_ARGUMENTS = re.compile(r"[\s;]*+\}\)?\s*+(?=\()")
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")


def flight_values(scripts: list[str], about: Sequence[str]) -> Iterator[object]:
    """Next.js streams rows of JSON, cut anywhere into strings that each script pushes."""
    for row in "".join(map(_pushed_string, scripts)).split("\n"):
        if "rice" in row and (not about or any(word in row for word in about)) and (start := _FLIGHT_ROW.search(row)):
            yield parse_json(row[start.end() :])


def router_stream(script: str) -> object:
    """React Router sends a table of values that refer to each other by index."""
    return from_table(parse_json(_pushed_string(script).partition("\n")[0]))


def nuxt_function(script: str) -> object:
    """Nuxt 2 returns its state from a function whose arguments are the values that repeat."""
    function = _NUXT_FUNCTION.search(script)
    result = function and _NUXT_RESULT.search(script, function.end())
    if not function or not result:
        return None
    state, end = read_literal(script, result.end(), len(script))
    call = _NUXT_ARGUMENTS.match(script, end)
    arguments = read_literal(script, call.end(), len(script))[0] if call else None
    if not isinstance(arguments, list):
        return state
    names = dict(zip(map(str.strip, function[1].split(",")), arguments, strict=False))
    return read_literal(script, result.end(), len(script), names)[0]


def from_table(table: object) -> object:
    """The value of a flattened table (Nuxt 3, React Router). Its parts may be shared, and may form cycles."""
    if not isinstance(table, list) or not table:
        return None
    values: list[Any] = [type(entry)() if isinstance(entry, dict | list) else entry for entry in table]

    def value_at(index: object) -> object:
        for _ in range(4):
            if not isinstance(index, int) or not 0 <= index < len(table):
                break
            entry = table[index]
            if not (isinstance(entry, list) and len(entry) == 2 and entry[0] in _NUXT_WRAPPERS):
                return values[index]
            index = entry[1]
        return None

    for entry, value in zip(table, values, strict=True):
        if isinstance(entry, list):
            value.extend(map(value_at, entry))
        elif isinstance(entry, dict):
            for key, index in entry.items():
                name = value_at(int(key[1:])) if key[:1] == "_" and key[1:].isdecimal() and len(key) < 12 else key
                if isinstance(name, str):
                    value[name] = value_at(index)
    return value_at(0)


def link_references(cache: dict[str, Any]) -> None:
    """Apollo keeps each entity once, under a key, and refers to it. Put the entities in the references' places."""

    def linked(value: Any, depth: int) -> Any:
        if isinstance(value, list) and depth:
            return [linked(each, depth - 1) for each in value]
        if not isinstance(value, dict) or not depth:
            return value
        key = value.get("__ref") or (value.get("type") == "id" and value.get("id"))
        if isinstance(key, str) and key in cache:
            return cache[key]
        return {name: linked(each, depth - 1) for name, each in value.items()}

    # Linking a value that is already linked would copy its entity, so all are read before any is changed.
    changes = [
        (entity, {name: linked(value, 6) for name, value in entity.items()})
        for entity in cache.values()
        if isinstance(entity, dict)
    ]
    for entity, fields in changes:
        entity.update(fields)


def _pushed_string(script: str) -> str:
    start = script.find('"')
    if start < 0:
        return ""
    whole = parse_json(script[start : script.rfind('"') + 1]) if script.count("push(") <= 1 else None
    if isinstance(whole, str):
        return whole
    return "".join(unquote(string) for string in _STRING.findall(script, start))
