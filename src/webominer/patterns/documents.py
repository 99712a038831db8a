"""JSON-like values: a key is a label, a list under a key repeats the label, and `None` is absent.

A large document is not held whole. Its arrays are then iterators and its objects are `Pairs`, and each member must be
used before the next is asked for.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from webominer import limits
from webominer.errors import LimitError

ITEM = "item"
"""The label of an array's members, where no key gives them one."""

ATOMS = frozenset({str, int, float, bool})


class Pairs:
    """An object whose labels and values are still being read. A label may come more than once."""

    def __init__(self, pairs: Iterator[tuple[str, Any]]) -> None:
        self._pairs = pairs

    def items(self) -> Iterator[tuple[str, Any]]:
        return self._pairs


class Room:
    """Counts what is kept in memory, and refuses what is past a limit."""

    def __init__(self, limit: int, refusal: str) -> None:
        self._left, self._refusal = limit, refusal.replace("{limit}", f"{limit:,}")

    def take(self, count: int = 1) -> None:
        self._left -= count
        if self._left < 0:
            raise LimitError(self._refusal)


_ARRAYS = (list, tuple, Iterator)
_OBJECTS = (dict, Pairs, Mapping)


def is_complex(value: object) -> bool:
    return type(value) not in ATOMS and isinstance(value, (*_OBJECTS, *_ARRAYS))


def edges(value: Any) -> Iterator[tuple[str, Any]]:
    """Each member of a complex value, with its label."""
    for label, members in value.items() if isinstance(value, _OBJECTS) else [(ITEM, value)]:
        for member in members if type(members) not in ATOMS and isinstance(members, _ARRAYS) else (members,):
            if member is not None and member == member:  # NaN is absent too
                yield str(label), member


def skip(value: object) -> None:
    """Read past whatever was not used of a value."""
    for _ in value.items() if isinstance(value, Pairs) else value if isinstance(value, Iterator) else ():
        pass


def check_depth(depth: int) -> None:
    if depth > limits.NESTING_DEPTH:
        raise LimitError(f"objects are nested deeper than the limit of {limits.NESTING_DEPTH} levels")


def transactions_of(root: Any) -> Iterator[Any]:
    """The root's complex children, each held whole."""
    return (whole(child) for _, child in (edges(root) if is_complex(root) else ()) if is_complex(child))


def whole(value: Any) -> Any:
    """The value as dicts and lists."""
    if isinstance(value, dict | list):
        return value
    advice = "if the transactions lie deeper, give their path with --at"
    room = Room(limits.OBJECTS, f"a transaction has more than the limit of {{limit}} objects; {advice}")
    return _whole(value, room, 1)


def _whole(value: Any, room: Room, depth: int) -> Any:
    room.take(1 + len(value) // 100 if type(value) is str else 1)
    if not is_complex(value):
        return value
    check_depth(depth // 2)  # an object and the list under its key are one level
    if not isinstance(value, _OBJECTS):
        return [_whole(member, room, depth + 1) for member in value]
    held: dict[str, Any] = {}
    for label, members in value.items():
        members = _whole(members, room, depth + 1)
        if isinstance(members, list) and isinstance(held.get(label), list):
            held[label] += members
        else:
            held[label] = members
    return held


def items_of(value: Any, path: str = "", depth: int = 1) -> Iterator[str]:
    """The atoms of a whole value as items: `path=value`, or the value alone where no key leads to it."""
    if isinstance(value, dict | list):
        check_depth(depth // 2)
        for label, member in value.items() if isinstance(value, dict) else (("", each) for each in value):
            yield from items_of(member, f"{path}.{label}" if path and label else path or label, depth + 1)
    elif value is not None:
        text = value if isinstance(value, str) else json.dumps(value)
        yield f"{path}={text}" if path else text
