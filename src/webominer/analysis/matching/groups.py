"""From pairs to products: the surest pairs join first, and no group holds two offers that cannot be one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from webominer.analysis.matching.doubts import doubt
from webominer.analysis.matching.identifiers import PART_NUMBER_SCORE
from webominer.analysis.matching.records import Record
from webominer.analysis.matching.vetoes import veto

LINKED_BY_USER = "linked by the user"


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


class Groups:
    def __init__(self, records: Mapping[int, Record], links: Iterable[Link], decisions: Sequence[Decision]) -> None:
        self._records = records
        self._members = {offer_id: [offer_id] for offer_id in records}
        self._apart: dict[int, set[int]] = defaultdict(set)
        self.best_links: dict[int, Link] = {}
        # Where the user's decisions contradict one another, the later one holds.
        for left, right, same, _ in sorted(decisions, key=lambda it: (it.decided_at, it), reverse=True):
            if not same:
                self._apart[left].add(right)
                self._apart[right].add(left)
            elif left != right and not self._are_kept_apart(left, right):
                self._join(Link(left, right, 1.0, LINKED_BY_USER))
        self._as_linked = {offer_id: list(members) for offer_id, members in self._members.items()}
        self._links = {(link.left_id, link.right_id): link for link in links}
        for link in sorted(self._links.values(), key=lambda it: (-it.score, it)):
            if self._members[link.left_id] is self._members[link.right_id] or self._may_join(link):
                self._join(link)

    def product_ids(self) -> dict[int, int]:
        return {offer_id: members[0] for offer_id, members in self._members.items()}

    def _join(self, link: Link) -> None:
        ours, theirs = self._members[link.left_id], self._members[link.right_id]
        if ours is not theirs:
            ours[:] = sorted(ours + theirs)
            self._members.update(dict.fromkeys(theirs, ours))
        self.best_links.setdefault(link.left_id, link)
        self.best_links.setdefault(link.right_id, link)

    def _are_kept_apart(self, left: int, right: int) -> bool:
        theirs = self._members[right]
        return any(not self._apart[each].isdisjoint(theirs) for each in self._members[left] if each in self._apart)

    def _may_join(self, link: Link) -> bool:
        if self._are_kept_apart(link.left_id, link.right_id):
            return False
        # An offer that the user linked stands in the way only if all those linked to it do.
        return not any(
            all(self._clash(a, b, link) for a in self._as_linked[ours] for b in self._as_linked[theirs])
            for ours in self._members[link.left_id]
            for theirs in self._members[link.right_id]
        )

    def _clash(self, a: int, b: int, link: Link) -> bool:
        if (min(a, b), max(a, b)) in self._links:
            return False
        one, other = self._records[a], self._records[b]
        if veto(one, other):
            return True
        if link.score >= PART_NUMBER_SCORE or (one.gtin and one.gtin == other.gtin):
            return False
        # A shop that lists two titles sells two things.
        return one.identity != other.identity if one.shop == other.shop else bool(doubt(one, other))
