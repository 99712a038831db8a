"""The paper's hash table: for each descending path, the objects that it reaches and their parents."""

import json
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from webominer.patterns.arrays import Array
from webominer.patterns.documents import ITEM

_ATOMS = frozenset({str, int, float, bool})
_TRUTHS = {True: ("true",), False: ("false",)}  # as keys, True and 1 would be one value


class PathIndex:
    """What one label path reaches. An object is known by its place among the path's complex objects."""

    def __init__(self) -> None:
        self.parents = array("i")
        """For each complex object, its parent; never falling."""
        self.atom_parents = array("i")
        self.atom_values = array("i")
        self.value_codes: dict[Hashable, int] = {}
        self.below: dict[str, PathIndex] = {}

    def atoms(self, at_least: int) -> Iterator[tuple[str, Array]]:
        """Each value met that often, as JSON, with its parents. If values are ignored, one nameless value."""
        parents = np.asarray(self.atom_parents, np.intp)
        if len(parents) < at_least:
            return
        if not self.value_codes:
            yield "", parents
            return
        codes = np.asarray(self.atom_values)
        counts = np.bincount(codes)
        ends, parents, values = np.cumsum(counts), parents[np.argsort(codes, kind="stable")], list(self.value_codes)
        for code in np.flatnonzero(counts >= at_least).tolist():
            yield _literal(values[code]), parents[ends[code] - counts[code] : ends[code]]


class TransactionIndex:
    """Reads JSON-like transactions once, a batch at a time, so that they need not all be in memory."""

    def __init__(self, transactions: Iterable[Any], values: bool, max_depth: int) -> None:
        self.root = PathIndex()
        self.size = 0
        self.is_cut_at_depth = False
        self._values = values
        remaining = iter(transactions)
        while batch := list(islice(remaining, 500)):
            self._add(self.root, [_as_complex(value) or {} for value in batch], self.size, max_depth)
            self.size += len(batch)

    def _add(self, index: PathIndex, objects: list[Mapping[Any, Any]], first: int, depth_left: int) -> None:
        if not depth_left:
            self.is_cut_at_depth |= any(objects)
            return
        with_values, below = self._values, index.below
        deeper: dict[PathIndex, list[Mapping[Any, Any]]] = {}
        for parent, edges in enumerate(objects, first):
            for label, value in edges.items():
                path = below.get(label) or below.setdefault(str(label), PathIndex())
                for member in value if isinstance(value, (list, tuple)) else (value,):
                    if type(member) not in _ATOMS and (child := _as_complex(member)) is not None:
                        path.parents.append(parent)
                        deeper.setdefault(path, []).append(child)
                    elif member is not None and member == member:  # NaN is absent too
                        path.atom_parents.append(parent)
                        if with_values:
                            codes = path.value_codes
                            key = _TRUTHS[member] if type(member) is bool else member
                            path.atom_values.append(codes.setdefault(key, len(codes)))
        for path, children in deeper.items():
            self._add(path, children, len(path.parents) - len(children), depth_left - 1)


def _as_complex(value: object) -> Mapping[Any, Any] | None:
    if isinstance(value, (dict, Mapping)):
        return value
    return {ITEM: value} if isinstance(value, (list, tuple)) else None


def _literal(value: object) -> str:
    if isinstance(value, tuple):
        return str(value[0])
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, default=str)
