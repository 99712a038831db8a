import pytest

from tests.warehouse.records import store
from webominer import addresses


def offers(warehouse):
    return warehouse.sql("SELECT count(*) AS n FROM offer")[0]["n"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"path": "/p/1?utm_source=a&gclid=1"}, {"path": "/p/1?utm_source=b"}),
        ({"path": "/p/1?zq=81723"}, {"path": "/p/1?zq=99120"}),
        ({"path": "/old/disc.html"}, {"path": "/catalog/771/brake-disc"}),
        ({"path": "/p/1"}, {"path": "/p/1", "title": "Vented rotor, 280 mm"}),
        ({"path": "/a", "sku": "71"}, {"path": "/b", "sku": "71", "title": "Brake Disc 280 mm"}),
        ({"path": "/p/1", "sku": "71"}, {"path": "/p/1", "sku": "X-71"}),
        ({"path": "/p/1", "seller": "Ash"}, {"path": "/p/1", "seller": "Birch"}),
        ({"url": None, "image": "https://parts.example/1.jpg"}, {"url": None, "image": "https://parts.example/2.jpg"}),
    ],
)
def test_an_offer_keeps_its_history(sqlite_warehouse, seen, item, story, before, after):
    for number, (price, fields) in enumerate([("58", before), ("49", after)], 1):
        store(sqlite_warehouse, [seen(number, [item(**{"title": "Brake Disc", "price": price} | fields)])])
    assert story(sqlite_warehouse) == [(2, "price", after.get("title", "Brake Disc"))]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"path": "/shirt?variant=1"}, {"path": "/shirt?variant=2"}),
        ({"path": "/a", "sku": "1"}, {"path": "/b", "sku": "2"}),
        ({"path": "/a", "sku": "1"}, {"path": "/b", "sku": "1", "title": "Garden Hose"}),
        ({"condition": "new"}, {"condition": "used"}),
    ],
)
def test_a_different_thing_does_not_inherit_a_history(sqlite_warehouse, seen, item, story, before, after):
    for number, (price, fields) in enumerate([("58", before), ("49", after)], 1):
        store(sqlite_warehouse, [seen(number, [item(**{"title": "Shirt", "price": price} | fields)])])
    assert sorted(kind for _, kind, _ in story(sqlite_warehouse)) == ["gone", "new"]


@pytest.mark.parametrize(
    ("small", "large"),
    [
        ({"title": "Oil 1 l"}, {"title": "Oil 5 l"}),
        ({"title": "Oil 1 l", "sku": "7"}, {"title": "Oil 5 l", "sku": "7"}),
        ({"sku": "7-1"}, {"sku": "7-5"}),
        ({"path": "/oil?size=1"}, {"path": "/oil?size=5"}),
        ({"path": "/oil#one"}, {"path": "/oil#five"}),
        ({"seller": "Ash"}, {"seller": "Birch"}),
        ({"image": "https://parts.example/1.jpg"}, {"image": "https://parts.example/5.jpg"}),
    ],
)
def test_variants_stay_apart(sqlite_warehouse, seen, item, story, small, large):
    small, large = (
        item(**{"title": "Oil", "path": "/oil", "price": p} | fields) for p, fields in (("8", small), ("30", large))
    )
    for number, products in enumerate([[small, large], [large, small], [large]], 1):
        store(sqlite_warehouse, [seen(number, products)])
    assert story(sqlite_warehouse) == [(3, "gone", small.title)]
    assert [row["price"] for row in sqlite_warehouse.sql("SELECT price FROM product")] == [30]


@pytest.mark.parametrize(
    "paths",
    [
        ("/p/disc", "/p/disc"),
        ("/collections/sale/products/disc", "/products/disc"),
        ("/brakes/disc-71.html", "/sale/disc-71.html"),
        ("/info.php?cPath=1&products_id=5", "/info.php?products_id=5&cPath=2"),
    ],
)
def test_a_product_in_two_categories_is_one_offer(sqlite_warehouse, seen, item, paths):
    urls = ("https://parts.example/brakes", "https://parts.example/sale")
    store(sqlite_warehouse, [seen(1, [item("Disc", path=path)], url) for path, url in zip(paths, urls, strict=True)])
    assert offers(sqlite_warehouse) == 1


@pytest.mark.parametrize(
    "paths", [("/?page=disc", "/?page=pad"), ("/show.php?ref=1", "/show.php?ref=2"), ("/", "/"), ("/p", "/p")]
)
def test_different_products_pages_are_never_one_offer(sqlite_warehouse, seen, item, paths):
    products = [item(title, path=path) for title, path in zip(("Brake Disc", "Brake Pad"), paths, strict=True)]
    store(sqlite_warehouse, [seen(1, [one], one.url, minutes, "detail") for minutes, one in enumerate(products)])
    assert offers(sqlite_warehouse) == 2


def test_namesakes_on_different_pages_are_two_offers(sqlite_warehouse, seen, item, story):
    for number in (1, 2):
        first = seen(
            number,
            [item("Dune", "8", "/dune_12/index.html")],
            "https://parts.example/all",
            next_url="https://parts.example/all?page=2",
        )
        second = seen(
            number, [item("Dune", "30", "/dune_77/index.html")], "https://parts.example/all?page=2", minutes=1
        )
        store(sqlite_warehouse, [first, second])
    assert (offers(sqlite_warehouse), story(sqlite_warehouse)) == (2, [])


def test_a_late_snapshot_joins_two_offers_and_a_users_link_survives(warehouse, seen, item, story):
    store(warehouse, [seen(1, [item("Disc", path="/a")]), seen(3, [item("Rotor", "12", "/b")])])
    warehouse.load_products([item("Quite another name")], shop="rival", at="2025-01-01")
    ids = {row["title"]: row["id"] for row in warehouse.sql("SELECT id, title FROM offer")}
    warehouse.link(ids["Rotor"], ids["Quite another name"])

    store(warehouse, [seen(2, [item("Rotor", path="/a")])])

    assert story(warehouse) == [(3, "price", "Rotor")]
    assert [sorted(row.values()) for row in warehouse.sql("SELECT left_id, right_id FROM match_decision")] == [
        [ids["Disc"], ids["Quite another name"]]
    ]


@pytest.mark.parametrize(
    ("url", "is_first"),
    [
        ("http://www.a.example/shoes/", True),
        ("https://a.example/shoes?page=1&utm_source=x", True),
        ("https://a.example/shoes?sort=price&p=3", False),
        ("https://a.example/shoes/page/2/", False),
        ("https://a.example/shoes/page-2.html", False),
        ("https://a.example/shoes/index.html", True),
        ("https://a.example/shoes?offset=48", False),
    ],
)
def test_the_pages_of_a_listing_share_its_address(url, is_first):
    assert addresses.listing_address(url) == (addresses.listing_address("https://a.example/shoes")[0], is_first)


def test_a_shop_is_named_by_its_host_and_unusual_port():
    urls = ["https://user:secret@WWW.Shop.example:443/a", "http://127.0.0.1:8001/", "http://[::1]:80/", "/relative"]
    assert list(map(addresses.shop_name, urls)) == ["shop.example", "127.0.0.1:8001", "[::1]", ""]
