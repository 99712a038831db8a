import itertools
import json
import os
import random
import re
from decimal import Decimal
from operator import itemgetter

import pytest

from tests.support.listings import PARTS, STOCK, day, facts, listing, snapshot, without
from tests.warehouse.records import store
from webominer import Product, Warehouse
from webominer.ingest import looks
from webominer.sources.snapshot import Snapshot
from webominer.warehouse.history import change_batches
from webominer.warehouse.history.timeline import Timeline

SALE = "https://parts.example/sale"
CAP = "Tern Fuel Cap"
OILS = {"Skua Oil 1 l": "8.00", "Skua Oil 5 l": "30.00", "Skua Oil 20 l": "99.00"}


@pytest.mark.parametrize("case", ["failed-fetch-recorded-as-absence", "gone-and-back", "url-change-splits-history"])
def test_the_shared_cases_in_every_order(shared, new_sqlite_db, story, case):
    folder = shared / "cases" / "history" / case
    expected = json.loads((folder / "expected.json").read_text())
    for order in itertools.permutations(enumerate(sorted(folder.glob("day*.html")), 1)):
        with Warehouse(new_sqlite_db()) as warehouse:
            for number, path in order:
                warehouse.load(path, url=expected["url"], at=day(number))
            assert [kind for _, kind, _ in story(warehouse)] == expected["changes_after_day_1"]
            current = warehouse.sql(f"SELECT {', '.join(expected['current'][0])} FROM product")
        assert sorted([str(value) for value in row.values()] for row in current) == sorted(
            list(row.values()) for row in expected["current"]
        )


def test_prices_absences_and_returns(warehouse, story):
    days = [STOCK, without(CAP) | {"Tern Air Filter": "12.00"}, STOCK | {"Tern Air Filter": "12.00", CAP: "9.99"}]
    for number, prices in enumerate(days, 1):
        warehouse.load(snapshot(number, prices))
    assert story(warehouse) == [(2, "price", "Tern Air Filter"), (2, "gone", CAP), (3, "back", CAP), (3, "price", CAP)]
    assert [(row["at"], row["until"], row["price"], row["gone"]) for row in warehouse.history("cap")] == [
        (day(1), day(2), Decimal("9.50"), False),
        (day(2), day(3), None, True),
        (day(3), None, Decimal("9.99"), False),
    ]
    assert [row["at"] for row in warehouse.history("cap", since=day(2, 1), until="2025-01-02")] == [day(2)]
    assert [row["at"] for row in warehouse.history("disc", every=True)] == [day(1), day(2), day(3)]
    assert [(row["previous_price"], row["price"]) for row in warehouse.changes(direction="down")] == [(14, 12)]
    assert [row["at"] for row in warehouse.changes(kind=["gone", "back"], newest_first=True, limit=1)] == [day(3)]


FIRST = snapshot(2, without(CAP), next_url="?page=2")
SECOND = snapshot(2, OILS, f"{PARTS}?page=2", minutes=1)


@pytest.mark.parametrize(
    ("loads", "gone"),
    [
        pytest.param([[FIRST, SECOND]], [CAP], id="every page"),
        pytest.param([[SECOND, FIRST]], [CAP], id="every page, last first"),
        pytest.param([[FIRST], [FIRST, SECOND]], [CAP], id="a stored page counts again"),
        pytest.param([[snapshot(2)]], sorted(OILS), id="the listing shrinks to one page"),
        pytest.param([[FIRST]], [], id="first page alone"),
        pytest.param([[SECOND]], [], id="last page alone"),
        pytest.param([[FIRST], [SECOND]], [], id="two loads"),
        pytest.param([[FIRST, snapshot(9, OILS, SECOND.url)]], [], id="a week apart"),
        pytest.param([[FIRST, Snapshot(b"", SECOND.url, day(2))]], [], id="an empty page"),
        pytest.param([[FIRST, snapshot(2, OILS, SECOND.url, next_url=PARTS)]], [], id="a loop"),
        pytest.param([[Snapshot(listing()[:-230], PARTS, day(2))]], [], id="a cut file"),
        pytest.param([[snapshot(2, extra="<p>Showing 1-4 of 120 products</p>")]], [], id="a larger stated total"),
        pytest.param([[snapshot(2, OILS, SALE)]], [], id="another listing"),
        pytest.param([[snapshot(2, OILS, f"{PARTS}?brand=skua")]], [], id="a filter"),
        pytest.param([[snapshot(2, OILS, f"{PARTS}?view=oils")]], [], id="a view that is a filter"),
        pytest.param(
            [[snapshot(2, OILS, None, head=f'<link rel="canonical" href="{PARTS}"><link rel="prev" href="?page=1">')]],
            [],
            id="a last page that claims the first's address",
        ),
    ],
)
def test_only_a_complete_look_means_gone(sqlite_warehouse, loads, gone):
    sqlite_warehouse.load(snapshot(1, next_url="?page=2"), snapshot(1, OILS, f"{PARTS}?page=2"))
    for pages in loads:
        sqlite_warehouse.load(pages)
    assert [row["title"] for row in sqlite_warehouse.changes(kind="gone")] == gone


def test_files_saved_in_one_sitting_under_one_address_do_not_replace_each_other(sqlite_warehouse, tmp_path):
    for minutes, prices in enumerate([STOCK, OILS]):
        (path := tmp_path / f"{minutes}.html").write_bytes(listing(prices))
        os.utime(path, (0, day(1, minutes).timestamp()))
    assert sqlite_warehouse.load(tmp_path, url=PARTS).changes == {"new": 7}


def test_an_offer_is_gone_when_its_last_listing_drops_it(sqlite_warehouse, seen, item, story):
    disc, cap = item("Disc"), item("Cap")
    pages = [
        seen(1, [disc, cap]),
        seen(1, [disc, cap], SALE),
        seen(2, [disc], SALE),
        seen(3, [disc]),
        seen(4, [disc], SALE),
    ]
    for page in pages:
        store(sqlite_warehouse, [page])
    assert story(sqlite_warehouse) == [(3, "gone", "Cap")]


def test_moving_to_another_category_is_no_change(sqlite_warehouse, seen, item, story):
    disc, cap = item("Disc"), item("Cap")
    for page in [seen(1, [disc, cap]), seen(2, [disc]), seen(2, [cap], SALE, minutes=5)]:
        store(sqlite_warehouse, [page])
    assert story(sqlite_warehouse) == []


def test_a_listing_that_nobody_looks_at_does_not_hold_an_offer_for_ever(sqlite_warehouse, seen, item):
    disc, cap = item("Disc"), item("Cap")
    report = store(sqlite_warehouse, [seen(1, [cap], SALE), seen(60, [disc, cap]), seen(61, [disc])])
    assert report.changes == {"new": 2, "gone": 1}


def test_a_tracked_product_is_gone_when_its_page_is(warehouse, seen, item, story):
    cap = item("Cap")
    store(warehouse, [seen(1, [cap], cap.url, kind="detail"), seen(3, [cap], cap.url, kind="detail")])
    with warehouse._write() as connection:
        looks.record_missing(connection, 1, cap.url, day(2))
    assert story(warehouse) == [(2, "gone", "Cap"), (3, "back", "Cap")]


def test_a_sold_out_badge_comes_and_goes(sqlite_warehouse, seen, item):
    states = [None, "InStock", "OutOfStock", None]
    store(sqlite_warehouse, [seen(number, [item("Cap", availability=state)]) for number, state in enumerate(states, 1)])
    assert [(row["at"].day, row["availability"]) for row in sqlite_warehouse.changes(kind="stock")] == [
        (3, "OutOfStock"),
        (4, "InStock"),
    ]


def test_taking_turns_between_a_list_and_a_product_page_is_no_change(sqlite_warehouse, seen, item, story):
    own = item("Cap", "12", availability="OutOfStock", shipping=Decimal(3), brand="Tern")
    for number in (1, 2, 3):
        store(sqlite_warehouse, [seen(number, [item("Cap")]), seen(number, [own], own.url, 5, "detail")])
    assert story(sqlite_warehouse) == []
    assert sqlite_warehouse.sql("SELECT price, shipping, brand, availability FROM product") == [
        {"price": 10, "shipping": 3, "brand": "Tern", "availability": "OutOfStock"}
    ]


@pytest.mark.parametrize(
    ("price", "currency", "flag"),
    [("1000", "USD", "hundredfold"), ("0.10", "USD", "hundredfold"), ("8", "EUR", "currency")],
)
def test_a_jump_is_flagged_and_not_a_price_change(warehouse, seen, item, story, price, currency, flag):
    store(warehouse, [seen(1, [item("Cap"), item("Disc")])])
    report = store(warehouse, [seen(2, [item(title, price, currency=currency) for title in ("Cap", "Disc")])])
    assert story(warehouse) == []
    assert flag in report.warnings[0]
    assert warehouse.shops()[0]["health"] == "flagged"
    assert [row["flag"] for row in warehouse.sql("SELECT flag FROM product")] == [flag, flag]

    store(warehouse, [seen(3, [item("Cap"), item("Disc", "9")])])
    assert [(row["title"], row["previous_price"]) for row in warehouse.changes(kind="price")] == [("Disc", 10)]
    assert warehouse.shops()[0]["health"] != "flagged"


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEBOMINER_SEEDS", 7))))
def test_any_order_of_loading_gives_the_same_history(new_sqlite_db, seen, item, seed):
    chance = random.Random(seed)

    def product(number):
        return item(
            chance.choice([f"Part {number}"] * 5 + [f"Part {number} Plus", "Namesake"]),
            chance.choice(["10", "10", "10", "12", "1000", None]),
            chance.choice([f"/p/{number}"] * 4 + [f"/new/{number}0", "/shared"]),
            sku=chance.choice([None, str(number)]),
            availability=chance.choice([None, None, "OutOfStock"]),
            currency=chance.choice(["USD"] * 9 + ["EUR"]),
        )

    pages = []
    for number in (1, 2, 3, 12, 50):
        for url in chance.sample([PARTS, SALE], chance.randint(1, 2)):
            pages.append(seen(number, [product(n) for n in chance.sample(range(5), 3)], url, chance.choice([0, 5])))
        own = product(chance.randrange(5))
        pages.append(seen(number, [own], own.url, chance.choice([0, 9]), "detail"))
    pages.sort(key=lambda page: page.at)
    results = []
    for loads in ([pages], [[page] for page in pages], [[page] for page in chance.sample(pages, len(pages))]):
        with Warehouse(new_sqlite_db()) as warehouse:
            for load in loads:
                store(warehouse, load)
            results.append(facts(warehouse))
    assert results[0] == results[1] == results[2]


def test_changes_come_as_arrow_batches_too(warehouse, monkeypatch):
    monkeypatch.setattr(change_batches, "_ROWS", 3)
    for number, prices in enumerate([STOCK, without(CAP), STOCK | {CAP: "9.995"}], 1):
        warehouse.load(snapshot(number, prices))
    for number, price in enumerate(["999999999.999999", "123456789012.345", "0.000001", "1.005", "4e14"], 1):
        product = Product(title="Tab\tand line\nend", price=Decimal(price), availability="Soon, maybe" * (number == 5))
        warehouse.load_products([product], shop=f"odd {number}", at=day(3, number))
    batches = list(warehouse.change_batches())
    rows = [row for batch in batches for row in batch.to_pylist()]
    assert len(batches) > 1
    assert sorted(rows, key=itemgetter("at", "title", "kind")) == warehouse.changes()
    assert warehouse.change_batches("disc", kind="gone").read_all().num_rows == 0


def test_an_old_page_replays_only_the_beginning_of_a_history(sqlite_warehouse, seen, item, monkeypatch):
    pages = [seen(number, [item("Cap", str(10 + number // 4))]) for number in range(1, 60)]
    store(sqlite_warehouse, pages[1:])
    played, play = [], Timeline.play
    monkeypatch.setattr(Timeline, "play", lambda self, seen, looks: played.extend(seen) or play(self, seen, looks))
    store(sqlite_warehouse, pages[:1])
    assert len(played) < 10
    assert [(row["at"], row["price"]) for row in sqlite_warehouse.history()] == [
        (day(max(1, 4 * step)), 10 + step) for step in range(15)
    ]


def test_a_shop_s_canonical_links_show_which_parameters_choose_nothing(sqlite_warehouse):
    def linking(track, url):
        return Snapshot(re.sub(rb'(/p/[a-z-]+)"', rb'\1?track_id=%d"' % track, listing()), url, day(1, track))

    sqlite_warehouse.load(linking(1, PARTS), linking(2, SALE))
    assert len(sqlite_warehouse.search()) == 8
    own = "https://parts.example/p/tern-fuel-cap"
    body = f'<link rel="canonical" href="{own}"><h1>{CAP}</h1><p class="price">$9.50</p><button>Add to cart</button>'
    sqlite_warehouse.load(Snapshot(body.encode(), f"{own}?track_id=1", day(1, 5)))
    assert (len(sqlite_warehouse.search()), len(sqlite_warehouse.changes())) == (4, 4)
