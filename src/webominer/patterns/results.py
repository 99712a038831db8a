"""What all miners share: the minimum support, the budget and the list of results."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from operator import attrgetter
from typing import Any, TypeVar, cast

from webominer.errors import UsageError
from webominer.garbage import collector_paused
from webominer.output.rows import Answer, Row

Pattern = TypeVar("Pattern")
MinSupport = int | float | str
"""A count (`20`) or a share of the transactions (`"0.5%"`, `0.005`)."""

DEFAULT_BUDGET = 5_000_000


class Patterns(Answer[Pattern]):
    """Mined patterns, with what a reader needs to judge them."""

    def __init__(self, columns: Sequence[str], transactions: int, min_support: int) -> None:
        super().__init__()
        self._columns = columns
        self.transactions = transactions
        """How many transactions were mined."""
        self.min_support = min_support
        self.cut = False
        """Whether the answer is incomplete; `notes` says why. The patterns that it has have their true support."""
        self.notes: list[str] = []

    def _cut_short(self, budget: int) -> None:
        self.cut = True
        del self[budget:]
        self.notes.append(f"The budget of {budget:,} patterns ran out, so the result is cut short.")

    def _names(self) -> list[str]:
        return ["support", "share", *self._columns]

    def _rows(self) -> Iterator[Row]:
        names = self._names()
        for pattern in cast(list[Any], self):
            share = round(pattern.support / self.transactions, 6)
            yield dict(zip(names, (pattern.support, share, *pattern._cells()), strict=True))

    def _remarks(self) -> list[str]:
        return self.notes


def in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=str)


class BudgetSpent(Exception):
    pass


class Budget:
    """A bound on work and memory, counted in patterns. Unlike a time limit, it gives every machine one result."""

    def __init__(self, patterns: int) -> None:
        self.left = patterns

    def spend(self, patterns: int = 1) -> None:
        self.left -= patterns
        if self.left < 0:
            raise BudgetSpent


def support_count(min_support: MinSupport, transactions: int) -> int:
    text = str(min_support).strip().replace(",", ".") if "%" in str(min_support) else str(min_support).strip()
    try:
        number = Decimal(text.removesuffix("%"))
        if text.isdecimal() and number >= 1:
            return int(number)
        share = number / 100 if text.endswith("%") else number
        if 0 < share <= 1:
            return max(1, math.ceil(share * transactions))
    except (InvalidOperation, ArithmeticError):
        pass
    raise UsageError(f"the minimum support is a count such as 20 or a share such as 0.5%, not {min_support!r}")


def require_positive(**settings: int | None) -> None:
    for name, value in settings.items():
        if value is not None and value < 1:
            raise UsageError(f"{name} must be 1 or more, not {value}")


@collector_paused()
def collect(
    search: Callable[[int, Budget, list[Pattern]], None],
    columns: Sequence[str],
    transactions: int,
    min_support: MinSupport,
    *,
    budget: int,
    top: int | None = None,
    descend: bool = True,
) -> Patterns[Pattern]:
    """Run `search(threshold, budget, found)` and sort what it found, most frequent first.

    For the top few, the threshold descends from all transactions until there are enough, so that rare
    patterns are never visited. Maximal patterns depend on the threshold, and must not `descend`.
    """
    require_positive(budget=budget, top=top)
    least = support_count(min_support, transactions)
    threshold = max(least, transactions) if top and descend else least
    while True:
        found: Patterns[Pattern] = Patterns(columns, transactions, least)
        try:
            if threshold <= transactions:
                search(threshold, Budget(budget), found)
        except BudgetSpent:
            found._cut_short(budget)
        if threshold == least or found.cut or len(found) >= (top or 0):
            break
        threshold = max(least, threshold - 1 - min(threshold // 3, (transactions - threshold) // 2))
    found.sort(key=attrgetter("support"), reverse=True)
    if top:
        del found[top:]
    return found
