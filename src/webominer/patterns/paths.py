"""The paper's hash table: for each descending path, the objects that it reaches and their parents."""

import json
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import repeat
from typing import Any

import numpy as np

from webominer import limits
from webominer.errors import LimitError
from webominer.patterns.arrays import Array
from webominer.patterns.documents import ATOMS, Room, edges, is_complex
from webominer.patterns.results import MinSupport, support_count
from webominer.patterns.values import ValueStore


class PathIndex:
    """What one label path reaches. An object is known by its place among the path's complex objects."""

    __slots__ = ("atom_parents", "below", "literals", "parents")

    def __init__(self) -> None:
        self.parents = array("i")
        """For each complex object, its parent; never falling."""
        self.atom_parents = array("i")
        self.literals: list[tuple[str, Array]] | None = None
        """Each value that may be frequent, as JSON, with its parents. None if values are ignored."""
        self.below: dict[str, PathIndex] = {}

    def atoms(self, at_least: int) -> Iterator[tuple[str, Array]]:
        """Each value met that often, with its parents. If values are ignored, one nameless value."""
        literals = [("", np.asarray(self.atom_parents))] if self.literals is None else self.literals
        return ((literal, parents) for literal, parents in literals if len(parents) >= at_least)


class TransactionIndex:
    """Reads JSON-like transactions once, so that they need not all be in memory."""

    def __init__(self, transactions: Iterable[Any], min_support: MinSupport, values: bool, max_depth: int) -> None:
        self.root = PathIndex()
        self.size = 0
        self.is_cut_at_depth = False
        self._paths: list[PathIndex] = []
        self._room = Room(limits.MINED_OBJECTS, "there are more than the limit of {limit} objects; mine a part of them")
        with closing(ValueStore()) as store:
            self._store = store if values else None
            for transaction in transactions:
                if is_complex(transaction):
                    self._add(self.root, transaction, self.size, max_depth)
                self.size += 1
                _check_count(self.size)
            least = support_count(min_support, self.size)
            for path in self._paths:
                _check_count(len(path.parents) + len(path.atom_parents))
                if values and len(path.atom_parents) >= least:
                    path.literals = _frequent_values(path, store, least)

    def _add(self, index: PathIndex, value: Any, number: int, depth_left: int) -> None:
        below, store, count = index.below, self._store, 0
        for label, member in edges(value):
            if not depth_left:
                self.is_cut_at_depth = True
                return
            count += 1
            path = below.get(label) or self._new_path(index, label)
            if type(member) not in ATOMS and is_complex(member):
                path.parents.append(number)
                self._add(path, member, len(path.parents) - 1, depth_left - 1)
            else:
                path.atom_parents.append(number)
                if store:
                    store.add(path, member)
        self._room.take(count)

    def _new_path(self, index: PathIndex, label: str) -> PathIndex:
        if len(self._paths) >= limits.LABEL_PATHS:
            raise LimitError(f"there are more than the limit of {limits.LABEL_PATHS:,} label paths; give --max-depth")
        self._paths.append(index.below.setdefault(label, PathIndex()))
        return self._paths[-1]


def _check_count(count: int) -> None:
    if count > limits.PATH_OBJECTS:
        raise LimitError(f"one label path has more than the limit of {limits.PATH_OBJECTS:,} objects; mine a part")


def _frequent_values(path: PathIndex, store: ValueStore, least: int) -> list[tuple[str, Array]]:
    frequent = {value for counts in store.counts(path) for value, count in counts.items() if count >= least}
    code_of = {
        value: code for code, value in enumerate(dict.fromkeys(filter(frequent.__contains__, store.values(path))))
    }
    codes = np.fromiter(map(code_of.get, store.values(path), repeat(len(code_of))), np.int32)
    parents = np.asarray(path.atom_parents)[np.argsort(codes, kind="stable")]
    return list(zip(map(_literal, code_of), np.split(parents, np.cumsum(np.bincount(codes))), strict=False))


def _literal(value: object) -> str:
    if isinstance(value, tuple):
        value = value[0]
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, default=str)
