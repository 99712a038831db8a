"""GTINs, and the words for stock and for currencies."""

import pytest
from babel.numbers import list_currencies

from webominer.gtin import gtin_key, read_gtin
from webominer.miner.fields.stock_words import stock_of
from webominer.page.currency_names import currencies_named, currency_code


@pytest.mark.parametrize(
    ("text", "gtin", "key"),
    [
        ("4006381333931", "4006381333931", "04006381333931"),
        ("4 006381-333931", "4006381333931", "04006381333931"),
        ("https://id.example/01/04006381333931/10/A1?x=1", "04006381333931", "04006381333931"),
        ("036000291452", "036000291452", "00036000291452"),
        ("36000291452", None, "00036000291452"),
        ("4006381333932", None, None),
        ("2001234567893", "2001234567893", None),
        ("1111111111116", "1111111111116", None),
        ("00000000", None, None),
        ("٤٠٠٦٣٨١٣٣٣٩٣١", None, None),
        ("", None, None),
    ],
)
def test_gtins(text, gtin, key):
    assert (read_gtin(text), gtin_key(text)) == (gtin, key)


def test_an_isbn_10_gives_its_isbn_13():
    assert read_gtin("0-8044-2957-X", is_isbn=True) == "9780804429573"
    assert read_gtin("0-8044-2957-X") is None
    assert read_gtin("0-8044-2957-1", is_isbn=True) is None


STOCK = {
    "InStock": "Back in stock|In stock, delivery by 3 March|10 in stock|Auf Lager, Lieferzeit 1-2 Wochen|in_stock",
    "OutOfStock": "Back in March|Back in stock on 12/03|0 in stock|In stock: No|De retour en mars|3月入荷予定",
    "PreOrder": "Expected in stock 12 March|Lieferbar ab 03.03.2027|In stock soon|Out of stock - pre-order now",
    None: "Back in black|Available from 3 March|March offers|Ask us",
}


@pytest.mark.parametrize(("text", "state"), [(text, state) for state in STOCK for text in STOCK[state].split("|")])
def test_stock_phrases(text, state):
    assert stock_of(text) == state


def test_currency_words():
    assert [currencies_named(word)[:2] for word in ("usd", "zł", "kr", "Schweizer Franken", "lamp")] == [
        ("USD",),
        ("PLN",),
        ("SEK", "NOK"),
        ("CHF",),
        (),
    ]
    assert {code for code in list_currencies() if currency_code(code) != code} <= {"XXX", "XTS", "RUR"}
