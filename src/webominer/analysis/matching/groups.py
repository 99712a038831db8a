"""From pairs to products: the surest pairs join first, and no group holds two offers that cannot be one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import product
from typing import NamedTuple

from webominer.analysis.matching.doubts import doubt
from webominer.analysis.matching.identifiers import PART_NUMBER_SCORE
from webominer.analysis.matching.records import Record
from webominer.analysis.matching.vetoes import veto

LINKED_BY_USER = "linked by the user"

Objection = Callable[[Record, Record], object]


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
        self._links = {(link.left_id, link.right_id): link for link in links}
        ordered = sorted(self._links.values(), key=lambda it: (-it.score, it))
        self._as_linked = self._copy_of_members()
        self._join_all(link for link in ordered if link.score >= PART_NUMBER_SCORE)
        self._as_identified = self._copy_of_members()
        self._join_all(link for link in ordered if link.score < PART_NUMBER_SCORE)

    def product_ids(self) -> dict[int, int]:
        return {offer_id: members[0] for offer_id, members in self._members.items()}

    def _copy_of_members(self) -> dict[int, tuple[int, ...]]:
        return {offer_id: tuple(members) for offer_id, members in self._members.items()}

    def _join_all(self, links: Iterable[Link]) -> None:
        for link in links:
            if self._members[link.left_id] is self._members[link.right_id] or self._may_join(link):
                self._join(link)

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
        if self._are_kept_apart(link.left_id, link.right_id) or self._clash(link, veto, self._as_linked):
            return False
        return link.score >= PART_NUMBER_SCORE or not (
            self._clash(link, _listed_apart, self._as_linked) or self._clash(link, doubt, self._as_identified)
        )

    def _clash(self, link: Link, objection: Objection, units: Mapping[int, tuple[int, ...]]) -> bool:
        """Whether the objection holds between the two groups. Against offers known to be one, it must hold for all."""
        ours, theirs = ({units[each] for each in self._members[end]} for end in (link.left_id, link.right_id))
        return any(
            all(
                (min(a, b), max(a, b)) not in self._links and objection(self._records[a], self._records[b])
                for a, b in product(*pair)
            )
            for pair in product(ours, theirs)
        )


def _listed_apart(one: Record, other: Record) -> bool:
    """A shop that lists two titles sells two things."""
    return one.shop == other.shop and one.identity != other.identity
