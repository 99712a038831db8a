import csv
import io
import json
import random
import shutil
from decimal import Decimal

import pytest
from click.testing import CliRunner

from tests.pricing.markets import item, look, set_own, table
from webominer import UsageError, Warehouse
from webominer.cli.main import main


def fill(warehouse):
    look(warehouse, "mine", item(1, 100), item(2, 50), item(3, 80), item(4, 200), item(5, 30), item(6, 10))
    costs = {
        "K1": {"cost": 60},
        "K2": {"cost": 30},
        "K3": {"cost": 64},
        "K4": {"cost": 100, "min_advertised_price": 189},
    }
    set_own(warehouse, "mine", **costs)
    look(
        warehouse,
        "north",
        item(1, 90, url="https://north.example/1"),
        item(2, 60),
        item(3, 70),
        item(4, 170),
        days_ago=2,
    )
    look(warehouse, "south", item(1, 96), item(1, 99, sku="twice"), item(2, 64), item(5, 20, availability="OutOfStock"))
    look(warehouse, "west", item(1, 110), item(2, 45, price_is_from=True), item(5, 21, availability="PreOrder"))
    look(warehouse, "slow", item(1, 80), days_ago=8)
    look(warehouse, "old", item(1, 70), days_ago=31)


@pytest.fixture(scope="module")
def _filled(_sqlite_template, tmp_path_factory):
    with Warehouse(path := shutil.copy(_sqlite_template, tmp_path_factory.mktemp("market"))) as warehouse:
        fill(warehouse)
        warehouse.match()
    return path


@pytest.fixture
def market(_filled, tmp_path):
    with Warehouse(shutil.copy(_filled, tmp_path)) as warehouse:
        yield warehouse


def test_a_market_worked_out_by_hand(warehouse):
    fill(warehouse)
    rows = warehouse.position("mine", below=1, min_margin="20%")
    assert table(rows, "sku", "rivals", "rank", "lowest", "median", "index", "lowest_shop", "suggested", "action") == [
        ("K1", 3, 3, 90, 96, 104.2, "north", 89, "cut"),
        ("K2", 2, 1, 60, 62, 80.6, "north", 59, "raise"),
        ("K3", 1, 2, 70, 70, 114.3, "north", 80, "keep"),  # 64 / 0.8
        ("K4", 1, 2, 170, 170, 117.6, "north", 189, "cut"),
        ("K5", 0, None, None, None, None, None, None, None),
        ("K6", 0, None, None, None, None, None, None, None),
    ]
    assert [row["reason"] for row in rows] == [
        "cut: 1 USD below the lowest rival (north, 90.00 USD); left out: 1 not seen lately, 1 stale price",
        "can rise: 1 USD below the lowest rival (north, 60.00 USD); left out: 1 from price",
        "keep: held at the 20% margin floor, so it cannot follow the lowest rival (north, 70.00 USD)",
        "cut: held at the minimum advertised price, so it cannot follow the lowest rival (north, 170.00 USD)",
        "no rival; left out: 1 sold out, 1 pre-order",
        "no rival is matched to this offer",
    ]
    assert table(rows[:1], "rival_url", "score", "rival_age_days", "margin") == [("https://north.example/1", 1, 2, 0.4)]
    assert table(warehouse.undercut("mine"), "sku", "rival_shop", "difference") == [
        ("K4", "north", 30),
        ("K3", "north", 10),
        ("K1", "north", 10),
    ]
    assert table(warehouse.position("mine", "K100", as_of="now", max_age="60d"), "lowest_shop") == [("slow",)]


@pytest.mark.parametrize(
    ("rules", "suggested"),
    [
        ({}, [90, 60, 70, 189]),
        ({"follow": "median", "below": "5%"}, [91.2, 58.9, 66.5, 189]),
        ({"below": "0,50"}, [89.5, 59.5, 69.5, 189]),
        ({"below": "-10%"}, [99, 66, 77, 189]),
        ({"below": "20%"}, [72, 48, 64, 189]),  # never under the cost
        ({"min_margin": 0.35}, [92.31, 60, 98.47, 189]),  # 92.308 and 98.462, rounded up
        ({"min_margin": 20, "tax": "25%"}, [93.75, 60, 100, 189]),
        ({"endings": ".99", "min_margin": "20%"}, [89.99, 59.99, 80.99, 189.99]),
        ({"endings": [".49", "99"], "below": "0.5"}, [89.49, 59.49, 69.49, 189.49]),
        ({"endings": "9.95"}, [89.95, 59.95, 69.95, 189.95]),
        ({"max_age": "10d"}, [80, 60, 70, 189]),
        ({"rivals": ["south", "west"]}, [96, 64, None, None]),
    ],
)
def test_the_rules(market, rules, suggested):
    assert [price for (price,) in table(market.position("mine", **rules)[:4], "suggested")] == suggested


def test_shipping_counts_on_both_sides(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100, shipping=4), item(2, 100))
    look(sqlite_warehouse, "north", item(1, 95, shipping=10), item(2, 95, shipping=10))
    look(sqlite_warehouse, "south", item(1, 102, shipping=0))

    def ask(**rules):
        return table(sqlite_warehouse.position("mine", **rules), "rank", "lowest", "lowest_shop", "suggested")

    assert ask() == [(2, 102, "south", 98), (1, 105, "north", 105)]
    assert ask(own_shipping="$6") == [(2, 102, "south", 98), (2, 105, "north", 99)]
    assert ask(shipping=False) == [(2, 95, "north", 95)] * 2
    assert table(sqlite_warehouse.undercut("mine"), "sku", "rival_shop", "difference") == [("K1", "south", 2)]


def test_currencies_are_compared_only_when_converted(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100), item(2, 100))
    look(sqlite_warehouse, "tokyo", item(1, 12001, "JPY"), item(2, 9000, "JPY"))
    set_own(
        sqlite_warehouse, "mine", K1={"cost": 30, "cost_currency": "VND"}, K2={"cost": 7000, "cost_currency": "JPY"}
    )
    sqlite_warehouse.set_rate("USD", "JPY", 100)
    rows = sqlite_warehouse.position("mine")
    assert table(rows, "rivals", "cost") == [(0, None), (0, 70)]
    assert "nothing can be compared" in rows.warnings[0] and "2 in another currency" in rows.warnings[0]
    rows = sqlite_warehouse.position("mine", currency="USD", min_margin="30%")
    assert table(rows, "lowest", "suggested") == [(120.01, None), (90, 100)]
    assert "no rate for the cost" in rows[0]["reason"]
    rows = sqlite_warehouse.position("mine", "K200", currency="JPY", below="0.01%")
    assert table(rows, "price", "currency", "suggested") == [(10000, "JPY", 8999)]


def test_when_nothing_can_be_compared_the_answer_says_why(sqlite_warehouse):
    def why(shop):
        for answer in (sqlite_warehouse.undercut(shop), sqlite_warehouse.position(shop)):
            (cause,) = [warning for warning in answer.warnings if warning.startswith("nothing can be compared")]
        return cause

    look(sqlite_warehouse, "mine", item(1, 100))
    assert "no other shop" in why("mine")
    look(sqlite_warehouse, "north", item(2, 90))
    assert "is matched" in why("mine")
    look(sqlite_warehouse, "bare", item(2, 100, None))
    assert "have no currency" in why("bare")
    look(sqlite_warehouse, "south", item(1, 90), days_ago=9)
    assert "1 not seen lately" in why("mine")


def test_old_archives_still_show_who_undercut_whom(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100), days_ago=900)
    look(sqlite_warehouse, "north", item(1, 90), days_ago=901)
    (row,) = found = sqlite_warehouse.undercut("mine")
    assert row["rival_price"] == 90 and "how things stood then" in found.warnings[0]


def test_rows_with_no_handle_cannot_become_new_products_in_shopify(market):
    rows = market.position("mine", platform="shopify")
    assert rows.columns == ["Variant SKU", "Variant Price", "Variant Compare At Price"]
    assert (len(rows), "needs handles" in rows.warnings[-1]) == (4, True)


def test_a_rival_at_half_the_price_is_marked_for_a_check(sqlite_warehouse):
    look(sqlite_warehouse, "mine", item(1, 100), item(2, None))
    look(sqlite_warehouse, "north", item(1, 12), item(2, "0.50"))
    rows = sqlite_warehouse.position("mine", below=1)
    assert table(rows, "needs_check", "rank", "suggested") == [(True, 2, 11), (False, None, None)]
    assert "check those matches" in rows.warnings[0]


def test_no_suggested_price_breaks_a_floor(sqlite_warehouse):
    chance = random.Random(3)

    def amount(most):
        return Decimal(chance.randrange(1, most * 100)) / 100

    sizes = {number: (chance.choice([2, 30, 900]), chance.choice(["USD", "JPY", "KWD"])) for number in range(1, 61)}
    for shop in ("mine", "north", "south"):
        items = [
            item(n, amount(most), code, shipping=chance.choice([None, amount(5)])) for n, (most, code) in sizes.items()
        ]
        look(sqlite_warehouse, shop, *items)
    private = {
        f"K{n}": {"cost": amount(most), "min_advertised_price": chance.choice([None, amount(most)])}
        for n, (most, _) in sizes.items()
    }
    set_own(sqlite_warehouse, "mine", **private)
    followed = 0
    for _ in range(40):
        margin, ending = Decimal(chance.randrange(0, 70)) / 100, chance.choice([(), ".99", "9.95", [".49", ".90"], "9"])
        below, follow = chance.choice([None, "0.01", "25", "3%", "99%"]), chance.choice(["lowest", "median"])
        rules = {"min_margin": f"{margin:%}", "endings": ending, "below": below, "follow": follow}
        for row in sqlite_warehouse.position("mine", **rules):
            own, price = private[row["sku"]], row["suggested"]
            assert price - own["cost"] >= margin * price and price >= (own["min_advertised_price"] or 0), (rules, row)
            assert price % {"USD": Decimal("0.01"), "JPY": 1, "KWD": Decimal("0.001")}[row["currency"]] == 0
            if "floor" not in row["reason"].partition(";")[0] and "minimum" not in row["reason"].partition(";")[0]:
                followed += 1
                assert price + (row["shipping"] or 0) <= row[follow]
    assert followed > 200


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"follow": "mean"}, "lowest or the median"),
        ({"min_margin": "100%"}, "under 100%"),
        ({"below": "much"}, "an amount"),
        ({"below": "€1"}, "in EUR"),
        ({"endings": "nines"}, "not a price ending"),
        ({"max_age": "soon"}, "length of time"),
        ({"platform": "magento"}, "shopify or woocommerce"),
    ],
)
def test_a_wrong_rule_is_refused(market, rules, cause):
    with pytest.raises(UsageError, match=cause):
        market.position("mine", **rules)


SHOPIFY_EXPORT = """\
Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Compare At Price,Variant Barcode,Cost per item
kettle,Kettle,Size,S,K1,100.00,120.00,{},60.00
kettle,,,L,K2,50.00,,{},30.00
pot,Pot,Size,S,K3,80.00,85.00,{},
lid,Lid,Size,S,K4,10.00,,{},
"""


def test_the_command_writes_rows_and_import_files(sqlite_db, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main, ["position", "mine", "--db", sqlite_db, *arguments])
        assert result.exit_code == 0, result.output
        return result

    with Warehouse(sqlite_db) as warehouse:
        gtins = [item(number, 1).gtin for number in (1, 2, 3, 4)]
        (tmp_path / "export.csv").write_text(SHOPIFY_EXPORT.format(*gtins))
        warehouse.load(tmp_path / "export.csv", shop="mine", currency="USD")
        look(warehouse, "north", item(1, 90), item(3, 88), item(4, 10))
    assert [row["suggested"] for row in json.loads(run("--format", "json").stdout)] == ["90.00", None, "88.00", "10.00"]
    assert table(json.loads(run("--format", "json").stdout), "cost")[0] == ("60.00",)
    undercut = ["match", "--undercut", "mine", "--currency", "USD", "--max-age", "1d", "--format", "json"]
    found = json.loads(CliRunner().invoke(main, [*undercut, "--db", sqlite_db]).stdout)
    assert table(found, "sku", "rival_price") == [("K1", "90.00")]
    assert "Cut: 1. Can rise: 1. Keep: 1. No rival: 1." in run().stderr
    assert run("--for", "woocommerce").stdout == "SKU,Regular price,Sale price\nK1,120.00,90.00\nK3,88.00,\n"
    names = ("Handle", "Title", "Option1 Value", "Variant SKU", "Variant Price", "Variant Compare At Price")
    assert table(csv.DictReader(io.StringIO(run("--for", "shopify").stdout)), *names) == [
        ("kettle", "Kettle", "S", "K1", "90.00", "120.00"),
        ("kettle", "", "L", "K2", "50.00", ""),  # Shopify would delete a variant that the file lacks
        ("pot", "Pot", "S", "K3", "88.00", ""),
    ]
