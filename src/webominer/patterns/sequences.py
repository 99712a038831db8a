"""Frequent sequences: PrefixSpan on arrays, with many prefixes extended in one step."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from webominer.errors import UsageError
from webominer.patterns.arrays import Array, encode, ranges, run_starts
from webominer.patterns.results import DEFAULT_BUDGET, Budget, MinSupport, Patterns, collect, in_order, require_positive

_Events = tuple[tuple[Any, ...], ...]

_CELLS_A_STEP = 60_000  # small enough for the processor's cache


class SequentialPattern(NamedTuple):
    events: _Events
    support: int

    def _cells(self) -> tuple[Any, ...]:
        return sum(map(len, self.events)), list(map(in_order, self.events))


def frequent_sequences(
    sequences: Iterable[Sequence[Collection[Hashable]]],
    min_support: MinSupport,
    *,
    max_gap: float | None = None,
    times: Iterable[Sequence[float]] | None = None,
    max_k: int | None = None,
    top: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Patterns[SequentialPattern]:
    """The runs of events, of up to `max_k` items in all, that at least `min_support` sequences hold in order.

    An event is a collection of items. A pattern's neighbouring events lie at most `max_gap` apart, by the
    rising `times` of each sequence's events, or else by position, where 1 means adjacent.
    """
    require_positive(max_k=max_k)
    if max_gap is not None and not max_gap > 0:
        raise UsageError(f"the largest gap must be above 0, not {max_gap}")
    sequences = list(sequences)
    cells = _Cells(sequences, max_gap, times)

    def search(threshold: int, budget: Budget, found: list[SequentialPattern]) -> None:
        search = _Search(cells, threshold, max_k, budget, found)
        search.single_items() if max_gap is None and cells.has_single_items else search.any_events()

    return collect(search, ("k", "sequence"), len(sequences), min_support, budget=budget, top=top)


class _Cells:
    """One cell for each item of each event, in order."""

    def __init__(
        self,
        sequences: list[Sequence[Collection[Hashable]]],
        max_gap: float | None,
        times: Iterable[Sequence[float]] | None,
    ) -> None:
        events = list(chain.from_iterable(sequences))
        if str in set(map(type, events)):
            raise UsageError('an event is a collection of items: write [["a"], ["b", "c"]], not ["a", "b"]')
        codes, self.names = encode(chain.from_iterable(events))
        width = max(1, len(self.names))
        cells = np.sort(np.repeat(np.arange(len(events)), np.fromiter(map(len, events), np.intp)) * width + codes)
        self.event, self.item = np.divmod(cells[run_starts(cells)], width)
        lengths = np.fromiter(map(len, sequences), np.intp)
        self.sequence = np.repeat(np.arange(len(sequences)), lengths)[self.event]
        pairs = np.sort(self.sequence * width + self.item)
        self.supports = np.bincount(pairs[run_starts(pairs)] % width)
        self.has_single_items = bool(run_starts(self.event).all())
        self.horizon = np.repeat(np.cumsum(lengths), lengths)
        """For each event, the first that is too late to follow it."""
        if max_gap is not None:
            start = 0
            for length, moments in zip(lengths, times or map(range, lengths), strict=True):
                clock = np.asarray(moments, float)
                if len(clock) != length or (np.diff(clock) <= 0).any():
                    raise UsageError("each sequence needs one time for each event, in rising order")
                latest = np.nextafter(clock + max_gap, np.inf)  # a gap of exactly the limit survives rounding
                self.horizon[start : start + length] = start + np.searchsorted(clock, latest, "right")
                start += length


class _Search:
    def __init__(
        self, cells: _Cells, threshold: int, max_k: int | None, budget: Budget, found: list[SequentialPattern]
    ) -> None:
        self.threshold, self.max_k, self.budget, self.found = threshold, max_k, budget, found
        frequent = cells.supports >= threshold
        self.names = [(cells.names[code],) for code in np.flatnonzero(frequent).tolist()]
        self.width = max(1, len(self.names))
        kept = frequent[cells.item]
        self.item = (np.cumsum(frequent) - 1)[cells.item[kept]]
        self.sequence, event = cells.sequence[kept], cells.event[kept]
        self.event_end = np.searchsorted(event, event, "right")
        self.reach = np.searchsorted(event, cells.horizon[event])

    def single_items(self) -> None:
        """With one item an event and no largest gap, a prefix's first match in a sequence is all that matters.

        An item that is infrequent after a prefix is dropped from the cells that its extensions will see.
        """
        by_item = np.argsort(self.item, kind="stable")
        previous = np.full(len(self.item), -1)
        previous[by_item[1:]] = np.where(run_starts(self.item[by_item])[1:], -1, by_item[:-1])
        starts = np.flatnonzero(run_starts(self.sequence))
        stack: list[tuple[int, list[_Events], Array, Array, Array, Array, Array]]
        stack = [(1, [()], starts * 0, starts - 1, starts, self.reach[starts] - starts, np.arange(len(self.item)))]
        while stack:
            k, prefixes, owners, matches, starts, lengths, pool = stack.pop()
            cells = pool[ranges(starts, lengths)]
            match_of = np.repeat(np.arange(len(lengths)), lengths)
            is_first = previous[cells] <= matches[match_of]
            keys = (owners * self.width)[match_of] + self.item[cells]
            counts = np.bincount(keys, is_first)
            is_frequent = counts >= self.threshold
            frequent = np.flatnonzero(is_frequent)
            longer = self._report(prefixes, frequent, counts[frequent].astype(np.intp), joins_event=False)
            if not longer or k == self.max_k:
                continue
            kept = np.flatnonzero(is_frequent[keys])
            pool, match_of = cells[kept], match_of[kept]
            heads = np.flatnonzero(is_first[kept[:-1]] & (match_of[1:] == match_of[:-1]))
            owners = (np.cumsum(is_frequent) - 1)[keys[kept[heads]]]
            order = np.argsort(owners.astype(np.min_scalar_type(len(longer))), kind="stable")
            heads, owners = heads[order], owners[order]
            lengths = np.cumsum(np.bincount(match_of))[match_of[heads]] - heads - 1
            for group, part, numbers in self._steps(longer, owners, lengths):
                stack.append((k + 1, group, numbers, pool[heads[part]], heads[part] + 1, lengths[part], pool))

    def any_events(self) -> None:
        """Keep every cell where a prefix can end: a later one may be the only one to lead on."""
        stack = list(self._extend(1, [()], np.zeros(1, np.intp), np.zeros(1, np.intp), np.array([len(self.item)])))
        while stack:
            k, prefixes, owners, ends = stack.pop()
            starts, stops = self.event_end[ends], self.reach[ends]
            stack += self._extend(k, prefixes, owners, ends + 1, starts, joins_event=True)
            # Where a prefix's windows overlap, each cell is looked at once.
            starts = np.where(run_starts(owners), starts, np.maximum(starts, np.roll(stops, 1)))
            stack += self._extend(k, prefixes, owners, starts, stops)

    def _extend(
        self, k: int, prefixes: list[_Events], owners: Array, starts: Array, stops: Array, joins_event: bool = False
    ) -> Iterator[tuple[int, list[_Events], Array, Array]]:
        cells = ranges(starts, stops - starts)
        keys = np.repeat(owners * self.width, stops - starts) + self.item[cells]
        order = np.argsort(keys, kind="stable")
        cells, keys = cells[order], keys[order]
        is_new = run_starts(keys)
        candidates = np.cumsum(is_new) - 1
        counts = np.bincount(candidates[is_new | run_starts(self.sequence[cells])])
        is_frequent = counts >= self.threshold
        longer = self._report(prefixes, keys[is_new][is_frequent], counts[is_frequent], joins_event)
        if k != self.max_k:
            kept = is_frequent[candidates]
            ends, owners = cells[kept], (np.cumsum(is_frequent) - 1)[candidates[kept]]
            for group, part, numbers in self._steps(longer, owners, self.reach[ends] - ends):
                yield k + 1, group, numbers, ends[part]

    def _report(self, prefixes: list[_Events], keys: Array, supports: Array, joins_event: bool) -> list[_Events]:
        owners, items = np.divmod(keys, self.width)
        pairs = [(prefixes[o], self.names[i]) for o, i in zip(owners.tolist(), items.tolist(), strict=True)]
        longer = [(*prefix[:-1], prefix[-1] + item) if joins_event else (*prefix, item) for prefix, item in pairs]
        self.found.extend(map(SequentialPattern, longer, supports.tolist()))
        if longer:
            self.budget.spend(len(longer) * (1 + len(longer[0]) // 32))
        return longer

    def _steps(
        self, prefixes: list[_Events], owners: Array, work: Array
    ) -> Iterator[tuple[list[_Events], slice, Array]]:
        """Groups of prefixes with about equal work: each with its slice of `owners`, and those counted from 0."""
        load = np.cumsum(np.bincount(owners, work, len(prefixes)) + self.width / 8) // _CELLS_A_STEP
        firsts = [*np.flatnonzero(run_starts(load)).tolist(), len(prefixes)]
        bounds = np.searchsorted(owners, firsts).tolist()
        for (first, last), (start, stop) in zip(pairwise(firsts), pairwise(bounds), strict=True):
            if start < stop:
                yield prefixes[first:last], slice(start, stop), owners[start:stop] - first
