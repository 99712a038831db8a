"""A price without tax is never ranked against one with tax."""

from datetime import timedelta

import pytest

from tests.pricing.markets import NOW, item, look, table
from tests.questions.shops import listing
from webominer import Warehouse

KETTLE = item(1, 0)


def load(warehouse, tmp_path, shop, amount, heading="VK netto", currency="EUR", days_ago=0, **columns):
    (path := tmp_path / f"{shop}.csv").write_text(
        f"sku;title;ean;EK;{heading}\nK1;{KETTLE.title};{KETTLE.gtin};50;{amount}\n"
    )
    return warehouse.load(path, currency=currency, at=NOW - timedelta(days=days_ago), columns=columns)


def reasons(warehouse):
    return {row["shop"]: row["excluded_because"] for row in warehouse.compare()}


def test_it_wins_no_comparison_and_undercuts_nobody(warehouse, tmp_path):
    look(warehouse, "mine", item(1, 110, "EUR"))
    look(warehouse, "north", item(1, 115, "EUR"))
    warehouse.watch(undercuts="mine")
    warehouse.watch(under=105)
    assert "vat=19%" in load(warehouse, tmp_path, "trade", 100).warnings[0]
    assert reasons(warehouse) == {"mine": None, "north": None, "trade": "price without tax"}
    assert warehouse.sql("SELECT cheapest_shop, shops FROM product_comparison") == [
        {"cheapest_shop": "mine", "shops": 2}
    ]
    (row,) = warehouse.position("mine")
    assert (row["rank"], row["lowest_shop"], "left out: 1 without tax" in row["reason"]) == (1, "north", True)
    assert (warehouse.undercut("mine"), warehouse.check_alerts().events) == ([], 0)
    assert {row["shop"] for row in warehouse.price_levels()} == {"mine", "north"}
    assert warehouse.summary(since="1y")[0]["low"] == warehouse.compare_totals(by="product")[0]["low"] == 110
    assert {row["health"] for row in warehouse.shops()} == {"ok"}

    (own,) = warehouse.position("trade")
    assert (own["suggested"], own["reason"]) == (None, "no rival; left out: 2 with tax (yours are without)")

    load(warehouse, tmp_path, "trade", 100, vat="19%")
    assert table(warehouse.compare(shop="trade"), "price", "flag", "competes") == [(119, None, True)]
    assert warehouse.changes(kind="price") == []


def test_net_prices_compete_with_each_other_and_stay_out_of_a_mixed_average(sqlite_warehouse, tmp_path):
    warehouse = sqlite_warehouse
    load(warehouse, tmp_path, "mine", 100)
    load(warehouse, tmp_path, "trade", 90)
    look(warehouse, "north", item(2, 200, "EUR"))
    assert set(reasons(warehouse).values()) == {None}
    assert table(warehouse.position("mine", tax="19%"), "lowest", "margin") == [(90, 0.5)]
    assert table(warehouse.summary(by="shop"), "low") == [(100,), (200,), (90,)]
    assert table(warehouse.summary(), "low", "left_out") == [(200, "2 price without tax")]
    warehouse.export(exported := tmp_path / "offers.csv")
    with Warehouse(tmp_path / "copy.db") as copy:
        copy.load(exported)
        assert {row["shop"]: row["flag"] for row in copy.search()} == {"mine": "net", "trade": "net", "north": None}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"heading": "Preis", "net_price": "Preis"}, (100, "net")),
        ({"price": "VK netto"}, (100, "net")),
        ({"vat": "5,5 %"}, (105.5, None)),
        ({"vat": "0%"}, (100, None)),
        ({"heading": "VK brutto", "vat": "19%"}, (100, None)),
        ({"heading": "Price excl. tax", "currency": "USD"}, (100, None)),
    ],
)
def test_which_prices_are_net(sqlite_warehouse, tmp_path, options, expected):
    load(sqlite_warehouse, tmp_path, "trade", 100, **options)
    assert table(sqlite_warehouse.search(), "price", "flag") == [expected]


def test_a_rate_is_remembered_and_the_net_days_are_no_earlier_prices(sqlite_warehouse, tmp_path):
    for days_ago, columns in [(3, {}), (2, {"vat": "19%"}), (1, {})]:
        load(sqlite_warehouse, tmp_path, "trade", 100, days_ago=days_ago, **columns)
    assert table(sqlite_warehouse.history(), "price", "flag") == [(100, "net"), (119, None)]
    assert table(sqlite_warehouse.compare(since="1y"), "low", "high") == [(119, 119)]
    assert sqlite_warehouse.changes(kind="price") == []


def test_a_page_that_says_so(sqlite_warehouse):
    page = listing("https://trade.example/", ["Pan", "Pot", "Wok"], foot="All prices exclude VAT.")
    sqlite_warehouse.load(type(page)(page.body.replace(b"$", b"&pound;"), page.url, page.at))
    assert {row["flag"] for row in sqlite_warehouse.search()} == {"net"}
