"""Products: groups of offers, decided from all the links between them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import NamedTuple

from webominer.analysis.matching import thresholds
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.matching.pairs.vetoes import Facts, facts_of, veto

LINKED_BY_USER = "linked by the user"
_EXPECTED_LINKS = 2
"""Of a large group, an offer need be like only so many: their titles differ, and its candidates are limited."""


class Link(NamedTuple):
    left_id: int
    right_id: int
    score: float
    reason: str


class Decision(NamedTuple):
    left_id: int
    right_id: int
    same: bool
    decided_at: datetime


@dataclass(eq=False)
class _Group:
    members: list[int]
    titles: dict[int, set[object]]
    """By shop."""
    facts: set[frozenset[Facts]]
    """The facts of offers that the user linked form one set, and a veto must hold against all of that set."""
    scores: dict["_Group", float] = field(default_factory=lambda: defaultdict(float))
    """The sum of the links to each other group."""
    apart: set["_Group"] = field(default_factory=set)
    proven: int = 0
    """How many of its shops joined by an identifier or the user's link. Their titles may be like no other."""


class Groups:
    def __init__(self, records: Mapping[int, Record], links: Iterable[Link], decisions: Sequence[Decision]) -> None:
        self._records = records
        self._groups: dict[int, _Group] = {}
        self.best_links: dict[int, Link] = {}
        ordered = sorted(links, key=lambda it: (-it.score, it))
        for link in ordered:
            ours, theirs = self._of(link.left_id), self._of(link.right_id)
            ours.scores[theirs] = theirs.scores[ours] = link.score
        self._follow(decisions)
        for link in ordered:
            if link.score >= thresholds.WAREHOUSE_MATCH and self._may_join(link):
                self._join(link)

    def product_ids(self) -> dict[int, int]:
        least = {group: min(group.members) for group in set(self._groups.values())}
        return {each: least[self._groups[each]] if each in self._groups else each for each in self._records}

    def _of(self, offer_id: int) -> _Group:
        if offer_id not in self._groups:
            record = self._records[offer_id]
            facts = frozenset([facts_of(record)])
            self._groups[offer_id] = _Group([offer_id], {record.shop: {record.identity}}, {facts})
        return self._groups[offer_id]

    def _follow(self, decisions: Sequence[Decision]) -> None:
        """Where the user's decisions contradict one another, the later one holds."""
        for left, right, same, _ in sorted(decisions, key=lambda it: (it.decided_at, it), reverse=True):
            ours, theirs = self._of(left), self._of(right)
            if ours is theirs:
                continue
            if not same:
                ours.apart.add(theirs)
                theirs.apart.add(ours)
            elif theirs not in ours.apart:
                self._join(Link(left, right, 1.0, LINKED_BY_USER))
                self._of(left).facts = {frozenset().union(*self._of(left).facts)}

    def _may_join(self, link: Link) -> bool:
        ours, theirs = sorted((self._of(link.left_id), self._of(link.right_id)), key=lambda it: len(it.titles))
        if ours is theirs:
            return True
        if theirs in ours.apart:
            return False
        if link.score < thresholds.PART_NUMBER_SCORE:
            others = len(theirs.titles) - theirs.proven - sum(shop in theirs.titles for shop in ours.titles)
            expected = (len(ours.titles) - ours.proven) * min(others, _EXPECTED_LINKS)
            if ours.scores[theirs] < thresholds.WAREHOUSE_MATCH * expected:
                return False
            # A shop that lists two titles sells two things.
            if any(titles.isdisjoint(theirs.titles.get(shop, titles)) for shop, titles in ours.titles.items()):
                return False
        definitions = self._records[link.left_id].definitions
        return not any(
            all(veto(one, other, definitions) for one, other in product(*sets))
            for sets in product(ours.facts, theirs.facts)
        )

    def _join(self, link: Link) -> None:
        self.best_links.setdefault(link.left_id, link)
        self.best_links.setdefault(link.right_id, link)
        small, large = sorted((self._of(link.left_id), self._of(link.right_id)), key=lambda it: len(it.members))
        if small is large:
            return
        if link.score >= thresholds.PART_NUMBER_SCORE:
            by_title = max(len(it.titles) - it.proven for it in (small, large))
            large.proven = len(large.titles.keys() | small.titles.keys()) - by_title
        else:
            large.proven += small.proven
        large.members += small.members
        large.facts |= small.facts
        self._groups.update(dict.fromkeys(small.members, large))
        for shop, titles in small.titles.items():
            large.titles.setdefault(shop, set()).update(titles)
        for other, score in small.scores.items():
            other.scores.pop(small, None)
            if other is not large:
                large.scores[other] = other.scores[large] = large.scores[other] + score
        for other in small.apart:
            other.apart.remove(small)
            other.apart.add(large)
            large.apart.add(other)
