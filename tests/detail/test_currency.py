import pytest
from babel.numbers import list_currencies

import webominer
from webominer.page.signs import SIGNS

OFFER = '<meta property="product:price:currency" content="NZD">'


def listing(price, lang="", head="", foot=""):
    cards = "".join(
        f'<li class="product"><a href="/p/{n}"><img src="/{n}.jpg" alt=""><h3>Tallow {name} Lamp</h3></a>'
        f'<span class="price">{price.format(n)}</span></li>'
        for n, name in ((21, "Desk"), (34, "Floor"), (47, "Wall"), (58, "Reading"))
    )
    return f'<html lang="{lang}"><head>{head}</head><body><ul>{cards}</ul><footer>{foot}</footer>'


@pytest.mark.parametrize(
    ("currency", "url", "page"),
    [
        ("EUR", "https://shop.example/", listing("{},00 €", head=OFFER)),
        ("AUD", "https://shop.example/", listing("${}.00 AUD", head=OFFER)),
        ("NZD", "https://shop.example.ca/", listing("${}.00", head=OFFER)),
        ("CAD", None, listing("${}.00", head='<script>Shop.currency = {"active":"CAD","rate":"1.0"}</script>')),
        ("CAD", "https://shop.example.ca/", listing("${}.00", "en-US")),
        ("AUD", "https://shop.example/en-au/lamps", listing("${}.00", "en")),
        ("CLP", "https://shop.example/", listing("${}.000", "es", '<meta property="og:locale" content="es_CL">')),
        ("MXN", "https://shop.example/", listing("${}.00", "es-MX")),
        ("SGD", "https://shop.example/", listing("${}.00", "en", foot="All prices in SGD")),
        ("USD", "https://shop.example/", listing("${}.00", "en", foot="Mice for CAD work")),
        ("USD", "https://shop.example.co/", listing("${}.00", "en")),
        ("COP", "https://shop.example.com.co/", listing("${}.000", "es")),
        (None, "https://shop.example/", listing("${}.00", "es")),
        (None, None, listing("${}.00")),
        ("NOK", "https://shop.example/", listing("{} kr", "nb")),
        ("DKK", "https://shop.example.dk/", listing("{},00 kr.", "en")),
        (None, "https://shop.example/", listing("{} kr", "en")),
        ("JPY", None, listing("¥{}0", foot="ご利用ありがとうございます")),
        ("CNY", None, listing("¥{}0", foot="欢迎光临本店")),
        ("PKR", "https://shop.example/", listing("Rs. {}0", "en", foot='<a href="tel:+92 300 0000000">Call</a>')),
        ("TND", "https://shop.example/", listing("{},500 DT", "fr")),
        ("PLN", "https://shop.example.pl/", listing("{},99")),
        (None, "https://shop.example/", listing("{}.99", "en")),
    ],
    ids=lambda value: str(value)[:32],
)
def test_currency(currency, url, page):
    assert [product.currency for product in webominer.extract(page, url).products] == [currency] * 4


def test_a_currency_picker_settles_nothing():
    picker = '<script>a = [{currency: "CAD"}, {currency: "AUD"}, {currency: "NZD"}]</script>'
    assert webominer.extract(listing("${}.00", "en", picker), "https://shop.example/").products[0].currency == "USD"


def test_signs_mean_iso_currencies():
    assert {code for codes in SIGNS.values() for code in codes} - list_currencies() == {"IRT"}


@pytest.mark.parametrize(
    ("currency", "foot"),
    [
        ("CAD", "12 King St W, Toronto, ON M5H 1A1"),
        ("CAD", "Made in Toronto, Ontario"),
        ("CAD", "Call (416) 555-0142"),
        ("CAD", "HST is added at checkout"),
        ("CAD", '<p itemscope itemtype="https://schema.org/PostalAddress"><i itemprop=addressCountry>Canada</i></p>'),
        ("AUD", "4 George St, Sydney NSW 2000"),
        ("AUD", "ABN 51 824 753 556"),
        ("NZD", "Write to hello@tallow.example.nz"),
        ("SGD", "1 Raffles Place, Singapore 048616"),
        ("USD", "Portland, OR 97205. Canada: (416) 555-0142"),
        ("USD", "Toronto, ON M5H 1A1. All prices are in USD."),
        ("USD", "Call +852 2123 4567"),
        ("USD", "Call +44 20 7946 0958"),
        (None, "Prices include GST"),
    ],
)
def test_the_shops_place_settles_a_dollar(currency, foot):
    products = webominer.extract(listing("${}.00", "en", foot=foot), "https://shop.example/").products
    assert {product.currency for product in products} == {currency}


@pytest.mark.parametrize("code", ["XPF", "MDL", "AOA", "AMD", "XCD"])
def test_every_iso_code_is_a_currency(code):
    first = webominer.extract(listing("{}00 " + code, "fr"), "https://shop.example.fr/").products[0]
    assert (first.price, first.currency) == (2100, code)
