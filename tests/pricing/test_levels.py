import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.pricing.markets import NOW, item, look, set_own, table
from webominer import Warehouse
from webominer.cli.main import main

MONITOR = "Orvane V17 monitor"


def fill(warehouse):
    for days_ago, kettle in [(14, 100), (7, 80), (3, 78), (0, 80)]:
        look(warehouse, "mine", item(1, 100), item(2, 200, title=MONITOR), item(3, 5), days_ago=days_ago)
        north = item(1, kettle), item(2, 250, title=MONITOR), item(4, 900, title="Tolle chair")
        look(warehouse, "north", *north, days_ago=days_ago)
    look(
        warehouse,
        "south",
        item(1, 50),
        item(2, 1, title=MONITOR, availability="OutOfStock"),
        item(4, 800, title="Tolle chair"),
    )
    set_own(warehouse, "mine", K1={"min_advertised_price": 85})


def test_the_index_is_on_matched_products_by_category_and_over_time(warehouse):
    fill(warehouse)
    names = ("rival", "index", "products", "cheaper", "dearer")
    assert table(warehouse.price_index("mine"), *names) == [("north", 100, 2, 1, 1), ("south", 200, 1, 0, 1)]
    by_category = warehouse.price_index("mine", by="category", rivals="north")
    assert {("Monitors" in str(row["category"]), row["index"]) for row in by_category} == {(True, 80), (False, 125)}
    over_time = warehouse.price_index("mine", "kettle", since="15d", rivals="north")
    assert [row["index"] for row in over_time] == [100] * 7 + [125] * 4 + [128.2] * 3 + [125]
    assert warehouse.price_index("mine", by="year", rivals="south")[-1]["year"] == str(NOW.year)
    latest = {row["shop"]: row["level"] for row in warehouse.price_levels("kettle")}
    assert latest == {"mine": 158.1, "north": 113.1, "south": 55.9}  # 100 against the root of 80 * 50


def test_who_is_under_the_minimum_and_what_only_rivals_sell(warehouse):
    fill(warehouse)
    assert table(warehouse.under_minimum("mine"), "rival_shop", "rival_price", "since") == [
        ("south", 50, NOW),
        ("north", 80, NOW - timedelta(days=7)),
    ]
    assert "has a minimum advertised price" in warehouse.under_minimum("north").warnings[0]
    missing = warehouse.missing_products("mine")
    assert table(missing, "title", "rivals", "lowest", "lowest_shop") == [("Tolle chair", 2, 800, "south")]


def test_who_moves_first_in_both_directions(sqlite_warehouse):
    for days_ago, north, south in [(40, 100, 100), (30, 90, 100), (28, 90, 89), (10, 90, 99), (7, 98, 99)]:
        look(sqlite_warehouse, "north", item(1, north), days_ago=days_ago)
        look(sqlite_warehouse, "south", item(1, south), days_ago=days_ago)
    assert table(sqlite_warehouse.first_movers(), "direction", "leader", "follower", "followed", "median_days") == [
        ("cut", "north", "south", 1, 2),
        ("rise", "south", "north", 1, 3),
    ]


def test_the_users_own_prices_hold_until_they_are_changed(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100), days_ago=90)
    look(sqlite_warehouse, "north", item(1, 80))
    assert table(sqlite_warehouse.price_index("mine"), "index") == [(125,)]
    rows = sqlite_warehouse.position("mine")
    assert (rows[0]["suggested"], "load your catalogue again" in rows.warnings[0]) == (80, True)


def test_an_index_across_currencies_needs_a_currency(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100))
    look(sqlite_warehouse, "north", item(1, 40, "EUR"))
    assert "EUR, USD" in sqlite_warehouse.price_index("mine").warnings[0]
    sqlite_warehouse.set_rate("EUR", "USD", 2)
    assert table(sqlite_warehouse.price_index("mine", currency="USD"), "index") == [(125,)]


@pytest.mark.parametrize(
    ("arguments", "column"),
    [
        ("", "level"),
        ("mine --by category,week", "week"),
        ("mine --under-minimum", "since"),
        ("mine --missing", "lowest"),
    ],
)
def test_the_command(sqlite_db, arguments, column):
    with Warehouse(sqlite_db) as warehouse:
        fill(warehouse)
    call = ["levels", *arguments.split(), "--db", sqlite_db]
    assert json.loads(CliRunner().invoke(main, [*call, "--format", "json"]).stdout)[0][column]
    assert column in CliRunner().invoke(main, call).stdout
