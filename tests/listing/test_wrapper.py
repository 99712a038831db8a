import json
import pickle
from dataclasses import replace

import pytest

import webominer
from tests.support.cards import CARD, URL, cards, expected, grid, page, records
from webominer.miner.explaining import explain
from webominer.miner.extraction import read_page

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


OFFERS = "<div class='perks'>" + '<p class="perk"><b>Free delivery</b> <i>over $50</i></p>' * 3 + "</div>"


def test_amounts_that_were_no_products_are_not_read_again():
    body = OFFERS + grid()
    first, later = (read_page(page(body), URL, wrapper=known) for known in (None, stored(read(body))))
    assert (len(first.groups), len(later.groups)) == (2, 1)
    for known, fresh in zip(later.page.products, first.page.products, strict=True):
        # Cards that are built alike share one confidence in a wrapper.
        assert known == replace(fresh, confidence=pytest.approx(fresh.confidence, abs=0.002))


def test_a_list_is_found_where_other_amounts_stood():
    tile = '<p class="perk"><a href="/{slug}"><img src="/{n}.jpg"><b>Spare {name}</b></a> <i>${n}.50</i></p>'
    body = f"<div class='perks'>{cards(tile)}</div>{grid()}"
    assert len(records(body, wrapper=stored(read(OFFERS + grid())))) == len(records(body)) == 8


@pytest.mark.parametrize(
    "offer", ['<p class="now">$75.00</p><button>Add to cart</button>', "<p>Sold out</p><p>SKU: TL-204</p>"]
)
def test_a_product_page_with_the_lists_cards_stays_a_product_page(offer):
    html = f"<title>Tallow Floor Lamp</title><h1 class='name'>Tallow Floor Lamp</h1>{offer}<h2>Related products</h2>{grid()}"
    alone, known = (
        webominer.extract(html, f"{URL}/product/tallow", wrapper=each) for each in (None, stored(read(grid())))
    )
    assert (known.kind, known.products[0]) == ("detail", alone.products[0])


def test_a_page_can_cross_processes():
    result = read(grid())
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy.lists) == (result, result.lists)


def test_a_known_template_is_read_by_the_learned_rows():
    first = read(grid(count=6))
    blocks = explain(page(grid(count=6)), URL, wrapper=stored(first)).regions[0].blocks
    assert {block.row for block in blocks} == {"learned"}
    assert read(grid(count=6), stored(first)).products == first.products


def test_a_card_that_surprises_the_rows_is_read_in_full():
    body = grid(count=6).replace("$29.50</p>", "$29.50</p><p>Members $25.00</p>")
    found = explain(page(body), URL, wrapper=stored(read(grid())))
    assert [block.row == "learned" for block in found.regions[0].blocks] == [True, False, True, True, True, True]
    assert [(each.title, str(each.price)) for each in found.page.products] == expected(6)


def test_a_lone_card_keeps_the_title_slot_that_its_list_showed():
    """Alone, a card cannot show that a text is the same on all of the shop's cards."""
    card = '<li class="tile"><a href="/{n}"><img src="/{n}.jpg"></a><h3>Hand-finished in our own workshop</h3><p>{name}</p>{price}</li>'
    last = grid(card=card, count=1)
    assert records(last) != expected(1)
    assert records(last, wrapper=stored(read(grid(card=card, count=6)))) == expected(1)


def test_a_slot_that_also_holds_slogans_does_not_give_the_titles():
    card = '<li class="tile"><a href="/{slug}"><img src="/{n}.jpg" alt="{name}"></a><p>{name}</p>{price}</li>'
    name = expected(2)[1][0]
    body = grid(card=card, count=5).replace(f"<p>{name}", f"<p>now at zero interest!</p><p>{name}")
    assert records(body, wrapper=stored(read(body))) == expected(5)


def test_a_wrapper_of_the_first_release_opens_whole():
    shape = ["div>b.sum", "div>span.what", "li>div.about", "li>img.", "ul>li.tile"]
    template = {"root": "ul>li.tile", "shape": shape, "slots": {"title": ["div>span.what"], "price": ["div>b.sum"]}}
    old = {"version": 1, "templates": [template], "paths": {"image title price": 4}, "selectors": {"title=A": "b"}}
    last = read(grid(card=BARE, count=1), old)
    assert [each.title for each in last.products] == [expected(1)[0][0]]
    assert last.wrapper["templates"][0].items() >= template.items()
    assert (last.wrapper["paths"], last.wrapper["selectors"]) == ({"image title price": 5}, old["selectors"])
    assert last.provenances[0].template == read(grid(card=BARE)).provenances[0].template
