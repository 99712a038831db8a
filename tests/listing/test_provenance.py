import pickle
from decimal import Decimal

import pytest

import webominer
from tests.support.cards import URL, cards, grid, page
from webominer.miner.explaining.choices import choices
from webominer.miner.wrapper import join_wrappers, pin_slot

TWO_AMOUNTS = grid(price='<p><b class="a">${n}4.00</b> <b class="b">${n}9.50</b></p>')
SALE = grid(price='<p class="price"><del>${n}9.50</del><ins>${n}4.00</ins></p>')


def read(body, **options):
    return webominer.extract(page(body), URL, **options)


def test_a_sale_moves_the_slot_and_keeps_the_way():
    before, during = read(grid()).provenances[0], read(SALE).provenances[0]
    assert before.price_slot != during.price_slot
    assert before.way == during.way
    assert pickle.loads(pickle.dumps(during)) == during


def test_a_pinned_slot_gives_the_price_and_survives_a_join():
    first = read(TWO_AMOUNTS)
    how = first.provenances[0]
    [other] = [slot for slot in how.amounts if slot != how.price_slot]
    pinned = join_wrappers(first.wrapper, pin_slot(first.wrapper, how.template, "price", other), {})
    second = read(TWO_AMOUNTS, wrapper=pinned)
    assert [each.price for each in second.products] == [each.amounts[other] for each in first.provenances]
    assert second.provenances[0].way != how.way


def test_a_price_without_tax_is_another_way():
    assert read(grid(price='<p class="price">${n}9.50 ex. VAT</p>')).provenances[0].is_net
    assert not read(grid()).provenances[0].is_net


def test_a_carousel_is_not_the_main_listing():
    assert all(each.is_main for each in read(grid()).provenances)
    assert [each.is_main for each in read(f'<div class="carousel">{grid()}</div>').provenances] == [False] * 4


def test_each_choice_has_a_selector_that_corrects_the_price():
    amounts = [each for each in choices(page(TWO_AMOUNTS), URL, 1) if each.role == "price"]
    assert [each.text for each in amounts] == ["14.00", "19.50"]
    for each in amounts:
        corrected = read(TWO_AMOUNTS, corrections=f"[price]\nselector = '{each.selector}'")
        assert corrected.products[0].price == Decimal(each.text)


@pytest.mark.parametrize("around", ['class="facets-vertical"', 'class="animate--slide-in"', 'style="display:none"'])
def test_the_only_grid_is_the_main_listing_whatever_is_around_it(around):
    tiles = "".join(cards(count=6).replace("/p/", f"/p/{shade}-") for shade in ("light", "dark"))
    found = read(f"<div {around}><div><ul>{tiles}</ul></div></div>")
    assert [how.is_main for how in found.provenances] == [True] * 12
