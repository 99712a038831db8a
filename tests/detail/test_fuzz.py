"""Whatever a page's data holds, extraction gives storable products and no error."""

import json
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

import webominer
from webominer.page.embedded.literals import read_literal
from webominer.tuples import PRODUCT_FIELDS

KEYS = (
    "@type @id @graph name title url image brand sku gtin offers price prices lowPrice priceSpecification hasVariant"
    " variants review reviewRating aggregateRating rating availability itemOffered additionalProperty value amount"
    " centAmount fractionDigits currency edges node product products handle currency_minor_unit price_range"
    " ROOT_QUERY __ref attributes images variations seller shippingDetails"
).split()
ODD = ["Product", "Offer", "Brindle Kettle", "/p/1", "http://[", "12.50", "1.250", "١٢", "²", "\0", "\ud800", "", "NaN"]
SCALARS = st.sampled_from([None, True, 0, 2, -1, 1999, 10**40, 12.5, 1e308, float("nan"), *ODD])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5)
)
SOUND = {"@type": "Product", "name": "Brindle Kettle", "url": "/p/1", "price": 12.5, "handle": "k", "variants": []}
RECORDS = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=5).map(lambda changes: SOUND | changes)
WRAPPERS = (
    '<script type="application/ld+json">[{0}]</script><h1>Brindle Kettle</h1><button>Add to cart</button>',
    "<script>window.S = [{0}, {0}]</script><h1>Brindle Kettle</h1><p>$12.50</p><button>Add to cart</button>",
    '<script type="application/json" id="__NUXT_DATA__">[{0}, 0, [1, 2], "price"]</script>',
    '{{"products": [{0}]}}',
)
quick = settings(max_examples=80, deadline=None, derandomize=True, database=None)


CARDS = "".join(
    f'<li class="product"><a href="/p/lamp-{n}"><img src="/{n}.jpg"><h3>Tern Lamp {n}</h3></a>'
    f'<span class="price">${n}.00</span><button>Add to cart</button></li>'
    for n in range(21, 27)
)


def check(html):
    """Alone, odd data may give nothing. Beside sound cards, it must not make them disappear."""
    products = webominer.extract(html, "https://shop.example/p/1").products
    if html.startswith("<"):
        beside = webominer.extract(f"{html}<ul>{CARDS}</ul>", "https://shop.example/lamps").products
        assert [int(product.price) for product in beside if "Tern" in (product.title or "")] == list(range(21, 27))
        products = [*products, *beside]
    for product in products:
        assert product.price is None or (isinstance(product.price, Decimal) and 0 < product.price < 10**12)
        assert product.rating is None or 0 < product.rating <= 5
        assert 0 <= product.confidence <= 1
        for text in (getattr(product, name) for name in PRODUCT_FIELDS):
            assert not isinstance(text, str) or b"\0" not in text.encode()
    return products


def test_the_record_that_is_changed_is_read_when_it_is_sound():
    record = SOUND | {"offers": {"@type": "Offer", "price": 12.5}, "variants": [{"price": "12.50"}]}
    for wrapper in WRAPPERS[:2]:
        first = check(wrapper.format(json.dumps(record)))[0]
        assert (first.title, first.price) == ("Brindle Kettle", Decimal("12.50"))


@quick
@given(RECORDS)
def test_values_of_any_type(record):
    for wrapper in WRAPPERS:
        check(wrapper.format(json.dumps(record)))
    check(json.dumps([record | {"prices": {"currency_minor_unit": 2, **record}}]))


@quick
@given(st.lists(st.sampled_from([*"{}[](),:;'\"\\=/*", "price", "name", "12.5", "'a'", "\n"]), max_size=40))
def test_broken_scripts(pieces):
    text = "".join(pieces)
    for opening in (
        "x = {name: 'Kettle', price: ",
        'self.__next_f.push([1,"1:',
        "__NUXT__=(function(a){return {price:",
    ):
        check(f"<script>{opening}{text}</script><script type='application/ld+json'>{text}</script>")


@quick
@given(
    st.recursive(
        st.integers(0, 10**6) | st.text() | st.booleans(),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    )
)
def test_the_literal_reader_agrees_with_json(value):
    text = json.dumps([value])
    assert read_literal(text, 0, len(text)) == ([value], len(text))
