import random
from decimal import Decimal

import pytest

from webominer.analysis.alerts.conditions import Condition
from webominer.analysis.alerts.events import Sighting, advance
from webominer.errors import UsageError

OUT, GONE = "out", "gone"


def events_of(condition, steps):
    """The positions of the steps that were events. A step is a price, a (price, currency), OUT or GONE."""
    marks, told = {}, []
    for position, step in enumerate(steps):
        price, currency = step if isinstance(step, tuple) else (1 if step in (OUT, GONE) else step, "USD")
        offer = {
            "offer_id": 1,
            "price": None if price is None else Decimal(price),
            "currency": currency,
            "availability": "OutOfStock" if step == OUT else None,
        }
        after, events = advance(condition, marks, Sighting([] if step == GONE else [offer], {1}), {1})
        marks = {id: mark for id, mark in after.items() if mark}
        told += [position] * len(events)
    return told


@pytest.mark.parametrize(
    ("given", "steps", "expected"),
    [
        ({"under": 200}, [250, 200, 199, 199, 150, 210, 190], [2, 6]),
        ({"under": 200}, [190, None, 190], [0]),
        ({"under": 200}, [OUT, 190, GONE, 190], [1, 3]),
        ({"down": "10%"}, [100, 91, 90, 90, 82, 81], [2, 5]),
        ({"down": "10%"}, [100, 97, 94, 91, 88], [4]),
        ({"down": "10%"}, [100, 120, 108], [2]),
        ({"down": "10%"}, [100, GONE, 80], [2]),
        ({"down": "10%"}, [100, OUT, None, 0, 100], []),
        ({"down": "10%"}, [100, (70, "EUR"), (63, "EUR")], [2]),
        ({"up": "10%"}, [100, 109, 110, 110, 90, 99], [2, 5]),
        ({"back_in_stock": True}, [10, OUT, OUT, 10, 10, GONE, 10], [3, 6]),
        ({"back_in_stock": True}, [GONE, 10], []),
    ],
)
def test_an_event_is_a_crossing(given, steps, expected):
    assert events_of(Condition.chosen(**given), steps) == expected


@pytest.mark.parametrize("given", [{"under": 100}, {"down": 5}, {"up": 5}, {"back_in_stock": True}])
def test_checking_again_never_adds_an_event(given):
    chance, condition = random.Random(7), Condition.chosen(**given)
    steps = [chance.choice([OUT, GONE, None, *range(80, 120, 4)]) for _ in range(300)]
    once = events_of(condition, steps)
    assert once
    assert events_of(condition, [step for step in steps for _ in range(2)]) == [2 * position for position in once]


@pytest.mark.parametrize("share", ["10%", " 10 % ", 10, "0.1", 0.1])
def test_spellings_of_a_share(share):
    assert Condition.chosen(down=share) == Condition("down", "10")


@pytest.mark.parametrize(
    "given",
    [{}, {"under": 1, "up": 2}, {"under": "cheap"}, {"under": "NaN"}, {"under": 0}, {"under": "1e999"}, {"down": 100}],
)
def test_a_wrong_condition_is_refused(given):
    with pytest.raises(UsageError):
        Condition.chosen(**given)
