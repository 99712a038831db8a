"""Whole cards, written in the manner of many platforms and countries. `card_styles.txt` holds them.

A case opens with `== name | language | domain ending | price | old price | currency`. `{n}` is the card's number,
and `{m}` is eight times that.
"""

import re
from decimal import Decimal
from pathlib import Path

import pytest

import webominer
from tests.support.cards import NAMES, products, slug

LOCAL_NAMES = {
    "ru": ["Лампа настольная Альта", "Торшер Бриз, дуб", "Бра Корвет, латунь", "Светильник Дюна 40 см", "Ночник Эхо"],
    "uk": ["Лампа настільна Альта", "Торшер Бриз, дуб", "Бра Корвет, латунь", "Світильник Дюна 40 см", "Нічник Луна"],
    "ko": ["아라 책상 스탠드", "보라 원목 플로어 램프", "초롱 황동 벽등", "다온 독서등", "이든 펜던트 조명 40cm"],
    "ja": ["あかり デスクランプ", "木製フロアライト 楓", "真鍮ウォールライト", "読書灯 つばめ", "ペンダント照明 40cm"],
    "zh": ["晨光护眼台灯", "北岭橡木落地灯", "黄铜壁灯 复古款", "云朵阅读灯", "圆月吊灯 40厘米"],
    "ar": ["مصباح مكتب نور", "مصباح أرضي من البلوط", "إضاءة جدارية نحاسية", "مصباح قراءة صغير", "ثريا دائرية ٤٠ سم"],
    "th": ["โคมไฟตั้งโต๊ะ รุ่นอรุณ", "โคมไฟตั้งพื้นไม้โอ๊ค", "โคมไฟติดผนังทองเหลือง", "โคมไฟอ่านหนังสือ", "โคมไฟแขวน 40 ซม."],
}
BRANDS = ["Orvane", "Pellam & Rudge", "Quistorp", "Atelier Saumarez", "Orvane"]


def cases():
    for case in Path(__file__).with_name("card_styles.txt").read_text(encoding="utf-8").split("== ")[1:]:
        heading, markup = case.split("\n", 1)
        name, *facts = heading.split(" | ")
        yield pytest.param(markup, *facts, id=name)


@pytest.mark.parametrize(("markup", "language", "ending", "price", "old_price", "currency"), list(cases()))
def test_every_card_is_read(markup, language, ending, price, old_price, currency):
    names = LOCAL_NAMES.get(language[:2], NAMES[:5])
    body = "".join(
        markup.format(m=8 * n, n=n, name=name, short=name[:14], slug=slug(NAMES[n - 1]), brand=BRANDS[n - 1])
        for n, name in enumerate(names, 1)
    )
    found = products(f"<div>{body}</div>", language, f"https://shop.example.{ending}/lamps")
    brands = re.compile(f"^(?:{'|'.join(BRANDS)}) ")
    assert [(brands.sub("", each.title), each.price, each.old_price, each.currency) for each in found] == [
        (
            name,
            Decimal(price.format(m=8 * n, n=n)),
            None if old_price == "-" else Decimal(old_price.format(m=8 * n, n=n)),
            None if currency == "-" else currency,
        )
        for n, name in enumerate(names, 1)
    ]


@pytest.mark.parametrize(("markup", "language", "ending", "price", "old_price", "currency"), list(cases()))
def test_the_same_offer_on_a_product_page(markup, language, ending, price, old_price, currency):
    name = LOCAL_NAMES.get(language[:2], NAMES)[1]
    offer = re.sub(r' href="[^"]*"', "", markup).format(m=16, n=2, name="", short="", slug="lamp", brand="Orvane")
    page = webominer.extract(
        f'<html lang="{language}"><title>{name}</title><main><img src="/lamp.jpg" alt="{name}"><h1>{name}</h1>{offer}'
        '<form><input name="quantity" value="1"><button>Add to cart</button></form></main>',
        f"https://shop.example.{ending}/lamp",
    )
    assert (page.kind, page.products[0].price) == ("detail", Decimal(price.format(m=16, n=2)))
