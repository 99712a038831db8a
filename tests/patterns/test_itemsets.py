import random
from collections import Counter
from itertools import combinations

import pytest

from webominer import LimitError
from webominer.patterns import association_rules, frequent_itemsets


def random_case(seed):
    rng = random.Random(seed)
    transactions = [rng.choices("abcdefg", k=rng.randint(0, 9)) for _ in range(rng.randint(0, 14))]
    transactions += [[]] * rng.choice([0, 200])  # sparse data takes another route
    counts = Counter(
        frozenset(items) for row in transactions for size in range(1, 8) for items in combinations(set(row), size)
    )
    least = rng.randint(1, 4)
    return transactions, least, {items: support for items, support in counts.items() if support >= least}


def supports(itemsets):
    by_items = {frozenset(items): support for items, support in itemsets}
    assert len(by_items) == len(itemsets)
    return by_items


def test_itemsets_equal_brute_force():
    for seed in range(120):
        transactions, least, frequent = random_case(seed)
        closed = {a: n for a, n in frequent.items() if not any(a < b and n == m for b, m in frequent.items())}
        maximal = {a: n for a, n in closed.items() if not any(a < b for b in closed)}
        assert supports(frequent_itemsets(transactions, least)) == frequent, seed
        assert supports(frequent_itemsets(transactions, least, closed=True)) == closed, seed
        assert supports(frequent_itemsets(transactions, least, maximal=True)) == maximal, seed
        small = {items: support for items, support in frequent.items() if len(items) <= 1 + seed % 3}
        assert supports(frequent_itemsets(transactions, least, max_k=1 + seed % 3)) == small, seed
        best = [itemset.support for itemset in frequent_itemsets(transactions, least, top=5)]
        assert best == sorted(frequent.values(), reverse=True)[:5], seed


def test_rules_equal_brute_force():
    for seed in range(25):
        transactions, least, frequent = random_case(seed)
        expected = {
            (left, whole - left): (
                n,
                n / frequent[left],
                n * len(transactions) / frequent[left] / frequent[whole - left],
            )
            for whole, n in frequent.items()
            for left in frequent
            if left < whole and n / frequent[left] >= 0.7
        }
        rules = association_rules(transactions, least, min_confidence=0.7)
        assert len(rules) == len(expected)
        for rule in rules:
            assert rule[2:] == pytest.approx(expected[frozenset(rule.antecedent), frozenset(rule.consequent)])


def test_a_concise_rule_has_no_idle_condition():
    transactions = [["tea", "cup", "bag"]] * 3 + [["bag"]] * 3
    rules = association_rules(transactions, 2, concise=True)
    assert sorted(rules) == [(("cup",), ("tea",), 3, 1.0, 2.0), (("tea",), ("cup",), 3, 1.0, 2.0)]


def test_the_budget_stops_an_explosion():
    for mine in (frequent_itemsets, association_rules):
        patterns = mine([range(200)] * 2, 2, budget=500)
        assert patterns.cut
        assert len(patterns) == 500
        assert "budget of 500" in patterns.notes[0]


def test_a_result_as_large_as_the_budget_is_whole():
    assert not frequent_itemsets(["abc"], 1, budget=7).cut
    assert frequent_itemsets(["abc"], 1, budget=6).cut


def test_bitsets_that_would_not_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr("webominer.patterns.itemsets._MOST_BITS", 1000)
    with pytest.raises(LimitError, match="higher --min-support"):
        frequent_itemsets([["bag", number // 2] for number in range(100)], 2, closed=True)
