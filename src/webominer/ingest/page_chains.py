"""Following next links through saved pages, which may hold many copies of a listing from different days."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from webominer.ingest.complete_look import Ending
from webominer.warehouse.identity.grouping import ONE_SITTING
from webominer.warehouse.rows import AnyRow as Page

LONGEST = timedelta(hours=36)
"""Pages that were saved further apart than this are not one look."""

Copies = dict[int, dict[datetime, list[Page]]]


def chains(
    pages: list[Page], is_loose: Mapping[int, bool], later_pages: set[int]
) -> Iterator[tuple[list[Page], Ending]]:
    """From each first page on, the pages that are nearer in time to it than to its other copies."""
    copies = _copies(pages, is_loose)
    times = {address: list(by_time) for address, by_time in copies.items()}

    def follow(address: int, start: datetime) -> tuple[list[Page], Ending]:
        chain, seen, step = [], {address}, copies[address][start]
        while True:
            chain += step
            following = {one.next_key for one in step} - {None}
            if not following:
                return chain, Ending.LAST_PAGE
            if len(following) > 1 or (target := following.pop()) not in times:
                return chain, Ending.NOT_FOLLOWED
            if target in seen:
                return chain, Ending.LOOP
            seen.add(target)
            step = next((copies[target][at] for at in _belonging(times[target], times[address], start)), [])
            if not step:
                return chain, Ending.NOT_FOLLOWED
            if not any(one.products for one in step):
                return chain, Ending.FAILED if any(one.failure for one in step) else Ending.EMPTY

    for address in copies.keys() - later_pages:
        for start, firsts in copies[address].items():
            if firsts[0].kind == "list" and all(one.is_first for one in firsts):
                yield follow(address, start)


def _copies(pages: list[Page], is_loose: Mapping[int, bool]) -> Copies:
    """Pages by address and time. Files saved in one sitting that claim one address are parts, not a history."""
    copies: Copies = defaultdict(dict)
    for one in sorted(pages, key=lambda one: one.at):
        last = next(reversed(copies[one.address_key]), None)
        at = last if last and is_loose[one.id] and one.at - last < ONE_SITTING else one.at
        copies[one.address_key].setdefault(at, []).append(one)
    return copies


def _belonging(candidates: Sequence[datetime], starts: Sequence[datetime], start: datetime) -> list[datetime]:
    near = [at for at in _around(candidates, start) if abs(at - start) <= LONGEST]
    ours = [at for at in near if min(_around(starts, at), key=lambda other: abs(other - at)) == start]
    return sorted(ours, key=lambda at: abs(at - start))


def _around(times: Sequence[datetime], at: datetime) -> Sequence[datetime]:
    position = bisect_left(times, at)
    return times[max(0, position - 1) : position + 1]
