import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from webominer import Product, Warehouse, oem
from webominer.analysis.baskets import price_band
from webominer.analysis.pricing.price_moves import Cut, Round, leaders
from webominer.sources.snapshot import Snapshot

START = datetime(2025, 3, 1, 9, tzinfo=UTC)
GTINS = ["4006381333931", "5901234123457"]


def listing(trail, brand, size, prices):
    crumbs = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in trail)
    cards = "".join(
        f'<li class="product"><a href="/p/{brand}{n}"><img src="/{n}.jpg"><h3>{brand} Vista V{n}00 {size}</h3></a>'
        f'<span class="price">${price}.00</span><button>Add to cart</button></li>'
        for n, price in enumerate(prices, 1)
    )
    html = f'<html lang="en-US"><ol class="breadcrumb"><li><a href="/">Home</a></li>{crumbs}</ol><ul>{cards}</ul>'
    return Snapshot(html.encode(), f"https://shop.example/{trail[-1]}", START)


@pytest.fixture
def shop(warehouse):
    warehouse.load(
        listing(["Electronics", "Monitors"], "Samsung", '24"', [110, 120, 130, 250]),
        listing(["Electronics", "Laptops"], "Lenovo", '14"', [600, 700, 800, 900]),
        workers=1,
    )
    return warehouse


def test_rules_are_readable_and_none_is_a_tautology(shop):
    rules = {(*rule.antecedent, *rule.consequent): rule[2:] for rule in shop.mine_rules(3)}
    assert rules["brand: Samsung", "price: 100-200 USD"] == (3, 0.75, 2.0)
    assert rules["screen size: 14 in", "brand: Lenovo"] == (4, 1.0, 2.0)
    assert all(sum(item.startswith("category") for item in rule) <= 1 for rule in rules)


def test_a_price_that_may_be_misread_has_no_band(shop):
    with shop._write() as connection:
        connection.exec_driver_sql("UPDATE offer SET flag = 'audit'")
    assert not [item for found in shop.mine_itemsets(3) for item in found.items if item.startswith("price")]


def test_itemsets_roll_up_and_drill_down(shop):
    def categories(**options):
        found = shop.mine_itemsets(4, max_k=1, **options)
        return {items[0].split(" ")[-1]: support for items, support in found if items[0].startswith("category")}

    assert categories().items() > {("Monitors", 4), ("Laptops", 4)}
    assert sorted(categories().values()) == [4, 4, 8]
    assert categories(level=1) == {"Electronics": 8}
    assert categories(category="Monitors") == {"Monitors": 4}


def test_the_offers_are_oem_objects(shop):
    assert len(oem.from_warehouse(shop, brand="Lenovo").select("Product.attributes.screen_size")) == 4
    [commonest] = shop.mine_schemas(closed=True, top=1)
    assert commonest.support == 8
    assert {"price", "title", "shop"} <= {edge.label for edge in commonest.tree}


def test_an_empty_warehouse_has_no_patterns(warehouse):
    methods = ["mine_itemsets", "mine_rules", "mine_sequences", "mine_schemas", "price_leaders"]
    assert [getattr(warehouse, name)() for name in methods] == [[]] * 5


@pytest.mark.parametrize(
    ("price", "band"), [("0.07", "0.05-0.1"), ("1", "1-2"), ("199.99", "100-200"), ("5000", "5000-10000")]
)
def test_price_bands(price, band):
    assert price_band(Decimal(price)) == band


def test_who_cuts_first_and_who_follows(db, run):
    # Twin cuts with Lead, and is merely visited later in the day.
    prices = {
        "Lead": [100, 90, 90, 90],
        "Twin": [100, 90, 90, 90],
        "Slow": [100, 100, 95, 95],
        "Late": [100, 100, 110, 80],
    }
    with Warehouse(db) as warehouse:
        for look, day in enumerate([0, 10, 13, 30]):
            for hour, (shop, history) in enumerate(prices.items()):
                products = [
                    Product(title=f"Kettle K{n}00", gtin=gtin, sku=gtin, price=Decimal(history[look]), currency="EUR")
                    for n, gtin in enumerate(GTINS, 1)
                ]
                warehouse.load_products(products, shop=shop, at=START + timedelta(days=day, hours=hour))
        assert warehouse.price_leaders(within_days=2) == warehouse.price_leaders(since="2025-03-12") == []
        assert ("Slow", "Late") in [(r["leader"], r["follower"]) for r in warehouse.price_leaders(within_days=17)]
    figures = {"support": 2, "cuts": 2, "confidence": 1, "median_days": 3, "products": 2, "confirmed": 2}
    assert json.loads(run("mine", "leaders", "--db", db, "--format", "json").stdout) == [
        {"leader": leader, "follower": "Slow", **figures} for leader in ("Lead", "Twin")
    ]
    assert "Lead cuts + Twin cuts → Slow cuts" in run("mine", "sequences", "--db", db).stdout


def test_a_leader_that_cuts_again_does_not_follow_its_follower():
    cuts = [Cut(1, "A", 0), Cut(2, "B", 0), Cut(3, "A", 2)]
    rows = leaders([Round(1, frozenset("AB"), cuts), Round(1, frozenset("AB"), [Cut(50, "A", 49)])], 7)
    assert [(r["leader"], r["support"], r["cuts"], r["confirmed"]) for r in rows] == [("A", 1, 2, 0)]


def test_a_long_chain_of_cuts_is_given_whole(sqlite_warehouse):
    for day in range(7):
        for place, shop in enumerate("ABCDEF"):
            products = [
                Product(title=f"Kettle K{n}00", gtin=gtin, price=Decimal(90 if day > place else 100), currency="EUR")
                for n, gtin in enumerate(GTINS, 1)
            ]
            sqlite_warehouse.load_products(products, shop=shop, at=START + timedelta(days=day))
    found = sqlite_warehouse.mine_sequences()
    assert (max(len(pattern.events) for pattern in found), found.cut) == (6, False)
    assert found.to_pandas().k.max() == 6
