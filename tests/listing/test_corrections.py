from decimal import Decimal

import pytest

import webominer
from tests.support.cards import URL, expected, grid, page, products, records
from webominer.miner.corrections import read_corrections

TWO_PRICES = grid(price='<p><b class="price">${n}4.00</b></p><p><b class="all">${n}9.50</b></p>', extra="<i>Halden</i>")


def test_a_selector_names_the_price():
    assert records(TWO_PRICES) != expected()
    assert records(TWO_PRICES, corrections='[price]\nselector = ".all"') == expected()


@pytest.mark.parametrize("example", ['"$29.50"', '"29,50"', "29.5"])
def test_one_example_corrects_every_card(example):
    assert records(TWO_PRICES, corrections=f"[price]\nexample = {example}") == expected()


def test_an_example_is_found_by_its_place_where_there_are_no_classes():
    bare = TWO_PRICES.replace(' class="club"', "").replace(' class="all"', "")
    assert records(bare, corrections='[price]\nexample = "29.50"') == expected()


def test_an_example_outlives_its_price():
    corrections = '[price]\nexample = "29.50"\n[brand]\nexample = "halden"'
    wrapper = webominer.extract(page(TWO_PRICES), URL, corrections=corrections).wrapper
    later = page(TWO_PRICES.replace("9.50", "8.75"))
    second = webominer.extract(later, URL, corrections=corrections, wrapper=wrapper).products[1]
    assert (second.price, second.brand) == (Decimal("28.75"), "Halden")
    assert "waits for a page" in webominer.extract(later, URL, corrections=corrections).warnings[0]


def test_a_corrected_price_takes_its_own_currency():
    body = grid(price='<p class="price">£{n}4.00</p><p class="abroad">€{n}9.50</p>')
    second = products(body, corrections='[price]\nselector = ".abroad"')[1]
    assert (second.price, second.currency) == (Decimal("29.50"), "EUR")


def test_a_selector_that_matches_nothing_is_reported():
    result = webominer.extract(page(grid()), URL, corrections='[price]\nselector = ".gone"')
    assert "matches nothing" in result.warnings[0]


def test_a_selector_names_the_cards():
    body = "<p class=row>Ashgrove Desk Lamp <b>$19.50</b></p>"
    assert records(body) == []
    assert records(body, corrections='card = "p.row"') == expected(1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(encoding, line_end):
    saved = f'[title]{line_end}example = "Café Lamp"{line_end}'.encode(encoding)
    assert read_corrections(saved).examples == {"title": "Café Lamp"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[price", "not valid TOML"),
        ('[cost]\nselector = "b"', "'cost', which is none of"),
        ('price = "b"', "either selector"),
        ('[price]\nselector = "b["', "not valid CSS"),
        ("[price]\nexample = []", "a text or a number"),
        ("card = 3", "not valid CSS"),
    ],
)
def test_a_bad_file_names_its_cause(text, cause):
    with pytest.raises(webominer.WebominerError, match=cause):
        read_corrections(text)
