import random
import re
from decimal import Decimal
from itertools import pairwise

import pytest

from benchmarks.matching_growth import invented
from tests.matching.stock import BLACK, GTIN, MONITOR, groups, stock
from webominer import Warehouse, WebominerError
from webominer.api import matching as matching_api
from webominer.demo.market import offers
from webominer.demo.shops import SHOPS


@pytest.fixture
def three(warehouse):
    return [stock(warehouse, shop, BLACK)[0] for shop in "abc"]


def test_compare_matches_by_itself_and_each_match_has_a_reason(warehouse):
    a, _ = stock(warehouse, "a", BLACK, MONITOR)
    b, _ = stock(warehouse, "b", "Aurelo AH700B Hush Kopfhörer schwarz", f"{MONITOR} (refurbished)")
    assert len({row["product_id"] for row in warehouse.compare()}) == 3
    first, second = warehouse.matches(b)
    assert (first["product_id"], first["matched_to"], second["matched_to"]) == (a, b, a)
    assert first["score"] >= 0.5
    assert first["reason"].startswith("same model number AH700B")


def test_only_new_and_renamed_offers_are_scored_again(warehouse):
    assert warehouse.match() == 0
    a, _ = stock(warehouse, "a", BLACK, MONITOR)
    (b,) = stock(warehouse, "b", BLACK)
    assert [warehouse.match(), warehouse.match()] == [3, 0]
    stock(warehouse, "b", {"title": BLACK, "price": Decimal(80), "description": "Now cheaper"}, at="2025-01-02")
    assert (warehouse.match(), groups(warehouse)) == (0, [{a, b}])
    assert stock(warehouse, "b", f"{BLACK} (used)", at="2025-01-03") == [b]
    assert (warehouse.match(), groups(warehouse)) == (1, [])


@pytest.mark.parametrize("code", ["20123451", "01234565"])
def test_a_shops_own_short_bar_code_joins_nothing(sqlite_warehouse, code):
    stock(sqlite_warehouse, "a", {"title": "Whole milk", "gtin": code})
    stock(sqlite_warehouse, "b", {"title": "Garden hose", "gtin": code})
    assert groups(sqlite_warehouse) == []


def test_an_offer_that_is_listed_again_stays_with_its_product(sqlite_warehouse):
    (a,), (old,) = stock(sqlite_warehouse, "a", BLACK), stock(sqlite_warehouse, "b", BLACK)
    sqlite_warehouse.match()
    (new,) = stock(sqlite_warehouse, "b", {"title": BLACK, "sku": "again", "price": Decimal(90)}, at="2025-02-01")
    assert groups(sqlite_warehouse) == [{a, old, new}]


def test_the_shops_usual_price_ratio_tells_which_size_is_meant(sqlite_warehouse):
    known = [{"title": title, "price": Decimal(20 + 2 * at)} for at, title in enumerate(invented(30))]
    sizes = [
        {"title": f"Calloway Morning Tide Juice {size} l", "price": Decimal(it)} for size, it in ((1, 10), (2, 15))
    ]
    *_, small, _ = stock(sqlite_warehouse, "a", *known, *sizes)
    dearer = [it | {"price": it["price"] * Decimal("1.5")} for it in known]
    *_, bare = stock(sqlite_warehouse, "b", *dearer, {"title": "Calloway Morning Tide Juice", "price": Decimal(15)})
    assert groups(sqlite_warehouse)[30:] == [{small, bare}]


@pytest.mark.parametrize("prices", [(Decimal(95), Decimal(105)), (None, None)])
def test_a_model_that_a_shop_lists_twice_matches_twice(sqlite_warehouse, prices):
    ids = stock(sqlite_warehouse, "a", *({"title": BLACK, "price": price} for price in prices))
    ids += stock(sqlite_warehouse, "b", BLACK)
    assert groups(sqlite_warehouse) == [set(ids)]


def test_an_equal_title_at_many_times_the_price_waits_in_the_queue(sqlite_warehouse):
    for shop, price in ("a", "41.88"), ("b", "2.99"):
        stock(sqlite_warehouse, shop, {"title": "Calloway Cola Zero 500 ml", "price": Decimal(price)})
    (pair,) = sqlite_warehouse.doubtful_matches()
    assert (groups(sqlite_warehouse), pair["reason"].split("; ")[-1]) == ([], "the prices are far apart")


def test_a_vague_title_does_not_bridge_two_products(warehouse):
    (small,) = stock(warehouse, "a", "Tarnwick Rugged TR10X Portable SSD 1 TB")
    stock(warehouse, "b", "Tarnwick Rugged TR10X Portable SSD")
    (large,) = stock(warehouse, "c", "Tarnwick Rugged TR10X Portable SSD 2 TB")
    assert len(groups(warehouse)) == 1
    assert warehouse.product_id(small) != warehouse.product_id(large)


def test_an_unlink_outlasts_new_offers_and_a_rebuild(warehouse, three):
    a, b, c = three
    warehouse.unlink(a)
    assert groups(warehouse) == [{b, c}]
    stock(warehouse, "d", BLACK)
    warehouse.match(rebuild=True)
    assert warehouse.product_id(b) == warehouse.product_id(c) != warehouse.product_id(a)


def test_linking_again_takes_back_a_whole_unlink(warehouse, three):
    warehouse.unlink(three[0])
    warehouse.link(three[0], three[2])
    assert groups(warehouse) == [set(three)]


def test_a_link_beats_a_veto_and_does_not_shut_others_out(warehouse):
    (a,), (b,) = stock(warehouse, "a", BLACK), stock(warehouse, "b", "Quiet cans, white")
    warehouse.link(b, a)
    (c,) = stock(warehouse, "c", BLACK)
    warehouse.match(rebuild=True)
    assert groups(warehouse) == [{a, b, c}]
    assert warehouse.matches(a)[1]["reason"] == "linked by the user"


@pytest.mark.parametrize("proof", ["link", "gtin"])
def test_a_proven_partner_with_another_title_does_not_keep_a_third_shop_out(sqlite_warehouse, proof):
    fields = {"gtin": GTIN} if proof == "gtin" else {}
    ids = [
        stock(sqlite_warehouse, shop, {"title": title} | fields)[0]
        for shop, title in zip("abc", ("Tarnwick Brake Disc", "Bremsscheibe", "Disque de frein"), strict=True)
    ]
    if proof == "link":
        sqlite_warehouse.link_pairs(pairwise(ids))
    ids += stock(sqlite_warehouse, "d", "Tarnwick Brake Disc")
    assert groups(sqlite_warehouse) == [set(ids)]


def test_of_contradicting_decisions_the_later_holds(warehouse, three):
    a, b, c = three
    warehouse.link(a, b)
    warehouse.link(b, c)
    warehouse.unlink(a, c)
    assert groups(warehouse) == [{b, c}]


def test_removing_a_shop_renames_its_products(warehouse, three):
    warehouse.match()
    warehouse.remove_shop("a")
    assert {(row["product_id"], row["matched_to"]) for row in warehouse.matches()} == {
        (three[1], three[2]),
        (three[1], three[1]),
    }


@pytest.mark.parametrize("decide", [Warehouse.link, Warehouse.unlink])
def test_a_decided_pair_leaves_the_queue(warehouse, decide):
    (a,), (b,) = stock(warehouse, "a", "Kestrix GX 5070 16G Gale"), stock(warehouse, "b", "Kestrix GX 5070 16G Gale V2")
    (pair,) = warehouse.doubtful_matches()
    assert (pair["left_offer_id"], pair["right_offer_id"], pair["linked"]) == (a, b, False)
    assert pair["reason"].endswith('only one says "V2"')
    decide(warehouse, a, b)
    assert warehouse.doubtful_matches() == []


def test_wrong_ids_are_named(sqlite_warehouse):
    (a,) = stock(sqlite_warehouse, "a", BLACK)
    for arguments, message in [((a, 99), "no offer 99"), ((a, 10**30), "no offer"), ((a, a), "two different")]:
        with pytest.raises(WebominerError, match=message):
            sqlite_warehouse.link(*arguments)
    with pytest.raises(WebominerError, match="matched to no other"):
        sqlite_warehouse.unlink(a)


def test_matching_gives_way_to_a_writer_and_catches_up_later(db, monkeypatch):
    monkeypatch.setattr(matching_api, "_SHORT_WAIT", 0.01)
    with Warehouse(db) as writer, Warehouse(db) as reader:
        stock(writer, "a", BLACK)
        stock(writer, "b", BLACK)
        with writer._write():
            assert reader.matches() == []
        assert len(reader.matches()) == 2


def test_undercut_counts_only_what_can_be_bought_in_the_same_currency(warehouse):
    mine, _ = stock(warehouse, "mine", {"title": BLACK, "gtin": GTIN}, MONITOR)
    rivals = {
        "cheap": {"price": Decimal("90.10")},
        "dearer": {"price": Decimal(95)},
        "sold out": {"price": Decimal(50), "availability": "OutOfStock"},
        "abroad": {"price": Decimal(60), "currency": "EUR"},
        "from": {"price": Decimal(70), "price_is_from": True},
    }
    for shop, fields in rivals.items():
        stock(warehouse, shop, {"title": BLACK, "gtin": GTIN} | fields, MONITOR)
    (row,) = warehouse.undercut("mine")
    assert (row["offer_id"], row["rival_shop"], row["difference"], row["share"]) == (
        mine,
        "cheap",
        Decimal("9.9"),
        0.099,
    )
    with pytest.raises(WebominerError, match="no shop is called"):
        warehouse.undercut("nobody")


def test_matching_step_by_step_gives_what_a_rebuild_gives(sqlite_warehouse):
    chance = random.Random(0)
    listed = {shop.name: chance.sample(offers(shop, 12), 20) for shop in SHOPS}
    for day, count in enumerate((8, 18, 20), 1):
        for shop in chance.sample(sorted(listed), 4):
            rows = [{"title": offer.title, "price": offer.price} for offer in listed[shop][:count]]
            stock(sqlite_warehouse, shop, *rows, at=f"2025-01-0{day}")
            sqlite_warehouse.match()
    step_by_step = groups(sqlite_warehouse)
    assert sqlite_warehouse.match(rebuild=True) == 80
    assert groups(sqlite_warehouse) == step_by_step
    articles = {(name, offer.title): (offer.article, offer.refurbished) for name in listed for offer in listed[name]}
    by_product = {(row["product_id"], articles[row["shop"], row["title"]]) for row in sqlite_warehouse.matches()}
    assert len(by_product) == len(step_by_step) > 15


def test_real_graphics_cards_line_up_and_none_is_merged_with_another(sqlite_warehouse, shared):
    for shop in ("ldlc", "materielnet", "rueducommerce", "grosbill"):
        sqlite_warehouse.load(shared / "pages" / "list" / f"{shop}-gpus.html.gz", shop=shop, workers=1)
    # One shop leaves the maker out of some titles; a series, such as TUF or Windforce, belongs to one maker.
    idle = {"edition", "gaming", "exclusivite", "web", "msi", "asus", "gigabyte"}
    cards = {}
    for row in sqlite_warehouse.compare():
        words = frozenset(re.findall(r"\d+|[a-z]+", row["title"].lower()))
        cards.setdefault(words - idle, set()).add(row["product_id"])
    assert [sorted(words) for words, products in cards.items() if len(products) > 1] == []
    assert len(set.union(*cards.values())) == len(cards) == 34
