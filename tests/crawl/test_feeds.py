"""Platforms' product feeds, and a catalogue's address."""

import gzip
import json
import re
from urllib.parse import parse_qsl

import pytest

from tests.crawl.site import Reply, changes, expected, listing, offers, page, price, title
from webominer.crawl import extract_mirror, refresh

SHOPIFY = '<script src="/cdn/shop/t/1/theme.js"></script><script>Shopify.currency = {"active":"GBP"};</script>'
WOOCOMMERCE = '<link rel="stylesheet" href="/wp-content/plugins/woocommerce/a.css">'
PATHS = {SHOPIFY: "/products.json", WOOCOMMERCE: "/wp-json/wc/store/v1/products"}


def serve(site, platform, numbers):
    def reply(request):
        path, _, query = request.path.partition("?")
        if path != PATHS[platform]:
            return Reply(status=404)
        asked = {name: int(value) for name, value in parse_qsl(query)}
        size = asked.get("limit") or asked["per_page"]
        shown = numbers[size * (asked.get("page", 1) - 1) :][:size]
        if platform == SHOPIFY:
            body = {
                "products": [
                    {
                        "id": n,
                        "handle": str(n),
                        "title": title(n),
                        "variants": [{"id": n, "price": price(n), "available": True}],
                    }
                    for n in shown
                ]
            }
        else:
            prices = {"currency_code": "GBP", "currency_minor_unit": 2}
            body = [
                {
                    "id": n,
                    "name": title(n),
                    "permalink": f"{site.url}/products/{n}",
                    "prices": prices | {"price": price(n).replace(".", "")},
                }
                for n in shown
            ]
        return Reply(json.dumps(body), headers={"Content-Type": "application/json"})

    site.fallback = reply


@pytest.mark.parametrize(("platform", "count"), [(SHOPIFY, 251), (WOOCOMMERCE, 101)], ids=["shopify", "woocommerce"])
def test_a_platforms_feed_completes_the_shop(site, store, run, platform, count):
    site.pages = {"/": listing(range(1, 7), head=platform).replace("/item/", "/products/")}
    serve(site, platform, range(1, count + 1))
    assert run(site.url).ok
    assert offers(store) == expected(range(1, count + 1))
    assert {row["currency"] for row in store.sql("SELECT currency FROM product")} == {"GBP"}
    serve(site, platform, range(1, count))  # its last page is now full
    assert (run(site.url).warnings, changes(store)) == ((), [("gone", title(count))])


@pytest.mark.parametrize(
    "link", [r'data-sku="AB-\1" href="/products/\1"', r'href="/collections/all/products/\1?variant=\1"']
)
def test_a_product_on_a_list_and_in_the_feed_is_one_offer(site, store, run, link):
    site.pages = {"/": re.sub(r'href="/item/(\d+)"', link, listing(range(101, 107), head=SHOPIFY))}
    serve(site, SHOPIFY, range(101, 109))
    for _ in range(2):
        assert run(site.url).warnings == ()
    assert (offers(store), changes(store)) == (expected(range(101, 109)), [])


@pytest.mark.parametrize("again", ["correction", "mirror", "upgrade"])
def test_reading_a_shop_again_keeps_its_feeds_currency_and_offers(site, store, run, again):
    cards = re.sub(r'href="/item/(\d+)"', r'href="/products/\1?variant=\1"', listing(range(101, 107), head=SHOPIFY))
    site.pages = {"/": cards}
    serve(site, SHOPIFY, range(101, 352))
    shop = run(site.url).shop
    assert offers(store) == expected(range(101, 352))
    if again == "upgrade":
        with store._write() as connection:
            connection.exec_driver_sql("UPDATE page SET reader = '0|'")
        run(site.url)
    else:
        store.correct_shop(shop, '[title]\nselector = "h3"') if again == "correction" else extract_mirror(store)
    assert {row["currency"] for row in store.sql("SELECT currency FROM observation")} == {"GBP"}
    assert (offers(store), changes(store)) == (expected(range(101, 352)), [])


def test_feeds_are_tried_where_no_page_shows_products_and_robots_txt_allows(site, store, run):
    site.pages = {"/": page("<p>Welcome to the shop.</p>"), "/robots.txt": "User-agent: *\nDisallow: /products.json"}
    serve(site, SHOPIFY, range(5))
    assert run(site.url).status == "failed"
    del site.pages["/robots.txt"]
    assert (run(site.url).status, offers(store)) == ("done", expected(range(5)))


def merchant_feed(numbers, prices):
    items = "".join(
        f"<item><g:id>S{n}</g:id><title>{title(n)}</title><g:price>{prices.get(n) or price(n)} GBP</g:price></item>"
        for n in numbers
    )
    return f'<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'


def table(numbers, prices):
    return "id\ttitle\tprice\n" + "".join(f"S{n}\t{title(n)}\t{prices.get(n) or price(n)} GBP\n" for n in numbers)


@pytest.mark.parametrize("written", [merchant_feed, table, lambda *given: gzip.compress(table(*given).encode())])
def test_a_catalogues_address_is_crawled_and_refreshed(site, store, run, written):
    def publish(*given):
        site.pages["/feed"] = Reply(written(*given), headers={"Content-Type": "application/octet-stream"})

    publish(range(6), {})
    assert (run(f"{site.url}/feed").products, offers(store)) == (6, expected(range(6)))
    publish(range(5), {1: "15.00"})
    assert refresh(store, workers=1)[0].ok
    assert changes(store) == [("gone", title(5)), ("price", title(1))]
    site.pages["/feed"] = page("<p>Something went wrong.</p>")
    assert (refresh(store, workers=1)[0].status, len(offers(store))) == ("failed", 5)
