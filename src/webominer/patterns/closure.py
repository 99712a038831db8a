"""Closed sets of items, found without visiting their subsets."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import and_
from typing import TypeVar

from webominer.patterns.results import Budget

Item = TypeVar("Item")


def closed_sets(
    rows: int,
    items: Sequence[tuple[Item, int]],
    is_frequent: Callable[[int], bool],
    budget: Budget,
    *,
    barred: Sequence[int] = (),
    maximal: bool = False,
) -> Iterator[tuple[tuple[Item, ...], int]]:
    """Each closed set of items within the bitset `rows`, with its own rows. The first may be empty.

    `barred` holds the rows of items that count against being closed or maximal, but are never chosen.
    Each item joins that list once its own branch is done, which is why no set is found twice.
    """
    stack: list[tuple[tuple[Item, ...], int, Sequence[tuple[Item, int]], int, Sequence[int]]]
    stack = [((), rows, items, 0, barred)]
    while stack:
        chosen, rows, items, done, barred = stack.pop()
        others = [*barred, *(bits for _, bits in items[:done])]
        if any(rows & bits == rows for bits in others):
            continue
        budget.spend(1 + (len(items) + len(barred)) // 8)
        barred = [both for bits in others if is_frequent(both := rows & bits)]
        optional = []
        for item, bits in items[done:]:
            if (both := rows & bits) == rows:
                chosen += (item,)
            elif is_frequent(both):
                optional.append((item, both))
        if maximal and optional and is_frequent(common := reduce(and_, (bits for _, bits in optional))):
            stack.append((chosen, common, optional, 0, barred))
            continue
        if not maximal or not (optional or barred):
            yield chosen, rows
        optional.sort(key=lambda entry: entry[1].bit_count())
        stack.extend((chosen, bits, optional, position, barred) for position, (_, bits) in enumerate(optional))
