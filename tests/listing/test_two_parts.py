"""A name in two parts is one title. A name with a description or an item number beside it is not."""

import pytest

import webominer
from tests.support.cards import NAMES, URL, cards, page, products

LINES = ["BRAVIK", "DUNSTA", "FJORLA", "GRELL", "HOLMVA", "KVISTA"]
KINDS = ["Desk lamp", "Floor lamp", "Wall light", "Reading lamp", "Pendant", "Table lantern"]


def lamps(count):
    return "".join(
        f'<div class="tile"><a href="/p/{line}-{kind.replace(" ", "-")}-{n}"><img src="/{n}.jpg" alt="{line} {kind}">'
        f'<div class="a">{line}</div><div class="b">{kind}</div><div class="c">${n}9.50</div></a></div>'
        for n, (line, kind) in enumerate(zip(LINES[:count], KINDS, strict=False), 1)
    )


@pytest.mark.parametrize("count", [3, 6])
def test_a_line_and_a_kind_are_one_title_with_and_without_the_wrapper(count):
    whole = [f"{line} {kind}" for line, kind in zip(LINES[:count], KINDS, strict=False)]
    first = webominer.extract(page(lamps(count)), URL)
    again = webominer.extract(page(lamps(count)), URL, wrapper=first.wrapper)
    assert [each.title for each in first.products] == [each.title for each in again.products] == whole


def test_a_colour_is_no_part_of_a_model_number():
    card = "<div><a href='/p/{n}'><img src='/{n}.jpg' alt=''></a><h3><a href='/p/{n}'>U{n}42XD</a></h3><p>{slug}</p>{price}</div>"
    assert [each.title for each in products(cards(card))] == [f"U{n}42XD" for n in range(1, 5)]


@pytest.mark.parametrize(
    "texts",
    [
        "<div><a href='/p/{n}'>{name}</a></div><div>Warm white, with a {n} metre braided cord and a dimmer</div>",
        "<div>LX-{n}04</div><div>{name}</div>",
        "<h3><span>TOP {n}</span> <a href='/p/{n}'>{name}</a></h3>",
        "<p><a href='/p/{n}'>{name}</a><br><a href='/makers/{n}'>Orvane Works {n}</a></p>",
        "<p><a href='/p/{n}'><b>{name}</b></a><br>{n}9 inches long with a wall mount</p>",
        "<div>Buy 1, get {n} at 30% off selected lamps and shades</div><div>{name}</div>",
    ],
)
def test_other_texts_beside_the_name_stay_out(texts):
    card = f'<div><img src="/{{n}}.jpg" alt="">{texts}{{price}}<button>Add to cart</button></div>'
    assert [each.title for each in products(cards(card))] == NAMES[:4]


def test_a_name_is_whole_when_the_picture_names_both_parts():
    lines, kinds = ("TORVA", "HALDE", "MIRSK", "OLVIK"), ("Desk lamp", "Floor lamp", "Wall light", "Night light")
    body = "".join(
        f'<div><a href="/p/{n}"><img src="/{n}.jpg" alt="{line} {kind}, oak"></a><b>{line}</b><span>{kind}</span>'
        f'<p class="price">${n}9.50</p></div>'
        for n, (line, kind) in enumerate(zip(lines, kinds, strict=True), 1)
    )
    titles = [each.title.removesuffix(", oak") for each in products(body)]
    assert titles == [f"{line} {kind}" for line, kind in zip(lines, kinds, strict=True)]
