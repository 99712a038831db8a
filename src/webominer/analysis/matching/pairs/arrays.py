"""Operations on arrays whose rows fall into groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Numbers = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]


def spans(starts: Indices, chosen: Indices) -> tuple[Indices, Indices]:
    """For lists that lie end to end and begin at `starts`: each item of the chosen lists, and whose it is."""
    lengths = starts[chosen + 1] - starts[chosen]
    owners = np.repeat(np.arange(len(chosen)), lengths)
    return np.arange(len(owners)) + (starts[chosen] - np.cumsum(lengths) + lengths)[owners], owners


def greatest(groups: Indices, values: NDArray[Any], count: int) -> Numbers:
    """The greatest value of each group, and at least 0."""
    found = np.zeros(count)
    np.maximum.at(found, groups, values.astype(np.float64))
    return found


def ranks(groups: Indices, scores: Numbers) -> Indices:
    """Each score's place in its group, from 0 for the greatest."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), dtype=np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places


def best_of_others(groups: Indices, scores: Numbers) -> Numbers:
    """For each score, the greatest other score of its group, else 0."""
    groups = numbered(groups)
    is_first = ranks(groups, scores) == 0
    first, second = greatest(groups, scores, len(groups)), greatest(groups, scores * ~is_first, len(groups))
    return np.where(is_first, second[groups], first[groups])


def numbered(keys: Indices) -> Indices:
    """The keys renamed 0, 1, 2, ..."""
    return np.unique(keys, return_inverse=True)[1]


def find(sorted_keys: Indices, wanted: Indices) -> tuple[Indices, Flags]:
    """Where each wanted key is or would be, and whether it is there. The last key must be above every wanted one."""
    places = np.searchsorted(sorted_keys, wanted)
    return places, sorted_keys[places] == wanted


def texts(values: list[str]) -> NDArray[np.object_]:
    return np.array(values, dtype=object)


def contains(wholes: NDArray[np.object_], parts: NDArray[np.object_]) -> Flags:
    return np.fromiter(map(str.__contains__, wholes.tolist(), parts.tolist()), dtype=bool, count=len(parts))
