"""The language of a pattern: roles in order, `( | )`, `?`, `*`, `+`, and `{ }` for any order.

An expression is a nested tuple, so that what remains of it after a role can serve as an automaton's state.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from webominer.errors import WebominerError

Expression = tuple[Any, ...]

NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
NOTHING: Expression = ("sequence",)
_CLOSERS = {"(": ")", "{": "}"}
_MOST_TOKENS = 200
_DEEPEST = 10


def parse(pattern: str) -> Expression:
    tokens = re.findall(r"\w+|\S", pattern)[::-1]
    try:
        if len(tokens) > _MOST_TOKENS:
            raise ValueError(f"more than {_MOST_TOKENS} roles and signs")
        expression = _choice(tokens, 0)
        if tokens:
            raise ValueError(f"unexpected {tokens[-1]!r}")
    except ValueError as error:
        raise WebominerError(f"pattern {pattern[:80]!r}: {error}") from None
    return expression


def _choice(tokens: list[str], depth: int) -> Expression:
    branches = [sequence(_items(tokens, depth))]
    while tokens and tokens[-1] == "|":
        tokens.pop()
        branches.append(sequence(_items(tokens, depth)))
    return branches[0] if len(branches) == 1 else ("choice", *branches)


def _items(tokens: list[str], depth: int) -> list[Expression]:
    items = []
    while tokens and tokens[-1] not in ")}|":
        item = _atom(tokens, depth)
        if tokens and tokens[-1] in "?*+":
            sign, repeated = tokens.pop(), ("repeat", item)
            item = ("choice", NOTHING, item) if sign == "?" else repeated if sign == "*" else sequence([item, repeated])
        items.append(item)
    if not items:
        raise ValueError(f"a role is missing before {tokens[-1]!r}" if tokens else "a role is missing at the end")
    return items


def _atom(tokens: list[str], depth: int) -> Expression:
    token = tokens.pop()
    if token not in _CLOSERS:
        if not NAME.fullmatch(token):
            raise ValueError(f"{token[:50]!r} is no role: a role's name has up to 40 of a-z, 0-9 and _")
        return ("role", token)
    if depth == _DEEPEST:
        raise ValueError(f"brackets are nested more than {_DEEPEST} deep")
    inner = _choice(tokens, depth + 1) if token == "(" else ("any order", *_items(tokens, depth + 1))
    if not tokens or tokens.pop() != _CLOSERS[token]:
        raise ValueError(f"{token!r} is not closed by {_CLOSERS[token]!r}")
    return inner


def sequence(parts: Iterable[Expression]) -> Expression:
    flat = [item for part in parts for item in (part[1:] if part[0] == "sequence" else [part])]
    return flat[0] if len(flat) == 1 else ("sequence", *flat)


def may_be_empty(expression: Expression) -> bool:
    kind, *parts = expression
    if kind in ("role", "repeat"):
        return bool(kind == "repeat")
    return (any if kind == "choice" else all)(map(may_be_empty, parts))


def steps(expression: Expression) -> Iterator[tuple[str, Expression]]:
    """Each role that can come first, with what must follow it (Antimirov's partial derivatives)."""
    kind, *parts = expression
    if kind == "role":
        yield parts[0], NOTHING
        return
    for position, part in enumerate(parts):
        if kind == "sequence":
            after = parts[position + 1 :]
        elif kind == "any order":
            after = [(kind, *parts[:position], *parts[position + 1 :])] if len(parts) > 1 else []
        else:
            after = [expression] if kind == "repeat" else []
        for role, rest in steps(part):
            yield role, sequence([rest, *after])
        if kind == "sequence" and not may_be_empty(part):
            return


def roles_of(expression: Expression) -> list[str]:
    """In the order written, with repeats."""
    kind, *parts = expression
    return parts if kind == "role" else [role for part in parts for role in roles_of(part)]
