import json
from decimal import Decimal
from html import escape

import pytest

import webominer
from webominer.page.content import read_content
from webominer.page.embedded import EmbeddedData
from webominer.page.embedded.literals import read_literal

URL = "https://shop.example/lamps"
NAMES = [f"Tallow {name} Lamp" for name in "Desk Floor Wall Reading Porch Attic Cellar Garden Studio".split()]
PRICES = [Decimal(f"{21 + 13 * n}.50") for n in range(len(NAMES))]


def records(count=4, **changes):
    return [
        {"id": 7000 + n, "name": NAMES[n], "url": f"/p/{n}", "price": float(PRICES[n]), "brand": {"name": "Wickford"}}
        | {key: change(n) for key, change in changes.items()}
        for n in range(count)
    ]


def cards(count=4, name=NAMES.__getitem__, attributes=lambda n: ""):
    return "".join(
        f'<li class="product" {attributes(n)}><a href="/p/{n}"><img src="/{n}.jpg" alt=""><h3>{name(n)}</h3></a>'
        f'<span class="price">${PRICES[n]}</span></li>'
        for n in range(count)
    ).join(("<h1>Lamps</h1><ul>", "</ul>"))


def script(text, attributes=""):
    return f"<script {attributes}>{text}</script>"


def state(value):
    return script(json.dumps(value), 'type="application/json"')


def linked_data(value):
    return script(value if isinstance(value, str) else json.dumps(value), 'type="application/ld+json"')


def flattened(value, key=lambda name, add: name):
    table = []

    def add(part):
        table.append(None)
        place = len(table) - 1
        if isinstance(part, dict):
            table[place] = {key(name, add): add(each) for name, each in part.items()}
        else:
            table[place] = [add(each) for each in part] if isinstance(part, list) else part
        return place

    add(value)
    return json.dumps(table)


def flight(value):
    row = f"1:I[42]\n2b:{json.dumps(['$', 'div', None, value])}\n"
    return "".join(script(f"self.__next_f.push([1,{json.dumps(part)}])") for part in (row[:150], row[150:]))


def apollo():
    cache = {f"Product:{each['id']}": each | {"brand": {"__ref": "Brand:1"}} for each in records()}
    return {"ROOT_QUERY": {"search": [{"__ref": key} for key in cache]}, "Brand:1": {"name": "Wickford"}, **cache}


LITERALS = ",".join(f"{{name:'{NAMES[n]}',url:'/p/{n}',price:{PRICES[n]},brand:BRAND,on:f(1,2),}}" for n in range(4))
CARRIERS = {
    "next data": state({"props": {"pageProps": {"results": records()}}}),
    "json in a string": state({"data": json.dumps({"results": records()})}),
    "assignment": script(f"var a = 1; window.STATE = {json.dumps({'results': records()})}; start();"),
    "JSON.parse": script(f"window.STATE = JSON.parse({json.dumps(json.dumps({'results': records()}))})"),
    "literal": script(f"layer.push({{items: [/* all */{LITERALS.replace('BRAND', repr('Wickford'))}]}})"),
    "flight": flight({"results": records()}),
    "nuxt 2": script(f'window.__NUXT__=(function(a,BRAND){{return {{list:[{LITERALS}]}}}}(null,"Wickford"));'),
    "nuxt 3": script(flattened({"list": records()}), 'type="application/json" id="__NUXT_DATA__"'),
    "router": script(
        "window.context.streamController.enqueue("
        f"{json.dumps(flattened({'list': records()}, lambda name, add: f'_{add(name)}'))});"
    ),
    "apollo": script(f"window.__APOLLO_STATE__ = {json.dumps(apollo())}"),
    "attribute": f'<div data-page="{escape(json.dumps({"results": records()}))}"></div>',
    "json-ld": linked_data(
        {
            "@type": "ItemList",
            "itemListElement": [
                {"item": {"@type": "Product", **each, "price": None, "offers": {"price": each["price"]}}}
                for each in records()
            ],
        }
    ),
}


@pytest.mark.parametrize("carrier", CARRIERS)
def test_data_supplies_a_listing_that_the_markup_lacks(carrier):
    page = webominer.extract(CARRIERS[carrier], URL)
    assert page.kind == "list"
    assert [(each.title, each.price, each.brand, each.url) for each in page.products] == [
        (NAMES[n], PRICES[n], "Wickford", f"https://shop.example/p/{n}") for n in range(4)
    ]


@pytest.mark.parametrize("carrier", sorted(CARRIERS.keys() - {"attribute"}))
def test_data_fills_the_cards(carrier):
    assert [each.brand for each in webominer.extract(CARRIERS[carrier] + cards(), URL).products] == ["Wickford"] * 4


def test_json_on_a_card_fills_it():
    html = cards(attributes=lambda n: f'data-track="{escape(json.dumps(records()[n]))}"')
    assert [each.brand for each in webominer.extract(html, URL).products] == ["Wickford"] * 4


def test_the_visible_price_wins_and_agreement_adds_confidence():
    plain, agreeing, stale = (
        webominer.extract(data + cards(), URL).products
        for data in ("", state(records()), state(records(price=lambda n: 999.5)))
    )
    assert [each.price for each in stale] == PRICES[:4]
    assert agreeing[0].confidence > plain[0].confidence > stale[0].confidence


def test_a_cut_title_is_made_whole():
    html = state(records()) + cards(name=lambda n: f"{NAMES[n][:-3]}…")
    assert [each.title for each in webominer.extract(html, URL).products] == NAMES[:4]


def test_namesakes_are_told_apart_by_address():
    data = records(name=lambda n: "Tallow Lamp", sku=lambda n: f"TL-{n}")
    html = state(data[::-1]) + cards(name=lambda n: "Tallow Lamp")
    assert [each.sku for each in webominer.extract(html, URL).products] == ["TL-0", "TL-1", "TL-2", "TL-3"]


def cents(n):
    return int(PRICES[n] * 100)


def test_whole_numbers_that_may_be_cents_are_refused():
    assert webominer.extract(state(records(price=cents)), URL).products == []


@pytest.mark.parametrize(
    "changes",
    [
        {"price": cents, "priceText": lambda n: f"${PRICES[n]}"},
        {"price": lambda n: {"centAmount": cents(n), "fractionDigits": 2}},
        {"price": lambda n: {"current": {"value": str(PRICES[n])}, "was": {"value": "999.00"}}},
    ],
)
def test_cents_are_read_where_the_data_shows_them(changes):
    assert [each.price for each in webominer.extract(state(records(**changes)), URL).products] == PRICES[:4]


def test_a_price_that_repeats_the_old_one_gives_way():
    data = records(price=lambda n: {"itemPrice": "$999.00", "linePrice": f"${PRICES[n]}", "wasPrice": "$999.00"})
    assert [each.price for each in webominer.extract(state(data), URL).products] == PRICES[:4]


def test_rival_prices_with_no_card_to_choose_by_are_refused():
    data = records(price=lambda n: [{"type": "a", "price": "19.50"}, {"type": "b", "price": str(PRICES[n])}])
    assert [each.price for each in webominer.extract(state(data), URL).products] == [None] * 4


def test_the_first_screen_shows_how_to_read_the_rest():
    html = state(records(9, price=cents)) + cards(4)
    assert [(each.title, each.price) for each in webominer.extract(html, URL).products] == list(
        zip(NAMES, PRICES, strict=True)
    )


@pytest.mark.parametrize(
    "html",
    [
        state({"results": records(4), "recommendations": records(9)[4:]}) + cards(4),
        state(records(9)[::-1]) + cards(4),
    ],
    ids=["another shelf", "a larger set than the list"],
)
def test_products_that_the_shopper_does_not_see_are_not_added(html):
    assert [each.title for each in webominer.extract(html, URL).products] == NAMES[:4]


def test_recommendations_alone_are_no_listing():
    assert webominer.extract(state({"recommendations": records()}) + "<p>Our story</p>", URL).products == []


def marked(html):
    return [item.product for item in EmbeddedData(read_content(html, URL)).marked]


GOOD = '{"@type": "Product", "name": "Tallow Lamp", "offers": {"price": "21.50"}}'


@pytest.mark.parametrize(
    "html",
    [
        linked_data('{"@type": ') + linked_data(GOOD),
        linked_data(f"// <![CDATA[\n{GOOD};\n// ]]>"),
        linked_data(GOOD.replace("}}", ",},}")),
        linked_data(GOOD.replace("Tallow ", "Tallow\n")),
        linked_data('{"@type": "WebSite"}' + GOOD),
        linked_data("[" * 5000) + linked_data(GOOD),
        '<div itemscope itemtype="https://schema.org/Product"><b itemprop="name">Tallow Lamp</b>'
        '<p itemprop="offers" itemscope><i itemprop="price" content="21.50">$21</i></p></div>',
        '<div vocab="https://schema.org/" typeof="Product"><b property="name">Tallow Lamp</b>'
        '<p property="offers" typeof="Offer"><i property="price">21,50 €</i></p></div>',
    ],
    ids=lambda html: html[30:70],
)
def test_marked_products_survive_broken_blocks(html):
    assert [(each.title, each.price) for each in marked(html)] == [("Tallow Lamp", Decimal("21.50"))]


@pytest.mark.parametrize("price", ["1.250", "0", "-5", "from 10 to 20", "20%", 1e30, True, {}])
def test_doubtful_marked_prices_are_refused(price):
    assert marked(linked_data({"@type": "Product", "name": "Lamp", "offers": {"price": price}}))[0].price is None


def test_references_variants_and_price_specifications():
    old = {"priceType": "https://schema.org/StrikethroughPrice", "price": 30}
    small = {"name": "Small", "sku": "S", "offers": {"priceSpecification": [old, {"price": 20}]}}
    large = {"name": "Large", "sku": "L", "gtin13": "4006381333931", "offers": {"price": 25}}
    group = {"@type": "ProductGroup", "name": "Lamp", "brand": {"@id": "#b"}, "hasVariant": [large, small]}
    [product] = marked(linked_data({"@graph": [group, {"@id": "#b", "@type": "Brand", "name": "Wickford"}]}))
    assert (product.brand, product.price, product.old_price, product.price_is_from) == ("Wickford", 20, 30, True)
    assert [(each.sku, each.price, each.gtin) for each in product.variants] == [
        ("L", 25, "4006381333931"),
        ("S", 20, None),
    ]


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{a: 1, 'b': [2, .5,], c: !0}", {"a": 1, "b": [2, 0.5], "c": True}),
        ("{price: 12 * 100, f: function () { return {x: 1}; }, z: 3}", {"price": None, "f": None, "z": 3}),
        ("{price: a ? 1 : 2, z: '\\x41'}", {"price": None, "z": "A"}),
        ("{a: {b: 1, price: 12", {"a": {"b": 1}}),
    ],
)
def test_literals_are_read_and_expressions_are_not(source, value):
    assert read_literal(source, 0, len(source))[0] == value
