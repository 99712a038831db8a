"""Two small shops in each language, loaded and compared as a user would."""

import csv

import pytest

from webominer.analysis.matching.pairs.records import Record

SAME = {
    "de": [
        ("Dolorex 400 mg Filmtabletten 20 St", "DOLOREX 400mg Filmtabl. 20 Stück"),
        ("Dolorex 400 mg Filmtabletten 50 St", "DOLOREX 400mg Filmtabl. 50 Stück"),
        ("Alpenhof Erdbeerjoghurt 150g", "Alpenhof Joghurt Erdbeere 150 g"),
    ],
    "fr": [
        ("Valrose Yaourts à la fraise 4x125g", "Yaourt fraise VALROSE 500g"),
        ("Oliveraie Huile d'olive vierge extra 75cl", "Huile olive extra vierge OLIVERAIE 750 ml"),
        ("Valrose Yaourts nature 4x125g", "Yaourt nature VALROSE les 4 pots de 125 g"),
        ("Valrose Lait entier UHT 1L", "Lait entier UHT VALROSE la brique d'1L"),
        ("Fermelle Œufs plein air x12", "Oeufs de plein air FERMELLE la boîte de 12"),
        ("Fermelle Œufs plein air x6", "Oeufs de plein air FERMELLE la boîte de 6"),
        ("Cafélia Capsules espresso intense x10", "Café Espresso Intense CAFELIA 10 capsules"),
    ],
    "it": [
        ("Molinari Spaghetti n.5 500 g", "MOLINARI SPAGHETTI N°5 GR.500"),
        ("Molinari Spaghetti n.5 1 kg", "MOLINARI SPAGHETTI N°5 KG.1"),
        ("Marebello Tonno all'olio d'oliva 3 x 80 g", "TONNO MAREBELLO OLIO OLIVA GR.80X3"),
    ],
    "pt": [
        ("Refrigerante Guaraluz sem Açúcar 2L", "Refrig. Guaraluz s/ Açúcar 2 Litros"),
        ("Refrigerante Guaraluz 2L", "Refrig. Guaraluz 2 Litros"),
        ("Cerveja Praiana Lata 350ml 12 Unidades", "Cerveja Praiana Lata 350ml c/ 12"),
    ],
    "tr": [
        ("Yaylım Süt 6x200 ml", "Yaylım Süt 200 Ml 6'lı"),
        ("Karadem Siyah Çay 1000 G", "Karadem Siyah Cay 1 Kg"),
    ],
    "el": [("ΚΥΜΑ Αναψυκτικό Λεμόνι 6Χ330ml", "Κύμα Αναψυκτικό Λεμόνι 6x330ml")],
    "ru": [
        ("Вода Родник 6х1,5л", "Вода РОДНИК 1,5 л, 6 шт"),
        ("Смартфон Норван С30 4/64 ГБ синий", "Norvan C30 4GB 64GB Blue смартфон"),
    ],
    "zh": [
        ("山泉 饮用天然水 550ml*24瓶", "山泉天然饮用水550毫升 24瓶装"),
        ("青禾 东北大米 5kg", "【包邮】青禾东北大米10斤装"),
    ],
    "ja": [
        ("やまびこ 緑茶 500ml×24本", "ヤマビコ 緑茶 ５００ｍｌ ２４本入"),
        ("こがね 新潟産 こしひかり 5kg", "こがね 新潟産コシヒカリ 5キロ"),
    ],
    "ko": [
        ("한울 생수 2L x 6개", "한울 생수 2리터 6병"),
        ("다온 매운라면 120g 5개입", "[다온] 매운 라면 120g*5봉"),
    ],
    "ar": [
        ("زيت دوار الشمس الذهبي ١٫٥ لتر", "الذهبي زيت دوار الشمس 1500 مل"),
        ("شاي الربوة الأسود ٥٠٠ غرام", "ربوة شاي أسود 500 جم"),
    ],
    "th": [("ทุ่งทอง ข้าวหอมมะลิ 5 กก.", "ข้าวหอมมะลิทุ่งทอง 5 กิโลกรัม")],
}
DIFFERENT = {
    "de": [
        ("Rosenau Orangensaft 1l", "Rosenau Orangenlimonade 1l"),
        ("Rosenau Erdbeerkonfitüre 340g", "Rosenau Himbeerkonfitüre 340g"),
        ("Talhof Tomatensuppe 400ml", "Talhof Tomatensauce 400ml"),
        ("Rosenau Eistee Zitrone 1,5l", "Rosenau Eistee Zitrone zuckerfrei 1,5l"),
    ],
    "fr": [("Clairon Soda citron 2 l", "Clairon Soda citron 2 x 1 l")],
    "pt": [("Leite Desnatado Vallemar 1L", "Leite Semidesnatado Vallemar 1L")],
    "tr": [
        ("Egeli Şekerli Sakız 27 G", "Egeli Şekersiz Sakız 27 Gr"),
        ("Tatlıcı Fındıklı Çikolata 60 G", "Tatlıcı Fıstıklı Çikolata 60 Gr"),
    ],
    "el": [("ΜΥΛΟΣ Ρύζι Καρολίνα 500γρ", "Μύλος Ρύζι Καρολίνα 1 κιλό")],
    "ru": [("Вода Исток газированная 0,5л", "Вода Исток негазированная 0,5л")],
    "zh": [("脆乐 可乐 330ml", "脆乐 无糖可乐 330ml")],
    "ko": [("다온 참치 150g, 1개", "다온 참치 150g, 4개")],
}


@pytest.mark.parametrize("language", SAME)
def test_two_shops_of_one_language(sqlite_warehouse, tmp_path, language):
    pairs = SAME[language] + DIFFERENT.get(language, [])
    for side, shop in enumerate("ab"):
        rows = [(f"{shop}{at}", pair[side], 20 + at + side, "EUR") for at, pair in enumerate(pairs)]
        with (tmp_path / f"{shop}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "title", "price", "currency"), *rows])
        sqlite_warehouse.load(tmp_path / f"{shop}.csv")
    products = {}
    for row in sqlite_warehouse.compare():
        products.setdefault(row["product_id"], set()).add(row["title"])
    assert {frozenset(it) for it in products.values() if len(it) > 1} == set(map(frozenset, SAME[language]))


@pytest.mark.parametrize(
    ("title", "terms"),
    [
        ("Ombrel 8+256GB", "ombrel 8 256"),
        ("Ombrel S24+ 256GB", "ombrel s 24 plus 256"),
        ("Calloway Cola 330ml x 24", "calloway cola 330 24"),
        ("Calloway Cola 330 ml, 1 Stück", "calloway cola 330"),
        ("Kestrix Series X 1TB, 4 kg", "kestrix series x 1000 4000"),
        ("Tarnwick sink s/steel", "tarnwick sink s steel"),
        ("СОК Норван", "sok norvan"),
        ("СредстводлямытьяполовNorvan1л", "sredstvodlyamytyapolov norvan 1000"),
    ],
)
def test_the_terms_of_a_title(title, terms):
    assert list(Record(shop=0, title=title).parts.terms) == terms.split()
