"""Reads the paper's nested text notation: `label type value`, or `label complex { ... }`."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, NoReturn

from webominer.errors import LimitError, WebominerError
from webominer.limits import NESTING_DEPTH
from webominer.oem.model import ATOMIC_TYPES, COMPLEX, Atom, Graph, Object, room_for_objects

ADDRESS = re.compile(r"""[A-Za-z][A-Za-z0-9+.-]*://[^\s{}"“„”\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]*""")

_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|[“„”][^“”"\n]*+[“”"]|[{}\n"“„”]|[^\s{}"“„”]+')
_QUOTES = '"“„”'
_TYPE_NAMES = {name: name for name in (*ATOMIC_TYPES, COMPLEX)} | {"int": "integer", "float": "real"}


class _Token(NamedTuple):
    text: str
    line: int


def parse(text: str, name: str = "the text") -> Graph:
    return _Parser(text, name).graph()


class _Parser:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.line, self.room = 1, room_for_objects(name)
        self.tokens = self._tokenize(text)
        self.next = next(self.tokens, None)
        self.named: dict[str, Object] = {}
        self.references: list[tuple[Object, int, str, int]] = []
        """A parent, the place of its edge, the identifier or address that the edge names, and the line."""

    def graph(self) -> Graph:
        top = Object()
        open_objects = [(top, 0)]
        while self.next:
            self.line, text = self.next.line, self._take()
            if text == "}":
                if len(open_objects) == 1:
                    self._fail("this } closes nothing")
                open_objects.pop()
            elif text.strip("\n.…,") and (opened := self._entry(text, open_objects[-1][0])):
                open_objects.append((opened, self.line))
                if len(open_objects) > NESTING_DEPTH + 1:
                    raise LimitError(f"{self.name}, line {self.line}: nested deeper than {NESTING_DEPTH} levels")
        if len(open_objects) > 1:
            self.line = open_objects[-1][1]
            self._fail("this { is never closed")
        self._resolve_references(top)
        if not top.edges:
            self._fail("there is no object")
        label, root = top.edges[0]
        return Graph(root, label) if len(top.edges) == 1 and root.type == COMPLEX else Graph(top)

    def _tokenize(self, text: str) -> Iterator[_Token]:
        line = 1
        for token in _TOKEN.finditer(text + "\n"):
            if len(token[0]) == 1 and token[0] in _QUOTES:
                self.line = line
                self._fail("a quotation mark is never closed")
            yield _Token(token[0], line)
            line += token[0] == "\n"

    def _peek(self) -> str:
        return self.next.text if self.next else "\n"

    def _take(self) -> str:
        text, self.next = self._peek(), next(self.tokens, None)
        return text

    def _entry(self, first: str, parent: Object) -> Object | None:
        """Add one edge to `parent`. Returns its object if that is complex, and so now open."""
        if first == "{":
            self._fail("a { needs a label and the word complex before it")
        self.room.take()
        words, identifier = [first], None
        while (word := self._peek()) not in "{}\n" and word.lower() not in _TYPE_NAMES and not identifier:
            if re.fullmatch(r"&\w+", word):
                identifier = self._take()
            else:
                words.append(self._take())
        is_page = ADDRESS.fullmatch("".join(words)) is not None
        label = ("" if is_page else " ").join(map(self._unquoted, words))
        if self._peek().lower() not in _TYPE_NAMES:
            if not identifier:
                self._fail(f"{label[:60]!r} needs a type: {', '.join(ATOMIC_TYPES)} or complex")
            self.references.append((parent, len(parent.edges), identifier, self.line))
            parent.edges.append((label, Object()))
            return None
        child = Object(_TYPE_NAMES[self._take().lower()])
        if child.type == COMPLEX:
            self._open_brace()
            child.address = label if is_page else None
        else:
            is_quoted = self._peek()[0] in _QUOTES
            child.value = self._value(child.type)
            if child.type == "url" and not is_quoted:
                self.references.append((parent, len(parent.edges), str(child.value), self.line))
        for key in filter(None, (identifier, child.address)):
            if self.named.setdefault(key, child) is not child:
                self._fail(f"{key} is defined twice")
        parent.edges.append((label, child))
        return child if child.type == COMPLEX else None

    def _open_brace(self) -> None:
        while self.next and self._peek() == "\n":
            self._take()
        if self._peek() != "{":
            self._fail("a { must follow the word complex")
        self._take()

    def _value(self, kind: str) -> Atom:
        if self._peek() in "{}\n":
            self._fail(f"a value must follow the word {kind}")
        word = self._take()
        if kind in ("integer", "real", "boolean"):
            return self._scalar(kind, self._unquoted(word).removesuffix(","))
        if word[0] in _QUOTES:
            return self._unquoted(word)
        words = [word]
        while self._peek() not in "{}\n":
            words.append(self._take())
        return ("" if kind in ("url", "image") else " ").join(words)

    def _scalar(self, kind: str, text: str) -> Atom:
        with suppress(ValueError, KeyError):
            if kind == "boolean":
                return {"true": True, "false": False}[text.lower()]
            if kind == "integer":
                return int(text)
            if not math.isnan(number := float(text)):
                return number
        return self._fail(f"{text[:60]!r} is no {kind}")

    def _unquoted(self, word: str) -> str:
        if word[0] != '"':
            return word[1:-1] if word[0] in _QUOTES else word
        try:
            return str(json.loads(word, strict=False))
        except ValueError:
            self._fail("a backslash in quotation marks must be written \\\\")

    def _resolve_references(self, top: Object) -> None:
        linked = set()
        for parent, place, key, line in self.references:
            label, placeholder = parent.edges[place]
            if placeholder.type == COMPLEX and key not in self.named:
                self.line = line
                self._fail(f"{key} is never defined")
            if key in self.named and (placeholder.type == COMPLEX or self.named[key].address == key):
                parent.edges[place] = (label, self.named[key])
                linked.add(key)
        # A linked page is defined beside the root's children, but is the sub-object of whatever links to it.
        links = {(parent, place) for parent, place, _, _ in self.references}
        for parent in [top, *(child for _, child in top.edges[:1])]:
            parent.edges = [
                (label, child)
                for place, (label, child) in enumerate(parent.edges)
                if child.address not in linked or (parent, place) in links or (parent is top and place == 0)
            ]

    def _fail(self, cause: str) -> NoReturn:
        raise WebominerError(f"{self.name}, line {self.line}: {cause}")
