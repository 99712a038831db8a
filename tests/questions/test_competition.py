"""One rule says which offers compete, and every answer follows it."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from tests.questions.shops import look, product

GTIN = "4006381333931"


def kettle(price, currency="USD", **fields):
    return product("Veltra kettle K200", price, currency, gtin=GTIN, **fields)


def reasons(warehouse, **filters):
    return {row["shop"]: row["excluded_because"] for row in warehouse.compare(**filters)}


def test_only_a_firm_and_fresh_price_wins_in_every_answer(warehouse):
    look(warehouse, "misread", kettle("9000"), at="2025-03-02")
    look(warehouse, "misread", kettle("9000"))
    with warehouse._write() as connection:
        connection.exec_driver_sql("UPDATE offer SET flag = 'audit', price = 9")
        connection.exec_driver_sql("UPDATE period SET flag = 'audit', price = 9")
    look(warehouse, "old", kettle("10"), at="2022-06-01")
    look(warehouse, "from", kettle("11", price_is_from=True))
    look(warehouse, "soon", kettle("12", availability="PreOrder"))
    look(warehouse, "out", kettle("13", availability="OutOfStock"))
    look(warehouse, "ask", kettle("0"))
    look(warehouse, "north", kettle("50"))
    look(warehouse, "south", kettle("60"))
    expected = {"north": None, "south": None, "ask": "no price", "misread": "failed audit", "old": "stale price"}
    expected |= {"from": "from price", "soon": "pre-order", "out": "sold out"}
    assert reasons(warehouse) == reasons(warehouse, as_of="2025-03-04") == expected
    assert {row["shop"]: row["excluded_because"] for row in warehouse.sql("SELECT * FROM offer_detail")} == expected
    assert [row["shop"] for row in warehouse.compare() if row["cheapest"]] == ["north"]
    (viewed,) = warehouse.sql("SELECT * FROM product_comparison")
    assert (viewed["cheapest_shop"], viewed["low"], viewed["high"], viewed["shops"]) == ("north", 50, 60, 2)
    (total,) = warehouse.summary()
    assert (total["offers"], total["low"], total["mean"], total["high"]) == (8, 50, 55, 60)
    assert "1 stale price" in total["left_out"]
    assert warehouse.summary(by="month", since="2025-03-03")[0]["low"] == 50
    (added,) = warehouse.compare_totals(by="product", since="2025-03-03")
    assert (added["low_shop"], added["low"], added["mean"], added["high"]) == ("north", 50, 55, 60)
    assert warehouse.summary(in_stock=False)[0]["high"] == 13
    prices = warehouse.product_prices(1, since="2025-03-03")
    assert (prices["cheapest"]["shop"], prices["now"], prices["lowest"]["value"]) == ("north", 50, 50)
    assert {row["shop"] for row in warehouse.price_levels(since="2025-03-03")} == {"north", "south"}


def test_a_price_is_stale_at_30_days_behind_the_freshest_and_old_archives_still_compare(warehouse):
    look(warehouse, "north", kettle("20"), at="2022-01-01")
    look(warehouse, "south", kettle("25"), at="2022-01-30")
    look(warehouse, "other", "Garden hose", at="2025-01-01")
    assert reasons(warehouse, words="kettle") == {"north": None, "south": None}
    look(warehouse, "south", kettle("25"), at="2022-01-31")
    assert reasons(warehouse, words="kettle") == {"north": "stale price", "south": None}
    assert reasons(warehouse, as_of="2022-01-30") == {"north": None, "south": None}
    (line,) = warehouse.matrix("kettle", max_price=22)  # leaving out the fresh price does not revive the old one
    assert (line["cheapest_shop"], line["no_winner_because"]) == (None, "no offer competes (stale price)")


def test_pre_orders_compete_with_each_other_but_nothing_sold_out_ever_wins(warehouse):
    look(warehouse, "out", kettle("10", availability="OutOfStock"))
    assert [(row["cheapest"], row["cheapest_shop"]) for row in warehouse.compare()] == [(False, None)]
    look(warehouse, "north", kettle("20", availability="PreOrder"))
    look(warehouse, "south", kettle("25", availability="PreOrder"))
    assert warehouse.matrix()[0]["cheapest_shop"] == "north"


@pytest.mark.parametrize(
    ("currencies", "cause"), [((None, None), "a price has no currency"), (("VND", "KWD"), "no rate between KWD, VND")]
)
def test_prices_that_cannot_be_compared_have_no_winner(warehouse, currencies, cause):
    look(warehouse, "north", kettle("20", currencies[0]))
    look(warehouse, "south", kettle("25", currencies[1]))
    assert not any(row["cheapest"] for row in warehouse.compare())
    assert Decimal("22.50") not in [row["mean"] for row in (*warehouse.summary(), *warehouse.summary(by="year"))]
    prices = warehouse.product_prices(1)
    assert (prices["cheapest"], prices["now"]) == (None, None)
    assert cause in prices["no_winner_because"] and prices["warnings"]
    assert warehouse.sql("SELECT * FROM product_comparison WHERE shops > 1 AND cheapest_shop IS NOT NULL") == []
    assert warehouse.price_levels() == []


def test_a_constant_price_stays_constant_while_the_rate_moves(sqlite_warehouse):
    for month, rate in [(1, "1.30"), (4, "1.20"), (7, "1.10")]:
        sqlite_warehouse.set_rate("EUR", "USD", rate, on=date(2025, month, 1))
        look(sqlite_warehouse, "north", kettle("100", "EUR", shipping=str(month)), at=date(2025, month, 2))
        look(sqlite_warehouse, "south", kettle("150"), at=date(2025, month, 2))
    for since in (None, "2025-05-01"):
        prices = sqlite_warehouse.product_prices(1, since=since, currency="usd")
        assert {point["value"] for point in prices["series"][0]["points"]} == {110}
        assert prices["now"] == prices["lowest"]["value"] == prices["usual"] == 110
        assert prices["cheapest"]["converted_total"] == Decimal("117.70")


def test_the_views_and_compare_agree_on_random_markets(warehouse):
    chance = random.Random(5)
    for shop in range(6):
        offers = [
            product(
                f"Model X{number}00",
                chance.choice([None, *map(str, range(10, 16))]),
                gtin=f"{number}{'0' * 11}{-number % 10}",
                availability=chance.choice([None, "InStock", "OutOfStock", "PreOrder"]),
                price_is_from=chance.random() < 0.3,
                shipping=chance.choice(["0", "2.50"]),
            )
            for number in range(1, 10)
        ]
        look(warehouse, f"shop{shop}", *offers, at=date(2025, 1, 1) + timedelta(days=11 * shop))
    lines = [line for line in warehouse.matrix() if line["cheapest_shop"]]
    assert len(lines) > 5 and all(line["shops"] == 6 for line in lines)
    viewed = warehouse.sql("SELECT product_id, cheapest_shop, low FROM product_comparison")
    assert {(it["product_id"], it["cheapest_shop"], float(it["low"])) for it in viewed} == {
        (it["product_id"], it["cheapest_shop"], float(it["cheapest_price"])) for it in lines
    }


def test_a_currency_with_no_rate_is_not_the_one_to_compare_in(warehouse):
    for shop, price, currency in (("gulf", "15", "KWD"), ("east", "6000", "JPY"), ("west", "50", "EUR")):
        look(warehouse, shop, kettle(price, currency))
    prices = warehouse.product_prices(1)
    assert (prices["currency"], prices["cheapest"], prices["lowest"], prices["usual"]) == ("JPY", None, None, None)
    assert not [it for it in warehouse.report("west").warnings if "to KWD" in it]


def test_a_stale_firm_price_keeps_no_pre_order_out_of_a_period(warehouse):
    look(warehouse, "old", kettle("10"), at="2022-06-01")
    look(warehouse, "soon", kettle("20", availability="PreOrder"))
    assert warehouse.matrix()[0]["cheapest_shop"] == "soon"
    assert warehouse.summary(by="month", since="2025-03-01")[0]["low"] == 20
    assert warehouse.product_prices(2, since="2025-03-01")["lowest"]["value"] == 20
