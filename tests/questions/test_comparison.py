from decimal import Decimal

import pytest

from tests.questions.shops import look, product
from webominer.errors import UsageError

GTIN = "4006381333931"


def kettle(price, currency="USD", title="Veltra kettle K200", **fields):
    return product(title, price, currency, gtin=GTIN, **fields)


def figures(row, *names):
    return tuple(row[name] for name in names)


def test_the_cheapest_is_in_stock_and_counts_shipping(warehouse):
    look(warehouse, "north", kettle("20.00", shipping="6.50"), "Garden hose")
    look(warehouse, "south", kettle("25.00", shipping="0"))
    look(warehouse, "west", kettle("9.00", availability="OutOfStock"))
    both, single = warehouse.matrix()
    assert figures(both, "shops", "cheapest_shop", "cheapest_price", "spread") == (3, "south", 25, Decimal("1.50"))
    assert figures(single, "title", "spread") == ("Garden hose", None)
    rows = warehouse.compare()
    assert [figures(row, "shop", "cheapest") for row in rows[:3]] == [
        ("south", True),
        ("north", False),
        ("west", False),
    ]
    assert len({row["product_id"] for row in rows}) == rows.total == 2
    by_id = {row["offer_id"]: row for row in rows}
    assert all(row.items() <= by_id[row["offer_id"]].items() for row in warehouse.search())
    assert warehouse.matrix(min_shops=2) == [both]
    assert warehouse.matrix(limit=1, offset=1) == [single]
    assert warehouse.matrix(shop=["north", "west"])[0]["cheapest_shop"] == "north"


def test_a_product_is_judged_by_its_offers_in_other_languages_too(warehouse):
    look(warehouse, "north", kettle("30"))
    look(warehouse, "south", kettle("25", title="Veltra Wasserkocher K200"))
    assert [figures(row, "shop", "cheapest", "cheapest_shop") for row in warehouse.compare("kettle")] == [
        ("north", False, "south")
    ]
    assert list(warehouse.matrix("kettle", min_shops=2)[0]["offers"]) == ["north", "south"]


def test_currencies_compete_only_when_converted(warehouse):
    look(warehouse, "north", kettle("30"))
    look(warehouse, "south", kettle("25", "EUR"))
    rows = warehouse.compare()
    assert [figures(row, "cheapest", "spread") for row in rows] == [(False, None)] * 2
    assert "several currencies" in rows.warnings[0]
    warehouse.set_rate("EUR", "USD", "1.5")
    (line,) = warehouse.matrix(currency="usd")
    assert figures(line, "cheapest_shop", "currency", "spread") == ("north", "USD", Decimal("7.50"))


def test_unit_prices_are_given_only_where_the_quantity_is_certain(warehouse):
    expected = {
        "Coffee 250 g": (48, "kg"),
        "Cola 6 x 500 ml": (4, "l"),
        "Вода 6х1 л": (2, "l"),
        "Filters, box of 48": (Decimal("0.25"), "piece"),
        "Bars 12 pack, 600 g": (1, "piece"),
        'Laptop 14" 1.2 kg': (None, None),
        "Washing machine 8 kg": (None, None),
        "Lamp": (None, None),
        "Soap": (15, "l"),
    }
    soap = product("Soap", unit_price="1.50", unit="100 ml")
    lamp = product("Lamp", specifications={"Weight": "254 g"})
    look(warehouse, "north", soap, lamp, *(product(title, "12") for title in list(expected)[:-2]))
    warehouse.set_rate("USD", "CAD", 2)
    assert warehouse.compare("soap", currency="CAD")[0]["converted_price_per"] == 30
    assert {row["title"]: figures(row, "price_per", "per") for row in warehouse.compare()} == expected


@pytest.fixture
def january(warehouse):
    look(warehouse, "north", kettle("100", review_count=5, brand="Veltra"), "Garden hose", at="2025-01-01")
    look(warehouse, "north", kettle("70", old_price="100", review_count=8, brand="Veltra"), at="2025-01-21")
    look(warehouse, "north", kettle("90", review_count=20, rating=4.5, brand="Veltra"), at="2025-02-09")
    return warehouse


def test_figures_of_a_period_weigh_each_price_by_its_time(january):
    names = ("low", "high", "mean", "days_listed", "days_on_sale", "review_growth", "gone")
    whole = {row["title"]: figures(row, *names) for row in january.compare(since="2025-01-01")}
    assert whole == {
        "Veltra kettle K200": (70, 100, Decimal("85.50"), 40, 19, 15, False),  # 20 days, 19 days and 1 day
        "Garden hose": (10, 10, 10, 20, 0, None, True),
    }
    (part,) = january.compare("kettle", since="2025-01-11", until="2025-01-30")
    assert figures(part, "price", *names[:5]) == (70, 70, 100, 85, 20, 10)
    assert [row["title"] for row in january.compare(since="2025-01-25")] == ["Veltra kettle K200"]
    (viewed,) = january.sql("SELECT * FROM offer_statistics WHERE title LIKE 'Veltra%'")
    assert [float(viewed[name]) for name in names[:6]] == [70, 100, 85.5, 40, 19, 15]
    with pytest.raises(UsageError, match="after its end"):
        january.compare(since="2025-02-01", until="2025-01-01")


def test_a_period_adds_up_by_shop_and_by_product(january):
    look(january, "south", kettle("40", "EUR", review_count=5, rating=2.0), at="2025-01-31")
    look(january, "south", kettle("40", "EUR", review_count=5, rating=2.0), at="2025-02-09")
    january.set_rate("EUR", "USD", 1)
    january.set_rate("EUR", "USD", 2, on="2025-02-05")
    names = ("low", "mean", "high", "sale_share", "rating", "review_growth")
    north, south = january.compare_totals(by="shop", since="2025-01-01", currency="USD")
    assert figures(north, *names, "cheapest") == (10, Decimal("60.33"), 100, 0.317, 4.5, 15, 0)  # 40 and 20 days
    assert figures(south, *names, "cheapest") == (80, 80, 80, 0, 2, 0, 1)
    (both,) = january.compare_totals(by="product", min_shops=2, currency="USD")
    assert figures(both, *names, "low_shop") == (70, Decimal("84.40"), 100, 0.38, 4, 15, "north")
    assert [row["currency"] for row in january.compare_totals("kettle", by="product")] == ["EUR", "USD"]


def test_summary_by_period(january):
    rows = january.summary(by=["brand", "month"])
    assert [figures(row, "brand", "month", "offers", "low", "mean", "high", "sale_share") for row in rows] == [
        ("Veltra", "2025-01", 1, 70, Decimal("89.35"), 100, 0.355),  # 20 days at 100, 11 at 70
        ("Veltra", "2025-02", 1, 70, Decimal("72.22"), 90, 0.889),
        (None, "2025-01", 1, 10, 10, 10, 0),
    ]
    january.set_rate("USD", "CAD", 2)
    (quarter,) = january.summary("kettle", by="quarter", currency="CAD")
    assert figures(quarter, "quarter", "currency", "mean") == ("2025-Q1", "CAD", 171)
    assert [row["week"] for row in january.summary(by="week", since="2025-02-01")] == ["2025-W05", "2025-W06"]


def test_summary_rolls_up_and_drills_down_with_currencies_apart(warehouse):
    look(warehouse, "north", product('17" monitor', "100"), product('9" monitor', "200"), product("Headphones", "60"))
    look(warehouse, "south", product("Monitor 17 Zoll", "50", "EUR", rating=4.0, review_count=3))

    def table(*names, **question):
        return [figures(row, *names) for row in warehouse.summary(**question)]

    assert table("category", "currency", "offers", "mean", "rating", depth=1) == [
        ("Electronics", "EUR", 1, 50, 4),
        ("Electronics", "USD", 3, 120, None),
    ]
    warehouse.set_rate("USD", "EUR", "0.5")
    assert table("category", "offers", "mean", depth=2, currency="USD") == [
        ("Electronics > Audio", 1, 60),
        ("Electronics > Computers", 3, Decimal("133.33")),
    ]
    assert table("screen_size", "shop", by="screen_size,shop", category="Monitors") == [
        ("9 in", "north"),
        ("17 in", "north"),
        ("17 in", "south"),
    ]


def test_a_stream_has_the_rows_and_the_warnings_of_the_list(january):
    look(january, "south", kettle("40", "EUR"), at="2025-02-09")
    for question, options in [("search", {"sort": "price"}), ("compare", {"since": "2025-01-01", "limit": 5})]:
        whole = getattr(january, question)(**options)
        with january.stream(question, **options) as rows:
            assert (list(rows), rows.columns, rows.total) == (whole, whole.columns, whole.total)
            assert rows.warnings == whole.warnings != []
