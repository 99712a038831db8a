"""The values written in a script: JSON, object literals, and JSON inside strings."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote as percent_decoded

import orjson

from webominer.page.embedded.literals import STRING, read_literal, unquote

_START = re.compile(r"""[=(,:]\s*+(?:(\{\s*+["'\w$]|\[\s*+[{\["])|(["'](?:\[?\{\\?["ux]|%7B%22|\\[ux]0*7B)))""")
_OPENING = re.compile(r"\{|\[\s*+\{")
_STRING = re.compile(STRING, re.DOTALL)
_PRICE_KEY = re.compile(r"""rice\w*+["']?\s*+:""")
_DECODER = json.JSONDecoder(strict=False)
_MOST_FAILURES = 200
_LOOK_AHEAD = 4000
LONGEST_LITERAL = 2_000_000
_TOO_LONG = f"a script with more than {LONGEST_LITERAL:,} characters of data that is not strict JSON"
_TOO_BROKEN = f"a script with more than {_MOST_FAILURES} pieces of data that are not strict JSON"


def parse_json(text: str, unread: set[str] | None = None) -> object:
    """A block that should be JSON. Wrappers, trailing text and stray commas are forgiven; None if it holds nothing.

    A limit that is reached is added to `unread`.
    """
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        values: list[object] = []
        text, at, unread = text.replace("<![CDATA[", ""), 0, set() if unread is None else unread
        while found := _OPENING.search(text, at):
            if len(values) == _MOST_FAILURES:
                unread.add(_TOO_BROKEN)
                break
            start = found.start()
            value, at = _strict(text, start) or read_literal(text, start, start + LONGEST_LITERAL)
            if at == start + LONGEST_LITERAL:
                unread.add(_TOO_LONG)
            values.append(value)
        return values[0] if len(values) == 1 else values or None


def values_in(script: str, unread: set[str]) -> Iterator[object]:
    """Each outermost literal that may hold a price."""
    last_price = script.rfind("rice")
    at = failures = 0
    budget = LONGEST_LITERAL
    while failures < _MOST_FAILURES and (found := _START.search(script, at, last_price + 4)):
        start, at = found.start(found.lastindex or 0), found.start() + 1
        if found[2]:
            string = _STRING.match(script, start)
            if string is None:
                failures += 1
                continue
            at = string.end()
            if "rice" in string[0]:
                text = unquote(string[0])
                yield parse_json(percent_decoded(text) if text[0] == "%" else text)
            continue
        if script[start] == "[" or found[1][-1] == '"':
            if parsed := _strict(script, start):
                value, at = parsed
                if script.find("rice", start, at) > 0:
                    yield value
                continue
            failures += 1
        if budget > 0 and _PRICE_KEY.search(script, start, start + _LOOK_AHEAD):
            value, at = read_literal(script, start, start + budget)
            budget -= at - start
            if budget <= 0:
                unread.add(_TOO_LONG)
            yield value
    if failures >= _MOST_FAILURES:
        unread.add(_TOO_BROKEN)


def _strict(text: str, start: int) -> tuple[object, int] | None:
    try:
        return _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None
