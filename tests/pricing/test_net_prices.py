"""A price without tax is never ranked against one with tax."""

from datetime import timedelta

import pytest

from tests.pricing.markets import NOW, item, look, set_own, table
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
        ({"net_price": "VK netto", "price": None}, (None, None)),
        ({"vat": "19"}, (119, None)),
        ({"heading": "Preis", "net_price": None}, (100, None)),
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


def load_text(warehouse, tmp_path, text, days_ago=0, **columns):
    (path := tmp_path / "mine.csv").write_text(text)
    return warehouse.load(path, currency="EUR", at=NOW - timedelta(days=days_ago), columns=columns)


@pytest.mark.parametrize(
    ("headings", "cells", "expected", "warning"),
    [
        ("VAT;2024-12-01;2024-12-08", "19;119,00;129,00", (129, None, None), ""),
        ("VAT;Net price 2024-12-01;Net price 2024-12-08", "19;90,00;100,00", (119, None, None), ""),
        ("Net price 2024-12-01;Net price 2024-12-08", "90,00;100,00", (100, None, "net"), "without tax"),
        ("Price excl. VAT;VAT;Sale price", "100;19;80", (95.2, 119, None), ""),
        ("Price excl. VAT;VAT;Sale price incl. VAT", "100;19;110", (110, 119, None), ""),
        ("Price excl. VAT;VAT;Old price incl. VAT", "100;19;119", (119, None, None), ""),
        ("Price incl. VAT;VAT;Sale price excl. VAT", "119;19;80", (95.2, 119, None), ""),
        ("Price incl. VAT;Sale price excl. VAT", "119;80", (119, None, None), "'Sale price excl. VAT' was left out"),
        ("Price excl. VAT;Old price incl. VAT", "100;119", (100, None, "net"), "'Old price incl. VAT' was left out"),
    ],
)
def test_tax_is_added_only_to_net_amounts(sqlite_warehouse, tmp_path, headings, cells, expected, warning):
    said = " ".join(load_text(sqlite_warehouse, tmp_path, f"sku;title;{headings}\nK1;Kettle;{cells}\n").warnings)
    assert table(sqlite_warehouse.search(), "price", "old_price", "flag") == [expected]
    assert warning in said if warning else not said


@pytest.mark.parametrize("rate", ["190%", "0.19"])
def test_an_impossible_rate_is_refused(sqlite_warehouse, tmp_path, rate):
    assert "is not a tax rate" in load(sqlite_warehouse, tmp_path, "trade", 100, vat=rate).failures[0]


@pytest.mark.parametrize(
    ("text", "columns", "price"),
    [
        ("sku;title;Alpha;Beta\nK1;Kettle;100;120", {"price": "Beta"}, 120),
        ("Handle,Title,Variant SKU,Variant Price\nk,Kettle,K1,120.00", {}, 120),
        ("sku;title;Alpha;MwSt\nK1;Kettle;100;7", {"vat": "MwSt"}, 107),
        ("sku;title;Alpha;MwSt\nK1;Kettle;100;7", {"vat": "10%"}, 110),
    ],
)
def test_remembered_choices_give_way_to_newer_ones(sqlite_warehouse, tmp_path, text, columns, price):
    load_text(sqlite_warehouse, tmp_path, "sku;title;Alpha\nK1;Kettle;100", 2, net_price="Alpha", vat="19%")
    for days_ago, given in [(1, columns), (0, {})]:
        load_text(sqlite_warehouse, tmp_path, text, days_ago, **given)
        assert table(sqlite_warehouse.search(), "price", "flag") == [(price, None)]


def test_a_remembered_rate_does_not_hide_a_column_of_rates(sqlite_warehouse, tmp_path):
    load(sqlite_warehouse, tmp_path, "mine", 100, days_ago=1, vat="19%")
    (warning,) = load_text(sqlite_warehouse, tmp_path, "sku;title;VK netto;MwSt\nK1;Kettle;100;7").warnings
    assert warning.endswith("19% tax was added, as before; for this file's rates, use --column 'vat=MwSt'")


def test_adding_or_correcting_the_rate_is_no_change_of_price(sqlite_warehouse, tmp_path):
    look(sqlite_warehouse, "trade", item(1, 100, "EUR"), days_ago=4)  # not marked as net, as 0.1.0 stored it
    for days_ago, amount, rate in [(3, 100, "19%"), (2, 100, "7%"), (1, 90, "7 %")]:
        load(sqlite_warehouse, tmp_path, "trade", amount, days_ago=days_ago, vat=rate)
    assert table(sqlite_warehouse.changes(kind="price"), "previous_price", "price") == [(107, 96.3)]


def test_an_earlier_net_price_is_not_the_lowest_over_time(warehouse, tmp_path):
    for days_ago, columns in [(60, {}), (30, {"vat": "19%"}), (0, {})]:
        load(warehouse, tmp_path, "mine", 100, days_ago=days_ago, **columns)
    for days_ago, amount in [(50, 90), (40, 110), (0, 110)]:
        load(warehouse, tmp_path, "trade", amount, days_ago=days_ago)
    prices = warehouse.product_prices(warehouse.compare()[0]["product_id"])
    assert (prices["lowest"]["value"], prices["usual"]) == (119, 119)
    assert [point["out_because"] for point in prices["series"][0]["points"]] == ["without tax", None]
    assert table(warehouse.compare_totals(by="product"), "low", "low_shop") == [(119, "mine")]
    statistics = warehouse.sql("SELECT low, high, without_tax FROM offer_statistics WHERE shop = 'mine' ORDER BY low")
    assert table(statistics, "low", "high", "without_tax") == [(100, 100, True), (119, 119, False)]


def test_an_old_price_of_your_own_gets_no_index_against_a_net_price(warehouse, tmp_path):
    look(warehouse, "mine", item(1, 119, "EUR"), days_ago=60)
    load(warehouse, tmp_path, "trade", 100, days_ago=1)
    assert warehouse.price_index("mine") == []


def test_a_doubt_leaves_the_tax_basis_as_it_was(warehouse, tmp_path):
    for days_ago, amount, columns in [(9, 100, {}), (5, 100, {"vat": "19%"}), (1, 10000, {})]:
        load(warehouse, tmp_path, "mine", amount, days_ago=days_ago, **columns)
    look(warehouse, "north", item(1, 125, "EUR"))
    load(warehouse, tmp_path, "trade", 90, days_ago=2)
    assert table(warehouse.position("mine"), "lowest", "suggested") == [(125, 125)]
    load(warehouse, tmp_path, "trade", 9000)
    assert table(warehouse.compare(shop="trade", since="1y"), "flag", "low") == [("hundredfold", 90)]


def test_net_days_are_not_days_under_the_minimum_price(sqlite_warehouse, tmp_path):
    look(sqlite_warehouse, "mine", item(1, 125, "EUR"))
    set_own(sqlite_warehouse, "mine", K1={"min_advertised_price": 120})
    load(sqlite_warehouse, tmp_path, "trade", 110, days_ago=5)
    load(sqlite_warehouse, tmp_path, "trade", 100, days_ago=1, vat="19%")
    assert table(sqlite_warehouse.under_minimum("mine"), "since") == [(NOW - timedelta(days=1),)]


def test_a_sale_soon_after_net_prices_is_not_judged(warehouse, tmp_path):
    for days_ago in (40, 25, 10):
        load_text(warehouse, tmp_path, "sku;title;Net price\nK1;Kettle;80", days_ago)
    load_text(warehouse, tmp_path, "sku;title;Price\nK1;Kettle;119", 2)
    load_text(warehouse, tmp_path, "sku;title;Price;Old price\nK1;Kettle;99;119")
    assert table(warehouse.sales(), "verdict", "prior_lowest") == [("unknown", None)]


def test_a_page_that_says_so(sqlite_warehouse):
    page = listing("https://trade.example/", ["Pan", "Pot", "Wok"], foot="All prices exclude VAT.")
    sqlite_warehouse.load(type(page)(page.body.replace(b"$", b"&pound;"), page.url, page.at))
    assert {row["flag"] for row in sqlite_warehouse.search()} == {"net"}
