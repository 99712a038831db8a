import json
from decimal import Decimal
from html import escape

import pytest

import webominer

KETTLE = {
    "id": 501,
    "title": "Brindle Kettle",
    "handle": "brindle-kettle",
    "vendor": "Brindle",
    "body_html": "<p>Boils <b>fast</b>.</p>",
    "images": [{"src": "https://cdn.example/kettle.jpg"}],
    "variants": [
        {"id": 1, "title": "Small", "price": "19.00", "available": False, "sku": "K-S"},
        {"id": 2, "title": "Medium", "price": "24.00", "compare_at_price": "30.00", "available": True, "sku": "K-M"},
        {"id": 3, "title": "Large", "price": "29.00", "available": True, "sku": "K-L"},
    ],
}
TEAPOT = {
    "id": 77,
    "name": "Pot &amp; Lid",
    "permalink": "https://shop.example/product/pot/",
    "sku": "",
    "average_rating": "4.50",
    "review_count": 8,
    "is_in_stock": False,
    "attributes": [{"name": "Glaze", "terms": [{"name": "Blue"}, {"name": "Ash"}]}],
    "prices": {"price": "1250", "regular_price": "1500", "currency_code": "EUR", "currency_minor_unit": 2},
}
SHOPIFY = json.dumps({"products": [KETTLE]})


def test_shopify():
    page = webominer.extract(SHOPIFY, "https://shop.example.ca/en-ca/collections/all/products.json")
    [kettle] = page.products
    assert (page.kind, page.next_url, page.warnings, page.lists) == ("list", None, [], [])
    assert (kettle.price, kettle.old_price, kettle.price_is_from, kettle.currency) == (24, 30, True, "CAD")
    assert kettle.url == "https://shop.example.ca/en-ca/products/brindle-kettle"
    assert (kettle.brand, kettle.description, kettle.availability) == ("Brindle", "Boils fast.", "InStock")
    assert (kettle.variants[0].url, kettle.variants[0].availability) == (f"{kettle.url}?variant=1", "OutOfStock")


def test_a_feed_with_no_hint_of_its_currency_says_so():
    page = webominer.extract(SHOPIFY, "https://shop.example/products.json")
    assert page.products[0].currency is None
    assert "currency" in page.warnings[0]


def test_a_full_page_leads_to_the_next():
    page = webominer.extract(SHOPIFY, "https://shop.example/products.json?limit=1&page=2")
    assert page.next_url == "https://shop.example/products.json?limit=1&page=3"


@pytest.mark.parametrize(("digits", "price"), [(2, "12.50"), (0, "1250"), (3, "1.250")])
def test_woocommerce_counts_minor_units(digits, price):
    record = TEAPOT | {"prices": TEAPOT["prices"] | {"currency_minor_unit": digits}}
    [pot] = webominer.extract(json.dumps([record])).products
    assert (pot.title, pot.price, pot.old_price) == ("Pot & Lid", Decimal(price), Decimal(price) * Decimal("1.2"))
    assert (pot.currency, pot.sku, pot.rating, pot.availability) == ("EUR", "77", 4.5, "OutOfStock")
    assert pot.specifications == {"Glaze": "Blue, Ash"}


@pytest.mark.parametrize("record", [{"product": KETTLE}, TEAPOT])
def test_one_record_is_a_product_page(record):
    assert webominer.extract(json.dumps(record)).kind == "detail"


@pytest.mark.parametrize(
    "saved",
    [
        SHOPIFY.encode("utf-8-sig"),
        SHOPIFY.encode("utf-16"),
        json.dumps(json.loads(SHOPIFY), indent=2).replace("\n", "\r\n"),
        f"<html><head></head><body><pre>{escape(SHOPIFY)}</pre></body></html>",
    ],
    ids=["byte order mark", "utf-16", "indented", "from a browser"],
)
def test_saved_forms(saved):
    assert [product.price for product in webominer.extract(saved).products] == [24]


@pytest.mark.parametrize("body", ['{"products": []}', "[]", '{"error": "no"}', SHOPIFY[:-40]])
def test_empty_other_and_cut_off_json_gives_no_products_and_a_warning(body):
    page = webominer.extract(body)
    assert (page.kind, page.products, bool(page.warnings)) == ("other", [], True)
