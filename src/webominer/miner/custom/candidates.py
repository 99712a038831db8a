"""The parts of a record, each scored in the roles of a user's table."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webominer.miner.custom.groups import Record
from webominer.miner.custom.roles import Role, words_of
from webominer.miner.regions.tree import INLINE, link_address
from webominer.miner.regions.tuples import Value
from webominer.page.content import Content, join_texts
from webominer.page.dom import Element
from webominer.page.images import image_url
from webominer.page.numbers import value_of
from webominer.page.objects import ImageObject, Separator, TextObject

SCORES = {
    "selector": 2.0,
    "hint in a name": 1.5,
    "hint is the tag": 0.75,
    "match": 0.5,
    "of its kind": 0.5,
    "nothing speaks for it": -1.5,
}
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
        self.selected: dict[str, set[Element]] = {
            role.name: set(content.document.select(role.selector)) for role in self.roles if role.selector
        }
        self._marks: dict[Separator, dict[str, float]] = {}
        self._parts: dict[Separator, bool] = {}

    def candidates(self, record: Record) -> list[Candidate]:
        # A record's own name, such as class="title-list", says nothing of its parts.
        return [found for box in record for found in self._inside(box, self._marks_of(box) if len(record) > 1 else {})]

    def _inside(self, box: Separator, marks: dict[str, float]) -> Iterator[Candidate]:
        """A marked element is one part, unless its own parts are marked."""
        objects = self.content.objects
        if box.link is box and (url := link_address(self.content, box)):
            yield from self._of_kind("link", box.start, url, marks)
        if box.start < box.end and type(leaf := objects[box.start]) is ImageObject and leaf.parent is box:
            yield from self._of_kind("image", box.start, image_url(leaf, self.content), marks)
        is_whole = bool(marks) and not self._has_marked_parts(box)
        if is_whole:
            yield from self._of_texts(box.start, box.end, marks)
        position = box.start
        for child in box.children:
            inner = self._marks_of(child)
            if is_whole:
                yield from (each for each in self._inside(child, marks) if self._is_address(each))
            elif inner or child.tag not in INLINE or child.link or self._has_marked_parts(child):
                yield from self._of_texts(position, child.start, {})
                yield from self._inside(child, inner)
                position = child.end
        if not is_whole:
            yield from self._of_texts(position, box.end, {})

    def _is_address(self, candidate: Candidate) -> bool:
        return any(role.kind in ("link", "image") and role.name in candidate.scores for role in self.roles)

    def _marks_of(self, box: Separator) -> dict[str, float]:
        if box not in self._marks:
            element = box.element
            named = _hints_in(f"{box.classes} {element.attr('itemprop') or ''} {element.attr('id') or ''}")
            self._marks[box] = marks = {}
            for role in self.roles:
                if element in self.selected.get(role.name, ()):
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
            worded = [role.name for role in self.roles if role.kind not in ("link", "image")]
            self._parts[box] = any(
                any(self._marks_of(child).get(name, 0) > weakest for name in worded) or self._has_marked_parts(child)
                for child in box.children
                if child.start < child.end
            )
        return self._parts[box]

    def _of_kind(self, kind: str, index: int, address: str | None, marks: dict[str, float]) -> Iterator[Candidate]:
        for role in self.roles:
            fits = role.kind == kind and (role.name in marks or not role.selector)
            if fits and address and (role.match is None or role.match.search(address)):
                yield Candidate(index, {role.name: marks.get(role.name, SCORES["of its kind"])}, {role.name: address})

    def _of_texts(self, start: int, end: int, marks: dict[str, float]) -> Iterator[Candidate]:
        """The whole text competes for one role. Each match inside it is a candidate of its own."""
        texts = [leaf for leaf in self.content.objects[start:end] if type(leaf) is TextObject]
        text = join_texts(texts).replace(" ,", ",").strip(_PUNCTUATION)
        if not any(map(str.isalnum, text)):
            return
        whole = Candidate(start, {}, {})
        pieces: list[tuple[int, Candidate]] = []
        for role in self.roles:
            if role.kind in ("link", "image") or (role.selector and not role.hints and role.name not in marks):
                continue
            if role.match is None:
                whole.scores[role.name] = marks.get(role.name, SCORES["nothing speaks for it"])
                whole.values[role.name] = text
                continue
            for found in role.match.finditer(text[:_LONGEST_MATCHED]):
                written = (found[1] if role.match.groups else found[0]) or ""
                if (value := _value(role, written.strip())) is not None:
                    # A year inside a title counts for less than a year that stands alone.
                    share = len(found[0]) / len(text) - (0.9 if marks and role.name not in marks else 0)
                    score = marks.get(role.name, 0) + SCORES["match"] * (1 + share)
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
    found = set()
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
