"""Our own reading makes no change: doubts, upgrades, corrections, redesigns and disagreeing pages."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from tests.support.listings import PARTS, STOCK, day, listing
from tests.warehouse.records import store
from webominer import Product, UsageError
from webominer.sources.snapshot import Snapshot
from webominer.warehouse.history.decisions import mark_template

SALE = "https://parts.example/sale"
TITLES = ("Cap", "Disc", "Hose")


def prices(warehouse):
    return {row["title"]: (row["price"], row["flag"]) for row in warehouse.sql("SELECT * FROM product")}


@pytest.fixture
def trade_in(warehouse, seen, item):
    """From day 2 on, a second amount on the cap's card is taken for its price."""
    store(warehouse, [seen(1, [item("Cap", "189")])])
    for number in (2, 3, 40):
        store(warehouse, [seen(number, [item("Cap", "120", confidence=0.55)], how={"price_slot": "b#2"})])
    return warehouse


def test_a_doubtful_price_waits_however_long_it_lasts(trade_in, story):
    assert (story(trade_in), prices(trade_in)) == ([], {"Cap": (189, "doubtful")})
    assert [(row["at"], row["previous_price"], row["price"]) for row in trade_in.doubts()] == [(day(2), 189, 120)]
    assert (trade_in.shops()[0]["health"], "doubts" in trade_in.changes().warnings[0]) == ("flagged", True)


def test_an_accepted_price_is_a_change_on_its_first_day(trade_in, story):
    with pytest.raises(UsageError, match="name the shop"):
        trade_in.accept_doubts()
    assert len(trade_in.accept_doubts("parts")) == 1
    assert (story(trade_in), prices(trade_in), trade_in.doubts()) == ([(2, "price", "Cap")], {"Cap": (120, None)}, [])


def test_a_rejected_price_stays_rejected(trade_in, seen, item, story):
    trade_in.reject_doubts(offer_ids=[trade_in.doubts()[0]["offer_id"]])
    store(trade_in, [seen(41, [item("Cap", "120", confidence=0.55)], how={"price_slot": "b#2"})])
    assert (story(trade_in), prices(trade_in)) == ([], {"Cap": (189, None)})


@pytest.mark.parametrize(("own_price", "changes"), [("120", 1), ("189", 0)])
def test_the_product_s_own_page_settles_a_doubt(trade_in, seen, item, story, own_price, changes):
    cap = item("Cap", own_price)
    store(trade_in, [seen(40, [cap], cap.url, 5, "detail")])
    assert (len(story(trade_in)), prices(trade_in)) == (changes, {"Cap": (Decimal(own_price), None)})


def test_time_does_not_confirm_a_hundredfold_jump(sqlite_warehouse, seen, item, story, run):
    store(
        sqlite_warehouse, [seen(n, [item("Cap", price)]) for n, price in [(1, "1000"), (2, "10"), (9, "10"), (20, "9")]]
    )
    assert (story(sqlite_warehouse), prices(sqlite_warehouse)) == ([], {"Cap": (1000, "hundredfold")})
    assert [row["price"] for row in json.loads(run("doubts", "--format", "json").stdout)] == ["9.00"]
    assert "offer 7" in run("doubts", "--offer", 7, "--accept", code=2).stderr
    assert "Accepted 1 price" in run("doubts", "parts.example", "--accept").stderr
    assert story(sqlite_warehouse) == [(20, "price", "Cap")]


def test_a_stated_price_has_no_doubt(sqlite_warehouse, story):
    for number, (price, confidence) in enumerate([(10, 1.0), (7, 0.0)], 1):
        products = [Product(title="Cap", price=Decimal(price), confidence=confidence)]
        sqlite_warehouse.load_products(products, shop="mine", at=day(number))
    assert story(sqlite_warehouse) == [(2, "price", "Cap")]


@pytest.mark.parametrize(
    ("how", "new_prices", "old_price", "changes", "cap"),
    [
        pytest.param({}, "888", None, 3, (8, None), id="a shop-wide sale in the same slot"),
        pytest.param({"price_slot": "ins"}, "888", 10, 3, (8, None), id="a sale that strikes the old prices"),
        pytest.param({"template": "new"}, [8, 10, 10], None, 1, (8, None), id="a redesign with one real cut"),
        pytest.param({"template": "new"}, "888", None, 0, (10, "doubtful"), id="a redesign that moves every price"),
        pytest.param({"is_net": True}, "888", None, 0, (8, None), id="prices without tax"),
        pytest.param({"version": 99}, "888", None, 0, (8, None), id="an upgrade, with no page kept"),
    ],
)
def test_like_is_compared_with_like(sqlite_warehouse, seen, item, story, how, new_prices, old_price, changes, cap):
    store(sqlite_warehouse, [seen(1, map(item, TITLES))])
    products = [item(title, str(price), old_price=old_price) for title, price in zip(TITLES, new_prices, strict=True)]
    for number in (2, 3):
        store(sqlite_warehouse, [seen(number, products, how=how)])
    assert (len(story(sqlite_warehouse)), prices(sqlite_warehouse)["Cap"]) == (changes, cap)


def test_a_day_in_another_currency_hides_no_real_cut(sqlite_warehouse, seen, item, story):
    terms = [("100", "USD"), ("92", "EUR"), ("92.40", "EUR"), ("80", "USD")]
    for number, (price, currency) in enumerate(terms, 1):
        store(sqlite_warehouse, [seen(number, [item("Cap", price, currency=currency)])])
    assert [(row["at"], row["previous_price"], row["price"]) for row in sqlite_warehouse.changes(kind="price")] == [
        (day(4), 100, 80)
    ]


@pytest.mark.parametrize("how", [{"is_main": False}, {}], ids=["a side box", "a second category"])
def test_one_visit_gives_one_state(sqlite_warehouse, seen, item, story, how):
    for number, price in [(1, "100"), (2, "100"), (3, "95")]:
        other = [seen(number, [item("Cap", "90")], f"{SALE}{n}", minutes=n, how=how) for n in (1, 2, 3)]
        for page in [seen(number, [item("Cap", price)], minutes=2 if how or number > 1 else 0), *other]:
            store(sqlite_warehouse, [page])
    assert story(sqlite_warehouse) == [(3, "price", "Cap")]
    assert [row["price"] for row in sqlite_warehouse.history()] == [100, 95]


def test_leaving_a_carousel_is_not_going(sqlite_warehouse, seen, item, story):
    store(sqlite_warehouse, [seen(n, map(item, TITLES[n - 1 :]), how={"is_main": False}) for n in (1, 2)])
    assert story(sqlite_warehouse) == []


@pytest.mark.parametrize(
    ("then", "restocks"),
    [("", 1), ('<p class="stock">Ask our friendly staff</p>', 0), ('<p class="stock">Back in March</p>', 0)],
)
def test_unknown_stock_is_not_a_value(sqlite_warehouse, then, restocks):
    for number, text in enumerate(['<p class="stock">Out of stock</p>', then], 1):
        body = listing().replace(b"9.50</span>", f"9.50</span>{text}".encode())
        sqlite_warehouse.load(Snapshot(body, PARTS, day(number)))
    assert [row["availability"] for row in sqlite_warehouse.changes(kind="stock")] == ["InStock"] * restocks


def with_bulk_prices(number, stock=STOCK, bulk="3.00"):
    body = listing(stock).replace(b"</span></li>", f"</span><i>bulk <u>{bulk}</u></i></li>".encode())
    return Snapshot(body, PARTS, day(number))


def test_a_correction_mends_the_history_by_itself(warehouse, story):
    fix = '[price]\nselector = "u"'
    for number, cap in enumerate(["9.50", "8.00", "8.00"], 1):
        warehouse.load(with_bulk_prices(number, STOCK | {"Tern Fuel Cap": cap}))
    assert story(warehouse) == [(2, "price", "Tern Fuel Cap")]
    ids = warehouse.sql("SELECT id, offer_id FROM change WHERE kind = 'new' ORDER BY id")

    preview = warehouse.preview_corrections("parts", fix)
    assert [(row["before"], row["after"]) for row in preview if row["field"] == "price"] == [
        (58, 3),
        (14, 3),
        (8, 3),
        (21, 3),
    ]
    assert (warehouse.corrections("parts"), len(story(warehouse))) == (None, 1)

    assert warehouse.correct_shop("parts.example", fix).pages == 1
    assert (story(warehouse), {price for price, _ in prices(warehouse).values()}) == ([], {3})
    assert {row["price"] for row in warehouse.history()} == {None, 3}
    assert warehouse.sql("SELECT id, offer_id FROM change ORDER BY id") == ids

    warehouse.load(with_bulk_prices(4, bulk="2.50"))
    assert {(row["previous_price"], row["price"]) for row in warehouse.changes(since=day(2))} == {(3, Decimal("2.5"))}


def test_an_upgrade_is_no_change_and_hides_none(warehouse, seen, item, story):
    """The old version misread one price, missed one product and took an advert for another."""

    def as_the_old_version_read(number, stock):
        said = {**stock, "Tern Brake Disc": "5.80", "Advert": "1.00"}
        products = [item(title, price) for title, price in said.items() if title != "Tern Wiper Pair"]
        return replace(seen(number, products, how={"version": 1}, body=listing(stock)), reader="1|")

    cut = STOCK | {"Tern Air Filter": "12.00"}
    for number, stock in enumerate([STOCK, STOCK, cut], 1):
        store(warehouse, [as_the_old_version_read(number, stock)])
    warehouse.load(Snapshot(listing(cut | {"Tern Fuel Cap": "9.00"}), PARTS, day(4)))
    assert story(warehouse) == [(3, "price", "Tern Air Filter"), (4, "price", "Tern Fuel Cap")]
    assert prices(warehouse).keys() == STOCK.keys()
    assert [row["price"] for row in warehouse.history("disc")] == [58]


def test_a_template_that_fails_its_audit_is_flagged_until_it_passes(warehouse, seen, item, story):
    store(warehouse, [seen(n, [item("Cap", price)], how={"template": "t"}) for n, price in [(1, "10"), (2, "8")]])
    for verdict, flag, changes in [("failed", "audit", 0), ("verified", None, 1)]:
        with warehouse._write() as connection:
            mark_template(connection, 1, "t", verdict, day(2, 10))
        assert (prices(warehouse), len(story(warehouse))) == ({"Cap": (8, flag)}, changes)
        assert warehouse.shops()[0]["verified"] is (verdict == "verified")


def test_amounts_are_converted_at_the_rate_of_their_day(sqlite_warehouse, seen, item):
    store(sqlite_warehouse, [seen(1, [item("Cap", "10"), item("Disc", currency="ZMW")]), seen(2, [item("Cap", "8")])])
    sqlite_warehouse.set_rate("USD", "EUR", "0.5")
    (change,) = sqlite_warehouse.changes(kind="price", currency="eur")
    assert (change["previous_price"], change["price"], change["currency"]) == (5, 4, "EUR")
    history = sqlite_warehouse.history(currency="EUR")
    assert [(row["price"], row["currency"]) for row in history[:3]] == [(5, "EUR"), (4, "EUR"), (10, "ZMW")]
    assert "ZMW" in history.warnings[0]
    assert sqlite_warehouse.change_counts(since=day(2)) == {
        "drop": 1,
        "rise": 0,
        "new": 0,
        "gone": 1,
        "back": 0,
        "stock": 0,
    }


def test_products_past_a_limit_are_not_gone(sqlite_warehouse, monkeypatch):
    def load(number, numbers):
        products = [{"name": f"Widget model {n}", "price": 10.5, "currency": "EUR", "url": f"/p/{n}"} for n in numbers]
        html = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"products": products})}</script>'
        return sqlite_warehouse.load(Snapshot(html.encode(), SALE, day(number)), workers=1)

    monkeypatch.setattr("webominer.page.embedded.state.MOST_ITEMS", 20)
    assert load(1, range(20, 30)).products == 10
    report = load(2, range(30))
    assert report.products == 20 and "may be missing" in report.warnings[0]
    assert sqlite_warehouse.changes(kind="gone") == []
