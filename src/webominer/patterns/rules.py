"""Association rules, drawn from the frequent itemsets."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from webominer.errors import UsageError
from webominer.patterns.itemsets import frequent_itemsets
from webominer.patterns.results import DEFAULT_BUDGET, MinSupport, Patterns, require_positive

_Supports = dict[frozenset[Hashable], int]


class Rule(NamedTuple):
    antecedent: tuple[Any, ...]
    consequent: tuple[Any, ...]
    support: int
    """The transactions that hold both sides."""
    confidence: float
    """Of the transactions with the antecedent, the share with the consequent."""
    lift: float
    """The confidence over the consequent's share of all transactions: 1 means no connection."""


def association_rules(
    transactions: Iterable[Collection[Hashable]],
    min_support: MinSupport,
    *,
    min_confidence: float = 0.6,
    min_lift: float = 0.0,
    max_k: int | None = None,
    concise: bool = False,
    top: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Patterns[Rule]:
    """Rules of up to `max_k` items in all, highest lift first.

    A `concise` rule has one item as its consequent, and is more confident than any with a part of its antecedent.
    """
    require_positive(top=top)
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"the minimum confidence is a share from 0 to 1, not {min_confidence}")
    itemsets = frequent_itemsets(transactions, min_support, max_k=max_k, budget=budget)
    total = itemsets.transactions
    rules: Patterns[Rule] = Patterns(transactions=total, min_support=itemsets.min_support)
    supports = {frozenset(items): support for items, support in itemsets}
    supports[frozenset()] = total
    rules.cut = itemsets.cut
    for items, support in itemsets:
        for antecedent, consequent in _confident_splits(items, supports, min_confidence, 1 if concise else len(items)):
            lift = support * total / (supports[antecedent] * supports[consequent])
            if lift >= min_lift and (not concise or _improves(antecedent, consequent, supports)):
                sides = (tuple(sorted(side, key=str)) for side in (antecedent, consequent))
                rules.append(Rule(next(sides), next(sides), support, support / supports[antecedent], lift))
        if len(rules) > budget:
            rules.cut = True
            break
    if rules.cut:
        rules.notes.append(f"The budget of {budget:,} patterns ran out, so the result is cut short.")
    rules.sort(key=lambda rule: (-rule.lift, -rule.support, -rule.confidence, len(rule.antecedent)))
    del rules[min(top or budget, budget) :]
    return rules


def _confident_splits(
    items: tuple[Hashable, ...], supports: _Supports, min_confidence: float, longest: int
) -> Iterator[tuple[frozenset[Hashable], frozenset[Hashable]]]:
    whole = frozenset(items)
    stack: list[tuple[frozenset[Hashable], int]] = [(frozenset(), 0)]
    while stack:
        smaller, start = stack.pop()
        for position in range(start, len(items)):
            consequent = smaller | {items[position]}
            antecedent = whole - consequent
            # A side is unknown only when the budget cut the itemsets short.
            is_known = antecedent and antecedent in supports and consequent in supports
            if is_known and supports[whole] / supports[antecedent] >= min_confidence:
                yield antecedent, consequent
                # Confidence only falls as items move to the consequent.
                if len(consequent) < longest:
                    stack.append((consequent, position + 1))


def _improves(antecedent: frozenset[Hashable], consequent: frozenset[Hashable], supports: _Supports) -> bool:
    both, given = supports[antecedent | consequent], supports[antecedent]
    parts = (frozenset(part) for size in reversed(range(len(antecedent))) for part in combinations(antecedent, size))
    return all(both * supports.get(part, 1) > supports.get(part | consequent, 0) * given for part in parts)
