"""Association rules, drawn from the frequent itemsets."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import combinations
from operator import attrgetter
from typing import Any, NamedTuple

from webominer.errors import UsageError
from webominer.garbage import collector_paused
from webominer.patterns.itemsets import Itemset, frequent_itemsets
from webominer.patterns.results import DEFAULT_BUDGET, MinSupport, Patterns, in_order, require_positive

_Items = tuple[Hashable, ...]
_Known = dict[_Items, Itemset]

_SPARE_ITEMSETS = 2_000_000
"""So many fit in memory beside a budget's worth of rules. Each further one takes the place of a rule."""


class Rule(NamedTuple):
    antecedent: tuple[Any, ...]
    consequent: tuple[Any, ...]
    support: int
    """The transactions that hold both sides."""
    confidence: float
    """Of the transactions with the antecedent, the share with the consequent."""
    lift: float
    """The confidence over the consequent's share of all transactions: 1 means no connection."""

    def _cells(self) -> tuple[Any, ...]:
        return round(self.confidence, 6), round(self.lift, 6), in_order(self.antecedent), in_order(self.consequent)


@collector_paused()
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
    rules: Patterns[Rule] = Patterns(("confidence", "lift", "antecedent", "consequent"), total, itemsets.min_support)
    # One sorted tuple stands for each itemset, and all its rules share it.
    rank = {item: place for place, item in enumerate(sorted({item for it in itemsets for item in it.items}, key=str))}
    known: _Known = {(): Itemset((), total)}
    for place, (items, support) in enumerate(itemsets):
        items = tuple(sorted(items, key=rank.__getitem__))
        itemsets[place] = known[items] = Itemset(items, support)
    room = budget - max(0, len(itemsets) - _SPARE_ITEMSETS)
    for both in itemsets:
        for given, then in _confident_splits(both, known, min_confidence, 1 if concise else len(both.items)):
            lift = both.support * total / (given.support * then.support)
            if lift >= min_lift and (not concise or _improves(both, given, then.items[0], known)):
                rules.append(Rule(given.items, then.items, both.support, both.support / given.support, lift))
        if len(rules) > room:
            break
    is_cut = itemsets.cut or len(rules) > room
    rules.sort(key=lambda rule: len(rule.antecedent))
    for measure in ("confidence", "support", "lift"):
        rules.sort(key=attrgetter(measure), reverse=True)
    if is_cut:
        rules._cut_short(budget)
    del rules[top or len(rules) :]
    return rules


def _confident_splits(
    both: Itemset, known: _Known, min_confidence: float, longest: int
) -> Iterator[tuple[Itemset, Itemset]]:
    stack: list[tuple[_Items, _Items, int]] = [(both.items, (), 0)]
    while stack:
        left, right, start = stack.pop()
        for place in range(start, len(left) if len(left) > 1 else 0):
            given, then = known.get(left[:place] + left[place + 1 :]), known.get((*right, left[place]))
            # A side is unknown only when the budget cut the itemsets short.
            if given and then and both.support / given.support >= min_confidence:
                yield given, then
                # Confidence only falls as items move to the consequent.
                if len(then.items) < longest:
                    stack.append((given.items, then.items, place))


def _improves(both: Itemset, given: Itemset, consequent: Hashable, known: _Known) -> bool:
    """Whether the rule is more confident than each one with a part of its antecedent."""
    for size in reversed(range(len(given.items))):
        for part in combinations(given.items, size):
            smaller = known.get(part)
            with_it = known.get(tuple(it for it in both.items if it == consequent or it in part))
            if smaller and with_it and both.support * smaller.support <= with_it.support * given.support:
                return False
    return True
