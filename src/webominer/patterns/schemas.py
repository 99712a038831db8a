"""Frequent k-schemas: structure schemas, of labels, and object association schemas, of labels and values."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from webominer.errors import UsageError
from webominer.patterns.arrays import Array
from webominer.patterns.paths import PathIndex, TransactionIndex
from webominer.patterns.results import (
    DEFAULT_BUDGET,
    Budget,
    BudgetSpent,
    MinSupport,
    Patterns,
    collect,
    require_positive,
)
from webominer.patterns.schema_search import SchemaSearch
from webominer.patterns.siblings import Layout
from webominer.patterns.trees import Schema

MAX_DEPTH = 100
_LONG_LIST = 6


def frequent_schemas(
    transactions: Iterable[Any],
    min_support: MinSupport,
    *,
    values: bool = False,
    max_k: int | None = None,
    closed: bool = False,
    maximal: bool = False,
    top: int | None = None,
    max_repeat: int | None = None,
    max_depth: int = MAX_DEPTH,
    budget: int = DEFAULT_BUDGET,
) -> Patterns[Schema]:
    """The trees of up to `max_k` leaves that at least `min_support` transactions contain.

    A transaction is JSON-like: a key is a label, a list under a key repeats it, and `None` is absent.
    `max_repeat` bounds how often a schema repeats a label that has sub-objects. The closed and maximal
    schemas of long lists are often past the budget. The result is then `cut`, and has those with one member a list.
    """
    require_positive(max_k=max_k, max_repeat=max_repeat, max_depth=max_depth)
    if max_depth > MAX_DEPTH:
        raise UsageError(f"schemas are at most {MAX_DEPTH} levels deep, not {max_depth}")
    index = TransactionIndex(transactions, min_support, values, max_depth)
    layout, closed = Layout(index.size), closed or maximal
    notes: list[str] = []

    def mine(threshold: int, largest: int, repeats: int | None, budget: Budget) -> Iterator[Schema]:
        search = SchemaSearch(threshold, sys.maxsize if closed else largest, repeats or sys.maxsize, closed, budget)
        for grafts, k, _, support in search.schemas(index.root, layout, maximal):
            if k <= largest:
                yield Schema(grafts, k, support)

    def search(threshold: int, allowance: Budget, found: list[Schema]) -> None:
        try:
            found.extend(mine(threshold, max_k or sys.maxsize, max_repeat, allowance))
            is_too_long = False
        except BudgetSpent:  # the search's memory is free only after this block
            is_too_long = True
        if is_too_long and not closed:
            # All the small schemas say more than an arbitrary few of every size.
            whole, again = 0, Budget(budget)
            del found[budget // 5 :]
            with suppress(BudgetSpent):
                for largest in count(1):
                    found[:], whole = list(mine(threshold, largest, max_repeat, again)), largest
            notes.extend([f"It has every schema with k up to {whole}."] if whole else [])
        found.sort(key=lambda schema: -schema.k)
        if is_too_long:
            raise BudgetSpent

    def collected() -> Patterns[Schema]:
        return collect(search, ("k", "schema"), index.size, min_support, budget=budget, top=top, descend=not maximal)

    schemas = collected()
    long_list = next(_long_lists(index.root, layout.transactions, schemas.min_support), None) if schemas.cut else None
    if closed and long_list and max_repeat is None:
        max_repeat = 1
        schemas.clear()
        schemas += collected()
        notes.append(
            f"{long_list} is a long list. These schemas show one member of each list, so larger ones may be "
            "frequent too. To ask for only such schemas, give --max-repeat 1."
        )
    if index.is_cut_at_depth:
        schemas.cut |= max_depth == MAX_DEPTH
        notes.append(f"Objects below level {max_depth} were left out.")
    schemas.notes += notes
    return schemas


def _long_lists(index: PathIndex, transactions: Array, threshold: int) -> Iterator[str]:
    for label, below in index.below.items():
        if len(below.parents) >= threshold:
            parents = np.asarray(below.parents)
            if len(np.unique(transactions[np.flatnonzero(np.bincount(parents) >= _LONG_LIST)])) >= threshold:
                yield label
            yield from (f"{label}.{path}" for path in _long_lists(below, transactions[parents], threshold))
