"""A product page's stock, SKU, GTIN and brand."""

import json
from decimal import Decimal

import pytest

from webominer import extract

CART = "<button>Add to cart</button>"
FORMS = [
    {"id": 501001, "title": "Small", "price": 2950, "barcode": "4006381333931", "available": False},
    {"id": 501002, "title": "Large", "price": 2950, "barcode": "036000291452", "compare_at_price": 3900},
]
STATE = f"<script>var product = {json.dumps({'title': 'Tallow Desk Lamp', 'price': 2950, 'variants': FORMS})}</script>"


def own(markup, address="tallow-desk-lamp", foot=""):
    page = extract(
        '<title>Tallow Desk Lamp</title><meta property="og:type" content="product"><main><img src="/lamp.jpg">'
        f'<h1>Tallow Desk Lamp</h1><p class="price">€29.50</p>{markup}<h2>Description</h2>'
        f"<p>A brass lamp with a linen shade, a dimmer and two metres of cable.</p></main><div>{foot}</div>",
        f"https://shop.example/{address}",
    )
    assert page.kind == "detail"
    return page.products[0]


@pytest.mark.parametrize(
    ("markup", "availability"),
    [
        ('<span class="button button_sold_out">Sold Out</span>', "OutOfStock"),
        ("<p>0 units in stock</p>", "OutOfStock"),
        ('<p class="stock">Back in March</p>', "OutOfStock"),
        ('<link itemprop="availability" href="https://schema.org/OutOfStock">', "OutOfStock"),
        (f"<h4>Imagen no disponible</h4>{CART}", "InStock"),
        (f"<p>Not available in your store</p>{CART}", "InStock"),
        (f'<ul class="sizes"><li><label>S - Sold out</label></li></ul>{CART}', "InStock"),
        (f'<style>.badge {{ display: none }}</style><span class="badge">Sold out</span>{CART}', "InStock"),
        (f"<p>Expected in stock 12 March</p>{CART}", "PreOrder"),
        (f"<ul><li>Availability: Out of stock</li></ul>{CART}", "OutOfStock"),
        (f"<p><b>Availability:</b> Out of stock</p>{CART}", "OutOfStock"),
        ("", None),
    ],
)
def test_stock(markup, availability):
    assert own(markup).availability == availability


@pytest.mark.parametrize(
    ("markup", "sku"),
    [
        ("<p>SKU: TL-204</p>", "TL-204"),
        ("<p>Product 6/28</p>", None),
        ('<p>Item <b class="product-number">6/28</b></p>', None),
        ("<p>Ref: <b>4.5</b></p>", None),
        ('<input type="hidden" name="product_id" value="8812">', "8812"),
    ],
)
def test_sku(markup, sku):
    assert own(markup + CART, foot="<p>Postal code: 75011</p><p>Unit No. 1204, Mill Road</p>").sku == sku


@pytest.mark.parametrize(
    ("address", "gtin"), [("tallow-desk-lamp?variant=501002", "036000291452"), ("tallow-desk-lamp", "4006381333931")]
)
def test_the_gtin_and_the_old_price_of_a_variant(address, gtin):
    product = own(CART + STATE, address)
    assert (product.gtin, product.old_price) == (gtin, Decimal(39))


@pytest.mark.parametrize(
    ("markup", "brand"),
    [
        ('<p>Brand: <a href="/halden">Halden</a></p>', "Halden"),
        ('<p class="brand"><a href="#">Let us know</a></p>', None),
        ("<p>Manufacturer warranty: Two years</p>", None),
    ],
)
def test_brand(markup, brand):
    assert own(markup + CART).brand == brand
