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
    support_count,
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
    `max_repeat` bounds how often a schema repeats a label that has sub-objects. Closed and maximal schemas
    of long lists are too many to list, so for them it defaults to 1, with a note.
    """
    require_positive(max_k=max_k, max_repeat=max_repeat, max_depth=max_depth)
    if max_depth > MAX_DEPTH:
        raise UsageError(f"schemas are at most {MAX_DEPTH} levels deep, not {max_depth}")
    index = TransactionIndex(transactions, values, max_depth)
    layout, closed = Layout(index.size), closed or maximal
    notes = [f"Objects below level {max_depth} were left out."] if index.is_cut_at_depth else []
    if closed and max_repeat is None:
        lists = _long_lists(index.root, layout.transactions, support_count(min_support, index.size))
        if longest := next(lists, None):
            max_repeat = 1
            notes.append(f"{longest} is a long list, so each schema shows one member of a list (--max-repeat 1).")

    def mine(threshold: int, largest: int, budget: Budget) -> Iterator[Schema]:
        search = SchemaSearch(threshold, sys.maxsize if closed else largest, max_repeat or sys.maxsize, closed, budget)
        for grafts, k, _, support in search.schemas(index.root, layout, maximal):
            if k <= largest:
                yield Schema(grafts, k, support)

    def search(threshold: int, allowance: Budget, found: list[Schema]) -> None:
        try:
            found.extend(mine(threshold, max_k or sys.maxsize, allowance))
        except BudgetSpent:
            if not closed:
                # All the small schemas say more than an arbitrary few of every size.
                whole, again = 0, Budget(budget)
                with suppress(BudgetSpent):
                    for largest in count(1):
                        found[:], whole = list(mine(threshold, largest, again)), largest
                notes.extend([f"It has every schema with k up to {whole}."] if whole else [])
            raise
        finally:
            found.sort(key=lambda schema: -schema.k)

    schemas = collect(search, index.size, min_support, budget=budget, top=top, descend=not maximal)
    schemas.notes += notes
    return schemas


def _long_lists(index: PathIndex, transactions: Array, threshold: int) -> Iterator[str]:
    for label, below in index.below.items():
        if len(below.parents) >= threshold:
            parents = np.asarray(below.parents)
            if len(np.unique(transactions[np.flatnonzero(np.bincount(parents) >= _LONG_LIST)])) >= threshold:
                yield label
            yield from (f"{label}.{path}" for path in _long_lists(below, transactions[parents], threshold))
