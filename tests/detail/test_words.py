from importlib.resources import files

import pytest

from webominer.miner.words import languages, meanings, unit_after

KNOWN = set(
    "old now price bid from up_to instalment member coupon saving shipping free ex_tax with_tax fee bulk cash"
    " other_offers cart action badge in_stock out_of_stock preorder no_price reviews stars sold seller brand sku mpn"
    " gtin used refurbished new_condition job post no_sale related description specifications nothing negation"
    " later back loyalty one_off trade_in pack gratis".split()
)


def lines():
    for language in languages():
        text = (files("webominer.miner") / "data" / "words" / f"{language}.txt").read_text(encoding="utf-8")
        for line in text.replace("\n  ", " ").splitlines()[1:]:
            meaning, _, phrases = line.partition(": ")
            yield language, meaning, phrases.split(", ")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Not in stock", {"out_of_stock"}),
        ("Only 3 left", {"in_stock"}),
        ("In stock, no delivery fee", {"in_stock", "shipping", "fee"}),
        ("Nicht sofort lieferbar", {"out_of_stock"}),
        ("Niedrigster Preis der letzten 30 Tage", {"old"}),
        ("A PARTIR DE", {"from"}),
        ("12x de", {"instalment"}),
        ("/mo", {"instalment"}),
        ("KDV DAHİL", {"with_tax"}),
        ("ΕΞΑΝΤΛΗΘΗΚΕ", {"out_of_stock"}),
        ("128 отзывов", {"reviews"}),
        ("غير متوفر حالياً", {"out_of_stock"}),
        ('כולל מע"מ', {"with_tax"}),
        ("स्टॉक में नहीं है", {"out_of_stock"}),
        ("全国送料無料です", {"shipping", "free"}),
        ("일시품절", {"out_of_stock"}),
        ("สินค้าหมด", {"out_of_stock"}),
        ("También te puede gustar", {"related"}),
        ("Referenz: 4711", {"sku"}),
        ("Referenz Kopfhörer", set()),
        ("Ribakood", {"gtin"}),
        ("الباركود", {"gtin"}),
        ("บาร์โค้ด", {"gtin"}),
        ("Precio sin descuento", {"old"}),
        ("Cuota de mantenimiento", {"fee"}),
        ("Kit de mantenimiento 3 en 1", set()),
        ("Contributo RAEE", {"fee"}),
        ("Zwischensumme", {"bulk"}),
        ("Ohne Kundenkarte", {"one_off"}),
        ("Reconditionné dès", {"other_offers"}),
        ("Tidak termasuk PPN", {"ex_tax"}),
        ("不含稅", {"ex_tax"}),
        ("موجود شد خبرم کن", {"out_of_stock"}),
        ("New", {"badge"}),
        ("New York cap", set()),
        ("Gift from Anna", set()),
        ("Sugar free", set()),
        ("Washer", set()),
        ("", set()),
    ],
)
def test_meanings(text, meant):
    assert meanings(text) == meant


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("/kg", "kg"),
        (" per 100 ml)", "100 ml"),
        ("le litre", "l"),
        ("/Stk.", "piece"),
        ("/ 1 л", "l"),
        ("/m²", "m2"),
        ("/ 0,75 l", "0.75 l"),
        ("/month", None),
        ("a lot", None),
        ("kg", None),
    ],
)
def test_units(text, unit):
    assert unit_after(text) == unit


def test_every_list_is_well_formed():
    assert len(languages()) >= 35
    for language, meaning, phrases in lines():
        if meaning != "per" and not meaning.startswith("unit "):
            assert set(meaning.split()) <= KNOWN, (language, meaning)
            assert all(phrase.strip() for phrase in phrases), (language, meaning)


def test_every_phrase_is_found():
    for language, meaning, phrases in lines():
        if set(meaning.split()) <= KNOWN - {"nothing", "negation"}:
            for phrase in phrases:
                assert meanings(phrase.replace("#", "7").strip("()>")) >= set(meaning.split()), (language, phrase)
