import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.alerts.looks import START, look
from tests.support.web import product, receiving
from webominer import Snapshot, Warehouse, WebominerError, crawl
from webominer.analysis.alerts import outbox
from webominer.cli.main import main
from webominer.demo import server
from webominer.demo.shops import SHOPS
from webominer.errors import UsageError

MONITOR, KETTLE = "Orvane V17 monitor", "Tolle steel kettle"


def titles(warehouse):
    return [row["title"] for row in warehouse.alerts()]


def test_an_event_is_sent_once(warehouse, receiver):
    look(warehouse, "north", 0, product(MONITOR, "250", url="https://north.example/v17"), product(KETTLE, "30"))
    warehouse.watch("monitor", under=200, notify=receiver.address)
    assert warehouse.check_alerts().events == 0
    look(warehouse, "north", 1, product(MONITOR, "189.99", url="https://north.example/v17"), product(KETTLE, "20"))
    first, second = warehouse.check_alerts(), warehouse.check_alerts()
    assert (first.events, first.sent, second.events, second.sent) == (1, 1, 0, 0)
    [message] = receiver.messages
    assert message["title"] == "monitor under 200: 1 offer"
    assert message["message"].splitlines()[:3] == [
        MONITOR,
        "189.99 USD at north: under 200 USD",
        "https://north.example/v17",
    ]


def test_a_failed_delivery_is_tried_again_and_spares_the_address_that_worked(warehouse, receiver):
    look(warehouse, "north", 0, product(MONITOR, "150"))
    with receiving() as working:
        warehouse.watch(under=200, notify=[receiver.address, working.address])
        receiver.status = 500
        check = warehouse.check_alerts()
        assert (check.events, check.sent, check.failed) == (1, 1, 1)
        [watch] = warehouse.watches()
        assert watch["unsent"] == 1 and "500" in watch["problem"]
        receiver.status = 200
        assert [warehouse.check_alerts().sent for _ in range(2)] == [1, 0]
        assert (len(receiver.messages), len(working.messages)) == (1, 1)
    assert [(row["unsent"], row["problem"]) for row in warehouse.watches()] == [(0, None)]


def test_the_server_waits_before_it_tries_again(sqlite_warehouse, receiver, monkeypatch):
    look(sqlite_warehouse, "north", 0, product(MONITOR, "150"))
    sqlite_warehouse.watch(under=200, notify=receiver.address)
    now = datetime.now(UTC) + timedelta(hours=1)
    monkeypatch.setattr(outbox, "_now", lambda: now)
    receiver.status = 503
    sqlite_warehouse.check_alerts()
    receiver.status = 200
    sqlite_warehouse._retry_alerts()
    assert not receiver.messages
    now += outbox.FIRST_PAUSE
    sqlite_warehouse._retry_alerts()
    assert len(receiver.messages) == 1


def test_checks_at_the_same_time_send_one_message(db, receiver):
    with Warehouse(db) as one, Warehouse(db) as other, ThreadPoolExecutor(4) as pool:
        look(one, "north", 0, product(MONITOR, "150"))
        one.watch(under=200, notify=receiver.address)
        checks = list(pool.map(Warehouse.check_alerts, [one, other, one, other]))
    assert sum(check.events for check in checks) == len(receiver.messages) == 1


def test_a_drop_into_the_price_range_is_measured_from_outside_it(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product(MONITOR, "250"), product(KETTLE, "900"))
    sqlite_warehouse.watch(down="10%", max_price=200)
    look(sqlite_warehouse, "north", 1, product(MONITOR, "190"), product(KETTLE, "600"))
    sqlite_warehouse.check_alerts()
    assert [(row["title"], row["event"]) for row in sqlite_warehouse.alerts()] == [
        (MONITOR, "down 24% from 250.00 USD")
    ]


def test_back_in_stock(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product(MONITOR, "250", availability="OutOfStock"), product(KETTLE, "30"))
    sqlite_warehouse.watch(back_in_stock=True, in_stock=True)
    look(sqlite_warehouse, "north", 1, product(MONITOR, "250", availability="InStock"), product(KETTLE, "30"))
    sqlite_warehouse.check_alerts()
    assert titles(sqlite_warehouse) == [MONITOR]


def test_undercutting_my_catalogue(warehouse):
    gtin = {"gtin": "4006381333931"}
    look(warehouse, "mine", 0, product(MONITOR, "200", **gtin))
    look(warehouse, "north", 0, product(MONITOR, "210", **gtin))
    warehouse.watch(undercuts="mine")
    assert warehouse.check_alerts().events == 0
    look(warehouse, "north", 1, product(MONITOR, "195", **gtin))
    assert [warehouse.check_alerts().events for _ in range(2)] == [1, 0]
    [alert] = warehouse.alerts()
    assert (alert["shop"], alert["event"]) == ("north", f"below your 200.00 USD for {MONITOR}")


def test_each_rival_is_told_of_once_whoever_is_the_cheapest(warehouse):
    def sell(shop, day, price):
        look(warehouse, shop, day, product(MONITOR, price, gtin="4006381333931"))
        return warehouse.check_alerts().events

    sell("mine", 0, "200")
    warehouse.watch(undercuts="mine")
    steps = [("north", "190"), ("south", "180"), ("south", "210"), ("south", "195"), ("north", "185"), ("mine", "186")]
    assert [sell(shop, day, price) for day, (shop, price) in enumerate(steps)] == [1, 1, 0, 1, 1, 0]


def test_a_watch_outlives_any_renaming(warehouse):
    for shop in ("mine", "north"):
        look(warehouse, shop, 0, product(MONITOR, "200", gtin="4006381333931"))
    warehouse.watch(undercuts="mine", shop="north")
    for old, new in [("mine", "ours"), ("ours", "home"), ("north", "N"), ("N", "Nord")]:
        warehouse.rename_shop(old, new)
    look(warehouse, "Nord", 1, product(MONITOR, "190", gtin="4006381333931"))
    check = warehouse.check_alerts()
    assert (check.events, check.errors) == (1, ())
    assert [(row["search"], row["condition"]) for row in warehouse.watches()] == [
        ({"shop": "Nord"}, "undercutting home")
    ]


def test_a_watched_product_outlives_one_of_its_shops(warehouse):
    for shop in ("north", "south"):
        look(warehouse, shop, 0, product(MONITOR, "200", gtin="4006381333931"))
    warehouse.watch(down=5, product_id=1)
    warehouse.remove_shop("north")
    look(warehouse, "south", 1, product(MONITOR, "180", gtin="4006381333931"))
    assert warehouse.check_alerts().events == 1
    warehouse.remove_shop("south")
    assert "has been removed" in warehouse.check_alerts().errors[0]


def test_editing_and_pausing(warehouse, receiver):
    def sell(day, price):
        look(warehouse, "north", day, product(MONITOR, price), product(KETTLE, "30"))
        return warehouse.check_alerts().events

    sell(0, "250")
    id = warehouse.watch("monitor", under=200, brand="Orvane", notify=receiver.address)
    warehouse.edit_watch(id, under="260,00", brand=None)
    assert [(row["name"], row["search"]) for row in warehouse.watches()] == [
        ("monitor under 260.00", {"words": "monitor"})
    ]
    assert (sell(1, "250"), len(receiver.messages)) == (1, 1)
    warehouse.edit_watch(id, name="Screens")
    assert sell(2, "250") == 0
    warehouse.edit_watch(id, down="10%")
    warehouse.pause_watch(id)
    assert (sell(3, "200"), warehouse.watches()[0]["paused"]) == (0, True)
    warehouse.pause_watch(id, False)
    assert [sell(4, "199"), sell(5, "170")] == [0, 1]
    assert receiver.messages[-1]["title"] == "Screens: 1 offer"


def test_an_unknown_product_cannot_be_watched(sqlite_warehouse):
    with pytest.raises(WebominerError, match="no offer 7"):
        sqlite_warehouse.watch(under=200, product_id=7)


def test_a_hundredfold_misreading_is_no_bargain(sqlite_warehouse):
    def load(day, price):
        cards = "".join(
            f'<li><a href="/p/{n}"><img src="/{n}.jpg" alt=""></a><h3><a href="/p/{n}">Garden torch {n}</a></h3>'
            f'<span class="price">${price.format(n)}</span></li>'
            for n in range(1, 6)
        )
        page = Snapshot(f"<ul>{cards}</ul>".encode(), "https://lamps.example/", START + timedelta(days=day))
        sqlite_warehouse.load(page, workers=1)

    load(0, "30{}.00")
    sqlite_warehouse.watch(under=200)
    sqlite_warehouse.watch(down=10)
    load(2, "3.0{}")
    assert sqlite_warehouse.check_alerts().events == 0
    sqlite_warehouse.accept_doubts("lamps.example")
    assert sqlite_warehouse.check_alerts().events == 10


def test_a_converted_limit(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product(MONITOR, "150", currency="EUR"), product(KETTLE, "90", currency="EUR"))
    sqlite_warehouse.set_rate("EUR", "USD", "2", on="2025-01-01")
    sqlite_warehouse.watch(under=200, currency="USD")
    sqlite_warehouse.check_alerts()
    assert titles(sqlite_warehouse) == [KETTLE]


def test_many_events_make_one_message_in_which_titles_call_nobody(sqlite_warehouse, receiver):
    look(sqlite_warehouse, "north", 0, *(product(f"Lamp {n} @everyone <!here>", "5") for n in range(25)))
    sqlite_warehouse.watch(under=10, notify=receiver.address)
    assert sqlite_warehouse.check_alerts().events == 25
    [message] = receiver.messages
    assert "And 5 more" in message["message"] and "everyone" in message["message"]
    assert "@everyone" not in message["message"] and "<!here>" not in message["message"]


def test_a_broken_watch_does_not_stop_the_others(sqlite_warehouse):
    look(sqlite_warehouse, "Bolt", 0, product(MONITOR, "150"))
    look(sqlite_warehouse, "Bolt Outlet", 0, product(KETTLE, "30"))
    sqlite_warehouse.watch(under=200, shop="Bolt")
    sqlite_warehouse.watch(under=200, shop=["Bolt", "Bolt Outlet"])
    sqlite_warehouse.remove_shop("Bolt")
    check = sqlite_warehouse.check_alerts()
    assert (check.events, check.failed, check.unchecked, check.checked) == (1, 1, (1,), (2,))
    assert "has been removed" in sqlite_warehouse.watches()[0]["problem"]


def test_secrets_are_not_listed_and_need_not_be_stored(sqlite_warehouse, receiver, monkeypatch):
    look(sqlite_warehouse, "north", 0, product(MONITOR, "150"))
    sqlite_warehouse.watch(
        up=50, notify=receiver.address.replace("//", "//me:sesame@").replace("hook?", "sesame?+key=sesame&")
    )
    sqlite_warehouse.watch(under=200, notify="env:WEBOMINER_NOTIFY_HOOK")
    assert "sesame" not in repr(sqlite_warehouse.watches())
    assert "WEBOMINER_NOTIFY_HOOK is not set" in sqlite_warehouse.check_alerts().errors[0]
    monkeypatch.setenv("WEBOMINER_NOTIFY_HOOK", receiver.address)
    assert sqlite_warehouse.check_alerts().sent == 1


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"notify": "gopher://hooks.example/sesame"}, "this gopher:// address"),
        ({"notify": "nonsense"}, "no scheme"),
        ({"notify": "env:HOME"}, "WEBOMINER_NOTIFY"),
        ({"colour": "red"}, "no filter"),
        ({"as_of": "2025-01-01"}, "as_of"),
    ],
)
def test_a_wrong_watch_is_not_saved(sqlite_warehouse, given, cause):
    with pytest.raises(UsageError, match=cause):
        sqlite_warehouse.watch(under=10, **given)
    assert sqlite_warehouse.watches() == []


def test_removing_a_watch_drops_its_waiting_messages(warehouse, receiver):
    look(warehouse, "north", 0, product(MONITOR, "150"))
    removed = warehouse.watch(under=200, notify=receiver.address)
    warehouse.watch(under=1)
    receiver.status = 500
    warehouse.check_alerts()
    warehouse.unwatch(removed)
    assert not warehouse.check_alerts().errors and warehouse.alerts() == []
    with pytest.raises(WebominerError, match="no watch"):
        warehouse.unwatch(removed)


def test_a_crawl_checks_the_watches(sqlite_warehouse, receiver):
    sqlite_warehouse.watch("monitor", under=10_000, notify=receiver.address)
    with server.serve(SHOPS[0]) as shop:
        crawl.crawl(sqlite_warehouse, shop.url, delay=0, workers=1)
        crawl.refresh(sqlite_warehouse, workers=1)
    assert len(receiver.messages) == 1


def test_the_command(sqlite_db, receiver):
    def watch(*arguments):
        return CliRunner().invoke(main, ["watch", "--db", sqlite_db, *arguments])

    with Warehouse(sqlite_db) as warehouse:
        look(warehouse, "north", 0, product(MONITOR, "150"), product(KETTLE, "30"))
    assert watch("monitor").exit_code == watch("--check", "--under", "5").exit_code == 2
    assert watch("monitor", "--under", "200", "--notify", receiver.address).exit_code == 0
    receiver.status = 500
    assert watch("--check").exit_code == watch("--test", "1").exit_code == 1
    receiver.status = 200
    assert watch("--check").exit_code == watch("--test", "1").exit_code == 0
    assert len(receiver.messages) == 2
    assert [row["price"] for row in json.loads(watch("--alerts", "--format", "json").stdout)] == ["150.00"]
    assert "monitor under 200" in watch().stdout
    assert "You already have watch 1" in watch("monitor", "--under", "200", "--notify", receiver.address).stderr
    assert "under 99 USD" in watch("--edit", "1", "--under", "99").stderr
    assert watch("--pause", "1").exit_code == 0 and "paused" in watch().stdout
    assert watch("--remove", "1").exit_code == 0
    assert json.loads(watch("--format", "json").stdout) == []


def test_the_manuals_examples_are_accepted(sqlite_db):
    with Warehouse(sqlite_db) as warehouse:
        look(warehouse, "my-catalogue", 0, product(MONITOR, "150"))
    manual = (Path(__file__).parents[2] / "docs" / "alerts.md").read_text(encoding="utf-8")
    saving = [
        line
        for line in manual.splitlines()
        if line.startswith("webominer watch ") and not re.search("--(check|edit|pause)", line)
    ]
    assert len(saving) >= 4
    for line in saving:  # saving a watch sends nothing
        result = CliRunner().invoke(main, [*shlex.split(line, comments=True)[1:], "--db", sqlite_db])
        assert result.exit_code == 0, (line, result.output)
