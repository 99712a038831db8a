import random
from collections import Counter
from itertools import accumulate, combinations

import pytest

from webominer.errors import UsageError
from webominer.patterns import frequent_sequences, sequences


def subsequences(events, times, max_gap):
    ending = []
    for event, time in zip(events, times, strict=True):
        parts = [frozenset(part) for size in (1, 2, 3) for part in combinations(set(event), size)]
        near = (found for found, earlier in zip(ending, times, strict=False) if time - earlier <= (max_gap or 99))
        ending.append({(*prefix, part) for prefix in {()}.union(*near) for part in parts})
    return set().union(*ending)


@pytest.mark.parametrize("widest", [1, 3])
@pytest.mark.parametrize(("max_gap", "timed"), [(None, False), (1, False), (2, False), (3, True)])
def test_sequences_equal_brute_force(widest, max_gap, timed, monkeypatch):
    monkeypatch.setattr(sequences, "_CELLS_A_STEP", 20)
    for seed in range(30):
        rng = random.Random(seed)
        data = [
            [rng.choices("abcd", k=rng.randint(0 if seed % 2 else 1, widest)) for _ in range(rng.randint(0, 6))]
            for _ in range(rng.randint(0, 8))
        ]
        times = [list(accumulate(rng.randint(1, 3) if timed else 1 for _ in events)) for events in data]
        counts = Counter(
            p for events, clock in zip(data, times, strict=True) for p in subsequences(events, clock, max_gap)
        )
        max_k = rng.choice([None, 2, 3])
        expected = {p: n for p, n in counts.items() if n >= 2 and sum(map(len, p)) <= (max_k or 99)}
        found = frequent_sequences(data, 2, max_gap=max_gap, times=times if timed else None, max_k=max_k)
        assert {tuple(map(frozenset, events)): support for events, support in found} == expected, seed
        assert len(found) == len(expected)


def test_the_budget_stops_an_explosion():
    patterns = frequent_sequences([[[item] for item in range(300)]] * 2, 2, budget=2000)
    assert patterns.cut
    assert len(patterns) <= 2000


def test_a_word_is_not_taken_for_an_event_of_letters():
    with pytest.raises(UsageError, match="collection of items"):
        frequent_sequences([["login", "buy"]], 1)


def test_times_must_rise():
    with pytest.raises(UsageError, match="rising"):
        frequent_sequences([[["a"], ["b"]]], 1, max_gap=1, times=[[2, 1]])
