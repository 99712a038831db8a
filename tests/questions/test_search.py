import threading
from decimal import Decimal

import pytest

from tests.questions.shops import look, product, titles
from webominer import Warehouse
from webominer.api import references
from webominer.errors import UsageError
from webominer.tuples import PRODUCT_FIELDS, Review

MONITORS = [
    product('Samsung 17" LCD monitor', "149.99", rating=4.1, review_count=30),
    product("Samsung Bildschirm 43,2 cm TFT", "199.00", availability="OutOfStock"),
    product('Samsung 19" IPS monitor', "200.00", old_price="250", rating=4.8),
    product("Veltra 17-inch OLED monitor (used)", "200.01"),
    product("Stand for Samsung monitors", None),
]


def test_no_filter_lists_every_current_offer_with_its_fields(warehouse):
    look(warehouse, "north", "Kettle", "Toaster", at="2025-03-01")
    look(warehouse, "north", product("Kettle", "19.90"))
    (row,) = warehouse.search()
    assert {*PRODUCT_FIELDS, "offer_id", "shop"} <= row.keys()
    assert (row["shop"], row["title"], str(row["price"])) == ("north", "Kettle", "19.90")
    assert titles(warehouse.search(include_gone=True)) == ["Kettle", "Toaster"]


def test_filters(warehouse):
    look(warehouse, "north", *MONITORS)
    for filters, places in [
        ({"max_price": 200}, [0, 1, 2]),
        ({"min_price": "199", "max_price": Decimal("200.00")}, [1, 2]),
        ({"brand": "SAMSUNG"}, [0, 1, 2]),
        ({"brand": ["veltra", "nobody"]}, [3]),
        ({"attributes": ['screen_size=17"']}, [0, 1, 3]),
        ({"attributes": {"screen_size": "43,2 cm", "panel": "lcd"}}, [0, 1]),
        ({"attributes": ["screen_size=17", "screen_size=19 Zoll"]}, [0, 1, 2, 3]),
        ({"attributes": ["screen_size>17in", "screen_size<=19"]}, [2]),
        ({"attributes": ["panel!=LCD"]}, [3, 4]),
        ({"attributes": "condition=new"}, [0, 1, 2, 4]),
        ({"in_stock": False}, [1]),
        ({"on_sale": True}, [2]),
        ({"words": "17 Zoll samsung"}, [0, 1]),
        ({"words": "monitors", "category": "Elektronik"}, [0, 1, 2, 3]),
        ({"offer_ids": []}, []),
        ({"offer_ids": [10**30]}, []),
    ]:
        assert titles(warehouse.search(**filters)) == sorted(MONITORS[it].title for it in places), filters


def test_words_in_any_script(warehouse):
    names = {
        "ecran": "Écran plat",
        "WEISS": "Kessel weiß",
        "телевизор": "Телевизоры GAZER",
        "连衣裙": "夏季雪纺连衣裙女",
        "裙 女": "夏季雪纺连衣裙女",
        "ｲﾔﾎﾝ": "ワイヤレスイヤホン",
        "노트북": "게이밍노트북",
        "หูฟัง": "หูฟังไร้สาย",
        "किताब": "हिंदी किताब",
        "هاتف": "هَاتِف ذكي",
        "5070 ti": "RTX5070Ti card",
        "gtx1080": "GTX 1080 card",
        "gtp5100": "Tab GT-P5100",
        "batteries": "Spare battery",
        'kessel" OR (': None,
        "' & !:* \0 --": None,
        "car": None,
        "衣连": None,
    }
    look(warehouse, "north", *set(filter(None, names.values())))
    for words, title in names.items():
        assert titles(warehouse.search(words)) == ([title] if title else []), words


def test_reviews_and_tables_are_searched_after_titles(warehouse):
    look(
        warehouse,
        "north",
        product("Fan", "5", reviews=[Review(text="Very quiet at night")]),
        product("Quiet kettle", "50"),
        product("Mixer", "7", specifications={"Noise": "quiet", "Weight": "2 kg"}),
        product("Drill"),
    )
    assert [row["title"] for row in warehouse.search("quiet")] == ["Quiet kettle", "Fan", "Mixer"]
    assert titles(warehouse.search("2000 g")) == ["Mixer"]


def test_things_of_the_named_kind_rank_above_things_for_them(warehouse):
    look(warehouse, "north", product("Dual monitor arm", "20"), product("Veltra monitor", "200"))
    assert [row["price"] for row in warehouse.search("monitor")] == [200, 20]


def test_sorting_and_paging(warehouse):
    look(warehouse, "north", *MONITORS)
    for sort, places in [
        ("price", [0, 1, 2, 3, 4]),
        ("-price", [3, 2, 1, 0, 4]),
        ("rating", [2, 0]),
        ("discount", [2]),
    ]:
        assert [row["title"] for row in warehouse.search(sort=sort, limit=len(places))] == [
            MONITORS[it].title for it in places
        ]
    for sort in ("title", "shop", "reviews", "newest", "price", None):
        pages = [warehouse.search(sort=sort, limit=2, offset=offset) for offset in (0, 2, 4, 6)]
        assert [page.total for page in pages] == [5] * 4
        assert [row for page in pages for row in page] == warehouse.search(sort=sort)


def test_as_of_gives_the_terms_of_that_day(warehouse):
    look(warehouse, "north", product("Kettle", "30", review_count=9), "Mixer", at="2025-03-01T15:00")
    look(warehouse, "north", product("Kettle", "20", review_count=2), "Toaster", at="2025-01-01T15:00")

    def seen(day, **filters):
        return {row["title"]: (row["price"], row["review_count"]) for row in warehouse.search(as_of=day, **filters)}

    assert seen("2024-12-31") == {}
    assert seen("2025-01-01") == seen("2025-02-28") == {"Kettle": (20, 2), "Toaster": (10, None)}
    assert seen("2025-03-01") == {"Kettle": (30, 9), "Mixer": (10, None)}
    assert list(seen("2025-02-01", min_price=15, max_price=25)) == ["Kettle"]


def test_each_facet_counts_what_its_filter_finds(warehouse):
    look(warehouse, "north", *MONITORS)
    look(warehouse, "south", product("Samsung monitor 19 Zoll schwarz", "90", "EUR"))
    facets = warehouse.facets("monitor")
    assert facets["screen_size"] == [{"value": "17 in", "count": 3}, {"value": "19 in", "count": 2}]
    assert facets["condition"] == [{"value": "new", "count": 5}, {"value": "used", "count": 1}]
    assert facets["currency"][0] == {"value": "USD", "count": 5, "low": Decimal("149.99"), "high": Decimal("200.01")}
    for name in facets.keys() - {"currency", "availability"}:
        for item in facets[name]:
            chosen = {name: item["value"]}
            filters = chosen if name in ("brand", "shop", "category") else {"attributes": chosen}
            assert warehouse.search("monitor", **filters).total == item["count"], chosen


def test_a_brand_that_one_shop_states_is_read_in_the_titles_of_another(warehouse):
    look(warehouse, "north", "VELTRA Home kettle", "Lid for Veltra Home kettles")
    assert warehouse.facets()["brand"] == []
    look(warehouse, "south", product("Toaster", brand="Veltra Home"))
    assert warehouse.facets()["brand"] == [{"value": "Veltra Home", "count": 2}]


def test_answers_follow_edits_removals_and_new_definitions(warehouse):
    kettle = product("K1")
    kettle.title = "Kettle 2.2 kW black"
    look(warehouse, "north", kettle, at="2025-03-01")
    assert len(warehouse.search("black")) == 1
    kettle.title = "Kettle 2.2 kW white"
    look(warehouse, "north", kettle)
    assert (len(warehouse.search("black")), len(warehouse.search("white"))) == (0, 1)
    warehouse.define_attributes('[power]\nunit = "W"\nunits = {1000 = ["kw"]}')
    (row,) = warehouse.search(attributes="power>2000W")
    assert warehouse.attributes(row["offer_id"]) == {"colour": ["white"], "power": ["2200 W"]}
    warehouse.remove_shop("north")
    assert warehouse.sql("SELECT COUNT(*) AS n FROM offer_words") == [{"n": 0}]


def test_a_question_is_answered_while_another_program_writes(warehouse, db, monkeypatch):
    monkeypatch.setattr(references, "_LOCK_WAIT", 0.01)
    monkeypatch.setattr("webominer.api.matching._SHORT_WAIT", 0.01)
    look(warehouse, "north", "Red kettle")
    with Warehouse(db) as writer:
        writer._catch_up = lambda: None
        look(writer, "south", "Blue kettle")
        with writer._write():
            found = warehouse.search("kettle")
            assert titles(found) == ["Red kettle"]
            assert "cannot yet be found" in found.warnings[0]
            assert len(warehouse.compare()) == 2
    assert titles(warehouse.search("kettle")) == ["Blue kettle", "Red kettle"]


def test_threads_that_catch_up_at_once_agree(warehouse, monkeypatch):
    monkeypatch.setattr(references, "_LOCK_WAIT", 120)
    warehouse._catch_up = lambda: None
    look(warehouse, "north", *(f"Kettle number {number}" for number in range(30)))
    counts = []
    threads = [threading.Thread(target=lambda: counts.append(len(warehouse.search("kettle")))) for _ in range(3)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert counts == [30, 30, 30]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"max_price": "cheap"}, "an amount such as"),
        ({"max_price": "1.299 €"}, "two ways"),
        ({"max_price": "€200", "currency": "USD"}, "disagree"),
        ({"max_price": float("nan")}, "an amount such as"),
        ({"min_price": 5, "max_price": 2}, "above the highest"),
        ({"attributes": "screen_sise=17"}, "try screen_size"),
        ({"attributes": "screen_size=big"}, "is a number"),
        ({"attributes": "colour>red"}, "is text"),
        ({"attributes": "red"}, "write it as"),
        ({"shop": "nowhere"}, "no shop"),
        ({"within": 5}, "needs a place"),
        ({"currency": "$"}, "three-letter"),
        ({"sort": "colour"}, "cannot sort"),
        ({"limit": -1}, "0 or more"),
        ({"as_of": "01/02/2025"}, "cannot read"),
        ({"colour": "red"}, "no filter"),
    ],
)
def test_a_wrong_call_names_the_cause(sqlite_warehouse, filters, cause):
    with pytest.raises(UsageError, match=cause):
        sqlite_warehouse.search(**filters)


def test_a_renamed_shop_is_still_found_by_its_first_name(warehouse):
    look(warehouse, "north", "Kettle")
    warehouse.rename_shop("north", "Polar")
    assert titles(warehouse.search(shop="north")) == ["Kettle"]
