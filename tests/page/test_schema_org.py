"""Embedded data, against the specifications of schema.org and Open Graph."""

import json
from datetime import date
from decimal import Decimal

import pytest

from webominer import Warehouse, extract
from webominer.page.content import read_content
from webominer.page.embedded import EmbeddedData

URL = "https://shop.example/tallow-desk-lamp"
GROUP = {"@type": "ProductGroup", "@id": "#lamp", "name": "Tallow Desk Lamp", "brand": "Tallow"}


def product_of(*things):
    data = f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'
    return extract(f"{data}<h1>Tallow Desk Lamp</h1><button>Add to cart</button>", URL).products[0]


def lamp(*specifications, currency="EUR", fields=(), **offer):
    offer = {"@type": "Offer", "priceCurrency": currency, "priceSpecification": specifications, **offer}
    return {"@type": "Product", "name": "Tallow Desk Lamp", "offers": offer, **dict(fields)}


def spec(price, kind=None, **more):
    return {"@type": "UnitPriceSpecification", "price": price, **({"priceType": kind} if kind else {}), **more}


def rate(value, currency):
    return {"shippingRate": {"value": value, "currency": currency}}


LITRE = {"value": 1, "unitCode": "LTR"}


@pytest.mark.parametrize(
    ("thing", "expected"),
    [
        (lamp(spec(50, "RegularPrice"), spec(40, "https://schema.org/SalePrice")), {"price": 40, "old_price": 50}),
        (lamp(spec(50, {"@id": "https://schema.org/ListPrice"}), spec(40)), {"price": 40, "old_price": 50}),
        (lamp(spec(40, "SalePrice", validThrough="2001-01-01"), spec(50, "RegularPrice")), {"price": 50}),
        (lamp(spec(80, referenceQuantity=LITRE), spec(40)), {"price": 40}),
        (lamp(spec(40, referenceQuantity={"value": 1, "unitCode": "C62"})), {"price": 40, "unit": None}),
        (lamp(spec(40, referenceQuantity={"value": 0.5, "unitCode": "LTR", "valueReference": LITRE})), {"price": 40}),
        (lamp({"@type": "DeliveryChargeSpecification", "price": 5}, spec(40)), {"price": 40, "shipping": 5}),
        (lamp(spec(30, eligibleQuantity={"minValue": 10}), spec(40)), {"price": 40}),
        (lamp(spec(4, priceComponentType="Installment"), spec(40)), {"price": 40}),
        (lamp(spec(33, valueAddedTaxIncluded=False), spec(40, valueAddedTaxIncluded=True)), {"price": 40}),
        (lamp(price=40, shippingDetails=rate(900, "JPY")), {"shipping": None}),
        (lamp(price=40, shippingDetails=[rate(900, "JPY"), rate(6, "EUR")]), {"shipping": 6}),
        (lamp(price="12.500", currency="KWD"), {"price": Decimal("12.5"), "currency": "KWD"}),
        (lamp(price=2500, currency="XPF"), {"price": 2500, "currency": "XPF"}),
        (lamp(price=40, fields={"gtin": "https://id.example/01/04006381333931"}), {"gtin": "04006381333931"}),
        (lamp(price=40, fields={"isbn": "0-8044-2957-X"}), {"gtin": "9780804429573"}),
    ],
)
def test_offers(thing, expected):
    product = product_of(thing)
    assert {name: getattr(product, name) for name in expected} == expected


@pytest.mark.parametrize("groups", [[GROUP], []], ids=["by reference", "inline"])
def test_variants_that_name_their_group_are_one_product(groups):
    group = {"@id": "#lamp"} if groups else GROUP
    forms = [lamp(price=n, fields={"name": f"{n} cm", "sku": f"T-{n}", "isVariantOf": group}) for n in (50, 40)]
    product = product_of(*groups, *forms)
    assert (product.price, product.price_is_from, product.brand) == (40, True, "Tallow")
    assert [(each.sku, each.price) for each in product.variants] == [("T-50", 50), ("T-40", 40)]


@pytest.mark.parametrize(
    ("sale", "prices"),
    [
        ({":amount": "40.00"}, (40, 50)),
        ({":amount": "0"}, (50, None)),
        ({":amount": "40.00", "_dates:end": "2001-01-31T23:59"}, (50, None)),
        ({":amount": "40.00", "_dates:start": "2999-01-01"}, (50, None)),
    ],
)
def test_open_graph_sale_prices(sale, prices):
    tags = {"og:type": "product", "product:price:amount": "50.00", "product:price:currency": "EUR"}
    tags |= {f"product:sale_price{name}": value for name, value in sale.items()}
    head = "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())
    product = EmbeddedData(read_content(head)).open_graph.product
    assert (product.price, product.old_price) == prices


def test_a_sale_is_judged_by_the_day_on_which_the_page_was_saved(tmp_path):
    sale = spec(40, "SalePrice", validFrom="2020-03-01", validThrough="2020-03-31")
    data = f'<script type="application/ld+json">{json.dumps(lamp(sale, spec(50, "RegularPrice")))}</script>'
    html = f"{data}<h1>Tallow Desk Lamp</h1><button>Add to cart</button>"
    days = date(2020, 2, 29), date(2020, 3, 31), date(2020, 4, 1)
    assert [extract(html, URL, at=day).products[0].price for day in days] == [50, 40, 50]
    (saved := tmp_path / "lamp-2020-03-31.html").write_text(html)
    with Warehouse(tmp_path / "shop.db") as warehouse:
        warehouse.load(saved, url=URL)
        assert [offer["price"] for offer in warehouse.search()] == [40]


@pytest.mark.parametrize(("limit", "value"), [("state.MOST_ITEMS", 5), ("scripts.LONGEST_LITERAL", 400)])
def test_a_limit_that_loses_products_cuts_the_page_short(limit, value, monkeypatch):
    lamps = ", ".join(f"{{name: 'Brass lamp number {n}', price: '19.50', url: '/p/{n}'}}" for n in range(9))
    html = f"<script>state = {{products: [{lamps}]}}</script>"
    assert (len(extract(html, URL).products), extract(html, URL).cut_short) == (9, False)
    monkeypatch.setattr(f"webominer.page.embedded.{limit}", value)
    page = extract(html, URL)
    assert 3 <= len(page.products) < 9
    assert page.cut_short
    assert "Some products may be missing" in page.warnings[0]
