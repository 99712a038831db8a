import json

from click.testing import CliRunner

from tests.pricing.markets import item, look, table
from webominer import Warehouse
from webominer.cli.main import main

# From how many days ago each price holds; a pair is a price with its old price. The shop is seen every five days.
HISTORIES = {
    "real": {100: 100, 10: (80, 100)},
    "raised first": {100: 100, 20: 140, 5: (105, 140)},
    "the same": {100: 100, 5: (100, 150)},
    "overstated": {100: 100, 20: 140, 5: (90, 140)},
    "raised long ago": {100: 100, 50: 140, 15: (105, 140)},
    "deepened": {100: 100, 40: (90, 100), 5: (70, 100)},
    "a second sale": {100: 100, 30: (75, 100), 20: 100, 5: (80, 100)},
    "always on sale": {100: (95, 100)},
    "new": {15: 100, 5: (85, 100)},
    "new but false": {15: 100, 10: 140, 5: (105, 140)},
    "no sale": {100: 100},
}


def fill(warehouse):
    for days_ago in range(70, -1, -5):
        items = []
        for number, (title, history) in enumerate(HISTORIES.items(), 1):
            if started := [since for since in history if since >= days_ago]:
                terms = history[min(started)]
                price, old_price = terms if isinstance(terms, tuple) else (terms, None)
                items.append(item(number, price, old_price=old_price, title=title))
        look(warehouse, "north", *items, days_ago=days_ago)


def test_sales_worked_out_by_hand(warehouse):
    fill(warehouse)
    assert {title: rest for title, *rest in table(warehouse.sales(), "title", "prior_lowest", "verdict")} == {
        "real": [100, "real"],
        "raised first": [100, "false"],
        "the same": [100, "false"],
        "overstated": [100, "overstated"],
        "raised long ago": [140, "real"],
        "deepened": [100, "real"],
        "a second sale": [75, "false"],
        "always on sale": [None, "unknown"],
        "new": [None, "unknown"],
        "new but false": [100, "false"],
    }
    assert table(warehouse.sales(verdict="overstated"), "claimed_discount", "real_discount") == [(0.3571, 0.1)]
    assert table(warehouse.sales("second", as_of="22d"), "price", "verdict") == [(75, "real")]
    ranked = [row["title"] for row in warehouse.search(sort="discount", limit=6)]
    assert ranked == ["deepened", "raised long ago", "real", "new", "overstated", "always on sale"]


def test_days_that_were_not_observed_prove_nothing(sqlite_db):
    with Warehouse(sqlite_db) as warehouse:
        look(warehouse, "north", item(1, 100), item(2, 100), days_ago=35)
        look(warehouse, "north", item(1, 80, old_price=100), item(2, 105, old_price=140))
    result = CliRunner().invoke(main, ["sales", "--db", sqlite_db, "--format", "json"])
    assert table(json.loads(result.stdout), "prior_lowest", "verdict") == [(None, "unknown")] * 2
    assert "no sale can be judged" in result.stderr
