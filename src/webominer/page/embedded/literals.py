"""JavaScript literals and broken JSON, read as data. Nothing is run: an expression is read as None."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
_TOKEN = re.compile(
    rf"\s*+(?:(?://[^\n]*+|/\*.*?(?:\*/|\Z))\s*+)*+(?:({STRING})|(-?\.?\d[\w.]*+)|([\w$]++|![01])|(.))", re.DOTALL
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "", "f": "", "\n": ""}
_CONSTANTS: dict[str, object] = {"true": True, "false": False, "!0": True, "!1": False}
_DEEPEST = 100


def unquote(literal: str) -> str:
    body = literal[1:-1]
    if "\\" not in body:
        return body
    if literal[0] == '"':
        with suppress(ValueError):
            return str(json.loads(literal, strict=False))
    return _ESCAPE.sub(lambda m: _ESCAPED.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), body)


def read_literal(text: str, start: int, end: int, names: Mapping[str, object] | None = None) -> tuple[object, int]:
    """The object, array or argument list that opens at `start`, and where it stops. `names` are known variables."""
    names = _CONSTANTS if names is None else {**names, **_CONSTANTS}
    open_values: list[tuple[dict[str, object] | list[object], str | None]] = []
    container: dict[str, object] | list[object] = []
    key: str | None = None
    value: object = None
    terms = skipped_depth = 0
    for token in _TOKEN.finditer(text, start, end):
        string, number, name, mark = token.groups()
        if skipped_depth:
            skipped_depth += 0 if not mark else (mark in "{[(") - (mark in "}])")
        elif not mark:
            value = unquote(string) if string else _number(number) if number else names.get(name)
            if isinstance(container, dict) and key is None and not string:
                value = name or number
            terms += 1
        elif mark == ":" and key is None and isinstance(container, dict):
            key, terms = str(value), 0
        elif mark in "{[(":
            if terms or len(open_values) > _DEEPEST or (mark == "(" and open_values):
                skipped_depth, terms = 1, 2
            else:
                open_values.append((container, key))
                container, key = {} if mark == "{" else [], None
        elif mark in ",}])":
            # A value cut off by the end of the text never gets here, so 1299 cannot become 12.
            if isinstance(container, list):
                container += [value if terms == 1 else None] * bool(terms)
            elif key is not None:
                container[key] = value if terms == 1 else None
            key, terms = None, 0
            if mark != ",":
                if len(open_values) <= 1:
                    return container, token.end()
                value, terms = container, 1
                container, key = open_values.pop()
        elif mark in ";\"'":
            return _closed(container, open_values), token.end()
        else:
            terms += 2
    return _closed(container, open_values), end


def _closed(value: object, open_values: list[tuple[dict[str, object] | list[object], str | None]]) -> object:
    """What was read of a literal that breaks off."""
    for container, key in reversed(open_values[1:]):
        if isinstance(container, list):
            container.append(value)
        elif key is not None:
            container[key] = value
        value = container
    return value


def _number(written: str) -> float | int | None:
    try:
        return int(written) if written.isdecimal() else float(written)
    except ValueError:
        return None
