"""JSON and JSON Lines, read in pieces. Whatever fits in a piece is parsed whole, by the standard parser."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NoReturn

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.patterns.data_files import DataFile, composed
from webominer.patterns.documents import Pairs, check_depth, skip

PIECE = 500_000
_NOT_SPACE = re.compile(r"[^\s\x1e]")
_PARSER = json.JSONDecoder(strict=False)


def json_root(file: DataFile) -> Any:
    """The value of a JSON file, or an iterator over the values of JSON Lines."""
    reader = _Reader(file)
    is_named_lines = bool(file.suffixes & {".jsonl", ".ndjson"})
    first = reader.value(1)
    if isinstance(first, Pairs | Iterator):
        if is_named_lines and isinstance(first, Pairs):
            return reader.lines(first)
        members = chain(first.items() if isinstance(first, Pairs) else first, reader.end())
        return Pairs(members) if isinstance(first, Pairs) else members
    return reader.lines(first) if reader.peek() or (is_named_lines and not isinstance(first, list)) else first


class _Reader:
    def __init__(self, file: DataFile) -> None:
        self._name, self._pieces = file.name, file.pieces(PIECE)
        self._text, self._at, self._line, self._has_ended = "", 0, 1, False

    def lines(self, value: Any) -> Iterator[Any]:
        while True:
            yield value
            skip(value)
            if not self.peek():
                return
            value = self.value(1)

    def end(self) -> Iterator[Any]:
        if self.peek():
            self._fail("more follows the first value; if each line is a value, give the file the ending .jsonl")
        yield from ()

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if self._has_ended:
                return ""
            self._fill(1)
        self._at = found.start()
        return found[0]

    def value(self, depth: int) -> Any:
        first = self.peek()
        for size in (PIECE, limits.TEXT_CHARACTERS):
            self._fill(size)
            try:
                value, self._at = _PARSER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if self._has_ended or not (first in "{[" or error.msg.startswith("Unterminated")):
                    self._at = error.pos
                    self._fail(error.msg)
            except RecursionError:
                check_depth(limits.NESTING_DEPTH + 1)
            except ValueError:
                raise LimitError(f"{self._name} holds a number with thousands of digits") from None
            else:
                return value
            # The value goes on past the piece, or it has a fault that will show in one of its members.
            if first in "{[":
                check_depth(depth // 2)
                return Pairs(self._members("}", depth)) if first == "{" else self._members("]", depth)
        raise LimitError(f"{self._name} holds a text longer than the limit of {limits.TEXT_CHARACTERS:,} characters")

    def _members(self, closing: str, depth: int) -> Iterator[Any]:
        self._at += 1
        is_first = True
        while self.peek() != closing:
            if not is_first:
                self._take(",")
            is_first = False
            if closing == "]":
                yield (member := self.value(depth + 1))
            else:
                if self.peek() != '"':
                    self._fail("Expecting a name in double quotes")
                label = self.value(depth)
                self._take(":")
                yield label, (member := self.value(depth + 1))
            skip(member)
        self._at += 1

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            self._fail(f"Expecting {mark!r}")
        self._at += 1

    def _fill(self, size: int) -> None:
        while len(self._text) - self._at < size and not self._has_ended:
            piece = next(self._pieces, "")
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at, self._has_ended = composed(self._text[self._at :] + piece), 0, not piece

    def _fail(self, cause: str) -> NoReturn:
        line = self._line + self._text.count("\n", 0, self._at)
        raise WebominerError(f"{self._name}, line {line}: not valid JSON: {cause}")
