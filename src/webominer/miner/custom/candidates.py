"""The parts of a record, each scored in the roles of a user's table."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webominer.miner.custom.groups import Record
from webominer.miner.custom.roles import Role, words_of
from webominer.miner.regions.tuples import Value
from webominer.page.content import Content, join_texts
from webominer.page.images import image_url
from webominer.page.numbers import value_of
from webominer.page.objects import ImageObject, Separator, TextObject
from webominer.page.tree import INLINE, link_address, upwards

SCORES = {
    "selector": 2.0,
    "hint in a name": 1.5,
    "hint is the tag": 0.75,
    "match": 0.5,
    "of its kind": 0.5,
    "in another role's element": -1.25,  # The year in a title is not the article's.
    "nothing speaks for it": -1.5,
}
_ADDRESS_KINDS = ("link", "image")
_PUNCTUATION = " ,;:|·•–—"
_LONGEST_MATCHED = 5_000


class Candidate(NamedTuple):
    at: int
    """The index of its first content object."""
    scores: dict[str, float]
    values: dict[str, Value]


class Recogniser:
    def __init__(self, content: Content, roles: Mapping[str, Role]) -> None:
        self.content = content
        self.roles = list(roles.values())
        self._address_roles = [role for role in self.roles if role.kind in _ADDRESS_KINDS]
        self._word_roles = [role for role in self.roles if role.kind not in _ADDRESS_KINDS]
        self.selected = {role.name: set(content.select(role.selector)) for role in self.roles if role.selector}
        self._marks: dict[Separator, dict[str, float]] = {}
        self._parts: dict[Separator, bool] = {}

    def candidates(self, record: Record) -> list[Candidate]:
        """In page order; a link goes before the words in it."""
        found = [each for box in record for each in self._addresses(box)] if self._address_roles else []
        # A record's own name, such as class="title-list", says nothing of its parts.
        found += (each for box in record for each in self._words(box, self._marks_of(box) if len(record) > 1 else {}))
        return sorted(found, key=lambda candidate: candidate.at)

    def _addresses(self, box: Separator) -> Iterator[Candidate]:
        for inner in self.content.separators[box.index : box.index_end]:
            leaf = self.content.objects[inner.start] if inner.start < inner.end else None
            addresses = {
                "link": link_address(self.content, inner) if inner.link is inner else None,
                "image": image_url(leaf, self.content) if type(leaf) is ImageObject and leaf.parent is inner else None,
            }
            for role in self._address_roles:
                if (address := addresses[role.kind]) and (role.match is None or role.match.search(address)):
                    outer = upwards(inner, inner.depth - box.depth + 1)
                    mark = max((self._marks_of(each).get(role.name, 0) for each in outer), default=0)
                    if mark or not role.selector:
                        yield Candidate(inner.start, {role.name: mark or SCORES["of its kind"]}, {role.name: address})

    def _words(self, box: Separator, marks: dict[str, float]) -> Iterator[Candidate]:
        """A marked element is one part, unless its own parts are marked."""
        if marks and not self._has_marked_parts(box):
            yield from self._of_texts(box.start, box.end, marks)
            return
        position = box.start
        for child in box.children:
            inner = self._marks_of(child)
            if inner or child.tag not in INLINE or child.link or self._has_marked_parts(child):
                yield from self._of_texts(position, child.start, {})
                yield from self._words(child, inner)
                position = child.end
        yield from self._of_texts(position, box.end, {})

    def _marks_of(self, box: Separator) -> dict[str, float]:
        if box not in self._marks:
            element = box.element
            named = _hints_in(f"{box.classes} {element.attr('itemprop') or ''} {element.attr('id') or ''}")
            self._marks[box] = marks = {}
            for role in self.roles:
                if box in self.selected.get(role.name, ()):
                    marks[role.name] = SCORES["selector"]
                elif not role.hints.isdisjoint(named):
                    marks[role.name] = SCORES["hint in a name"]
                elif box.tag in role.hints:
                    marks[role.name] = SCORES["hint is the tag"]
        return self._marks[box]

    def _has_marked_parts(self, box: Separator) -> bool:
        """Italics inside a title are no part of their own, but a named element is."""
        if box not in self._parts:
            weakest = SCORES["hint is the tag"] if self._marks_of(box) else 0
            worded = [role.name for role in self._word_roles]
            self._parts[box] = any(
                any(self._marks_of(child).get(name, 0) > weakest for name in worded) or self._has_marked_parts(child)
                for child in box.children
                if child.start < child.end
            )
        return self._parts[box]

    def _of_texts(self, start: int, end: int, marks: dict[str, float]) -> Iterator[Candidate]:
        """The whole text competes for one role. Each match inside it is a candidate of its own."""
        texts = [leaf for leaf in self.content.objects[start:end] if type(leaf) is TextObject]
        text = join_texts(texts).replace(" ,", ",").strip(_PUNCTUATION)
        if not any(map(str.isalnum, text)):
            return
        whole = Candidate(start, {}, {})
        pieces: list[tuple[int, Candidate]] = []
        for role in self._word_roles:
            if role.selector and not role.hints and role.name not in marks:
                continue
            if role.match is None:
                whole.scores[role.name] = marks.get(role.name, SCORES["nothing speaks for it"])
                whole.values[role.name] = text
                continue
            for found in role.match.finditer(text[:_LONGEST_MATCHED]):
                written = (found[1] if role.match.groups else found[0]) or ""
                if (value := _value(role, written.strip())) is not None:
                    score = marks.get(role.name, 0) + SCORES["match"] * (1 + len(found[0]) / len(text))
                    if marks and role.name not in marks:
                        score += SCORES["in another role's element"]
                    if found[0] == text:
                        whole.scores[role.name], whole.values[role.name] = score, value
                    else:
                        pieces.append((found.start(), Candidate(start, {role.name: score}, {role.name: value})))
        if whole.scores:
            yield whole
        yield from (piece for _, piece in sorted(pieces, key=lambda piece: piece[0]))


@lru_cache(maxsize=5_000)
def _hints_in(names: str) -> frozenset[str]:
    """Each name whole, its words, and its pairs of words; also without a plural's s."""
    found: set[str] = set()
    for name in names.split():
        words = words_of(name)
        found.update(words, map("-".join, pairwise(words)), ["-".join(words)])
    return frozenset(found | {hint.removesuffix("s") for hint in found})


def _value(role: Role, written: str) -> Value | None:
    if role.kind == "text":
        return written or None
    number = value_of(re.sub(r"\s", "", written)) if written else None
    if number is None or abs(number) >= Decimal(10) ** 15:
        return None
    return number if role.kind == "number" else int(number) if number == int(number) else None
