import json
import pickle

import pytest

import webominer
from tests.support.cards import CARD, URL, cards, expected, grid, page, records

BARE = '<li class="tile"><img src="/{n}.jpg"><div class="about"><span class="what">{name}</span><b class="sum">${n}9.50</b></div></li>'
REDESIGNED = '<article class="box"><figure><img src="/{n}.jpg"></figure><h2 class="t"><a href="/{slug}">{name}</a></h2><em class="c">${n}9.50</em></article>'


def read(body, wrapper=None):
    return webominer.extract(page(body), URL, wrapper=wrapper)


def stored(result):
    return json.loads(json.dumps(result.wrapper))


def test_a_wrapper_reads_a_last_page_with_one_product():
    last = grid(card=BARE, count=1)
    assert records(last) == []
    assert records(last, wrapper=stored(read(grid(card=BARE)))) == expected(1)


def test_a_wrapper_leaves_a_full_list_as_it_is():
    first = read(grid())
    again = read(grid(), stored(first))
    assert records(grid(), wrapper=stored(first)) == expected()
    assert not again.drifted
    assert again.wrapper["paths"] == {"image title price": 8}


def test_a_redesign_is_read_and_warned_of_once():
    redesigned = read(cards(REDESIGNED), stored(read(grid())))
    assert len(redesigned.products) == 4
    assert redesigned.drifted
    assert "layout has changed" in redesigned.warnings[0]
    assert not read(cards(REDESIGNED), stored(redesigned)).drifted


def test_a_sale_is_no_redesign():
    sale = grid(price='<p class="price"><del>${n}9.50</del><ins>${n}4.00</ins></p>')
    assert not read(sale, stored(read(grid()))).drifted


def test_a_known_shelf_does_not_hide_a_new_list():
    body = grid(count=3) + f"<div>{cards(REDESIGNED).replace('Lamp', 'Shade').replace('Light', 'Hook')}</div>"
    assert len(read(body, stored(read(grid()))).products) == 7


@pytest.mark.parametrize("wrapper", [{}, {"version": 99}, {"version": 1, "templates": [3]}])
def test_a_foreign_wrapper_is_learned_afresh(wrapper):
    assert read(grid(card=CARD), wrapper).wrapper == read(grid()).wrapper


def test_a_page_can_cross_processes():
    result = read(grid())
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy.lists) == (result, result.lists)
