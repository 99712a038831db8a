"""JSON, JSON Lines and XML as JSON-like values."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import PurePath
from typing import Any
from xml.parsers import expat

from webominer.errors import LimitError, WebominerError
from webominer.limits import NESTING_DEPTH

TEXT = "#text"
ITEM = "item"
"""The label of an array's members, where no key gives them one."""

_SPACE = re.compile(r"[\s\x1e]*")
_JSON = json.JSONDecoder(strict=False)


def json_root(text: str, name: str) -> Any:
    """The value of a JSON file, or an iterator over those of JSON Lines."""
    values = _json_values(text, name)
    first = list(islice(values, 2))
    if not first:
        raise WebominerError(f"{name} is empty")
    is_named_lines = not {".jsonl", ".ndjson"}.isdisjoint(PurePath(name.lower()).suffixes)
    return chain(first, values) if len(first) > 1 or (is_named_lines and not isinstance(first[0], list)) else first[0]


def children_of(root: Any) -> Iterator[Any]:
    """The transactions: the root's complex children."""
    if isinstance(root, dict):
        root = chain.from_iterable(value if isinstance(value, list) else [value] for value in root.values())
    return (child for child in (root if isinstance(root, Iterable) else ()) if isinstance(child, dict | list))


def items_of(value: Any, path: str = "", depth: int = 0) -> Iterator[str]:
    """The atoms of a nested value as items: `path=value`, or the value alone where no key leads to it."""
    if depth > NESTING_DEPTH:
        raise LimitError(f"values are nested deeper than the limit of {NESTING_DEPTH} levels")
    if isinstance(value, dict):
        for label, member in value.items():
            yield from items_of(member, f"{path}.{label}" if path else label, depth + 1)
    elif isinstance(value, list):
        for member in value:
            yield from items_of(member, path, depth + 1)
    elif value is not None:
        text = value if isinstance(value, str) else json.dumps(value)
        yield f"{path}={text}" if path else text


def _json_values(text: str, name: str) -> Iterator[Any]:
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = _JSON.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise WebominerError(f"{name}, line {error.lineno}: not valid JSON: {error.msg}") from error
        except RecursionError as error:
            raise LimitError(f"{name} is nested deeper than the limit of {NESTING_DEPTH} levels") from error
        except ValueError as error:
            raise LimitError(f"{name} holds a number with thousands of digits") from error
        yield value


def xml_value(text: str, name: str) -> Any:
    """The root element. Attributes and elements alike are labels, without their namespace prefixes."""
    stack: list[tuple[dict[str, list[Any]], list[str]]] = [({}, [])]

    def start(_: str, attributes: dict[str, str]) -> None:
        if len(stack) > NESTING_DEPTH:
            raise LimitError(f"{name} is nested deeper than the limit of {NESTING_DEPTH} levels")
        own = {_local(key): value for key, value in attributes.items() if key.partition(":")[0] not in ("xmlns", "xsi")}
        stack.append(({key: [value] for key, value in own.items()}, []))

    def end(tag: str) -> None:
        edges, pieces = stack.pop()
        content = " ".join("".join(pieces).split())
        if content and (edges or len(stack) == 1):
            edges[TEXT] = [content]
        stack[-1][0].setdefault(_local(tag), []).append(edges if edges or len(stack) == 1 else content)
        stack[-1][1].append(" ")

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda piece: stack[-1][1].append(piece)
    try:
        parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(text.lstrip()))
        raise WebominerError(f"{name}, line {line}: not valid XML: {expat.ErrorString(error.code)}") from error
    [[root]] = stack[0][0].values()
    return root


def _local(name: str) -> str:
    return name.rpartition(":")[2]
