from datetime import timedelta

import pytest

from tests.alerts.looks import START, look
from tests.support.web import product
from webominer import Snapshot, UsageError

OUT, GONE = "out", "gone"
GTIN = {"gtin": "4006381333931"}


def events_of(warehouse, condition, steps, days_apart=0.75):
    """The positions of the steps that were events. A step is a price, a (price, currency), OUT or GONE."""
    warehouse.watch("lamp", **condition)
    told, price, currency = [], 190, "USD"
    for position, step in enumerate(steps):
        if step not in (OUT, GONE):
            price, currency = step if isinstance(step, tuple) else (step, "USD")
        lamp = product("Lamp", price, currency=currency, availability="OutOfStock" if step == OUT else "InStock")
        look(warehouse, "north", position * days_apart, product("Stool", "999"), *([] if step == GONE else [lamp]))
        told += [position] * warehouse.check_alerts().events
        assert warehouse.check_alerts().events == 0
    return told


@pytest.mark.parametrize(
    ("condition", "steps", "expected"),
    [
        ({"under": 200}, [250, 200, 199, 199, 210, 190], [2, 5]),
        ({"under": 40}, [49, 39, 29, 35, 32, 19], [1, 2, 5]),
        ({"under": 200}, [190, None, 190], [0]),
        ({"under": 200}, [OUT, 190, GONE, 190], [1, 3]),
        ({"under": 200}, [250, (150, "EUR")], []),
        ({"down": "10%"}, [100, 91, 90, 90, 82, 81], [2, 5]),
        ({"down": "10%"}, [100, 97, 94, 91, 88], [4]),
        ({"down": "10%"}, [100, 120, 108], [2]),
        ({"down": "10%"}, [100, GONE, 80], [2]),
        ({"down": "10%"}, [100, OUT, None, 100], []),
        ({"down": "10%"}, [100, (70, "EUR"), (63, "EUR")], [2]),
        ({"up": "10%"}, [100, 109, 110, 110, 90, 99], [2, 5]),
        ({"back_in_stock": True}, [10, OUT, OUT, 10, 10, GONE, 10], [3, 6]),
        ({"back_in_stock": True}, [GONE, 10], []),
    ],
)
def test_which_changes_are_events(sqlite_warehouse, condition, steps, expected):
    assert events_of(sqlite_warehouse, condition, steps) == expected


@pytest.mark.parametrize("condition", [{"back_in_stock": True}, {"under": 200}])
def test_stock_that_flaps_is_one_event_a_day(sqlite_warehouse, condition):
    assert events_of(sqlite_warehouse, condition, [OUT, 190] * 4, days_apart=0.2) == [1, 7]


def test_only_a_recent_price_that_competes_is_an_event(warehouse):
    look(warehouse, "archive", -1000, product("Old lamp", "10"))
    look(warehouse, "slow", -2, product("Slow lamp", "11"))
    look(warehouse, "from", 5, product("Lamp", "12", price_is_from=True, **GTIN))
    look(warehouse, "soon", 5, product("Lamp", "13", availability="PreOrder", **GTIN))
    look(warehouse, "mine", 5, product("Lamp", "90", **GTIN))
    warehouse.watch(under=50)
    warehouse.watch(undercuts="mine")
    warehouse.watch(under=50, shop="archive")
    check = warehouse.check_alerts()
    assert (check.events, "last 7 days" in check.warnings[-1]) == (0, True)
    look(warehouse, "slow", 5, product("Slow lamp", "11"))
    assert warehouse.check_alerts().events == 1


def test_a_limit_keeps_the_currency_that_it_was_saved_with(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product("Lamp", "190"))
    sqlite_warehouse.watch(under=185)
    look(sqlite_warehouse, "gulf", 0, *(product(f"Lamp {price}", price, currency="KWD") for price in (150, 160, 50)))
    check = sqlite_warehouse.check_alerts()
    assert (check.events, "no rate from KWD to USD" in check.warnings[0]) == (0, True)
    sqlite_warehouse.set_rate("KWD", "USD", 3)
    sqlite_warehouse.watch(under="$185")
    sqlite_warehouse.check_alerts()
    assert {(row["title"], row["event"]) for row in sqlite_warehouse.alerts()} == {("Lamp 50", "under 185 USD")}


def test_loading_old_prices_causes_no_event_and_withdraws_none(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product("Lamp", "100"))
    sqlite_warehouse.watch(under=150)
    sqlite_warehouse.watch(down=10)
    assert sqlite_warehouse.check_alerts().events == 1
    for day, price in [(-300, "200"), (-200, "140"), (-100, "100")]:
        look(sqlite_warehouse, "north", day, product("Lamp", price))
    assert (sqlite_warehouse.check_alerts().events, len(sqlite_warehouse.alerts())) == (0, 1)


def test_an_event_is_withdrawn_with_its_false_change(warehouse, receiver):
    def load(day, cut):
        cards = "".join(
            f'<li><a href="/p/{n}"><img src="/{n}.jpg" alt=""></a><h3><a href="/p/{n}">Garden torch {n}</a></h3>'
            f'<span class="price">${100 + n - cut * (n == 1)}.00</span><small class="b">${200 + n}.00</small></li>'
            for n in range(1, 6)
        )
        page = Snapshot(f"<ul>{cards}</ul>".encode(), "https://lamps.example/", START + timedelta(days=day))
        warehouse.load(page, workers=1)

    warehouse.correct_shop("lamps.example", '[price]\nselector = ".price"')
    load(0, 0)
    warehouse.watch(down=10, notify=receiver.address)
    warehouse.watch(under=90, notify=receiver.address)
    warehouse.watch(up=10, notify=receiver.address)
    load(2, 30)
    receiver.status = 500
    assert warehouse.check_alerts().events == 2
    warehouse.correct_shop("lamps.example", '[price]\nselector = ".b"')
    receiver.status = 200
    check = warehouse.check_alerts()
    assert (check.events, check.sent, warehouse.alerts(), receiver.messages) == (0, 0, [], [])
    assert {(row["alerts"], row["unsent"]) for row in warehouse.watches()} == {(0, 0)}


def test_the_same_watch_in_other_spellings_is_saved_once(sqlite_warehouse):
    assert len({sqlite_warehouse.watch("Lamp", down=share) for share in ("10%", " 10 % ", 10, "0,1", 0.1)}) == 1
    assert sqlite_warehouse.watch("lamp", down=10) == 1
    assert sqlite_warehouse.watch("lamp", down=11) == 2
    assert sqlite_warehouse.watch("lamp", down=10, notify="env:WEBOMINER_NOTIFY_MAIL") == 3


@pytest.mark.parametrize(
    "given",
    [{}, {"under": 1, "up": 2}, {"under": "cheap"}, {"under": "NaN"}, {"under": 0}, {"under": "1e999"}, {"down": 100}],
)
def test_a_wrong_condition_is_refused(sqlite_warehouse, given):
    with pytest.raises(UsageError):
        sqlite_warehouse.watch(**given)
