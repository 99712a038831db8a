"""Feeds, and the exports of shop systems."""

import pytest

from tests.sources.catalogues import read, reading, shown
from webominer import WebominerError

ITEMS = """
<{item}><g:id>K-1</g:id>{name}<g:price>49.90 EUR</g:price><g:sale_price>39.90 EUR</g:sale_price>
  <g:sale_price_effective_date>2025-12-20T00:00+0100/2025-12-24T23:59+0100</g:sale_price_effective_date>
  <g:availability>in stock</g:availability><g:cost_of_goods_sold>21.00 EUR</g:cost_of_goods_sold>
  <g:installment><g:months>6</g:months><g:amount>7.00 EUR</g:amount></g:installment>
  <g:loyalty_program><g:price>35.00 EUR</g:price></g:loyalty_program>
  <g:shipping><g:country>AT</g:country><g:price>2.00 EUR</g:price></g:shipping>
  <g:shipping><g:country>DE</g:country><g:service>Express</g:service><g:price>9.95 EUR</g:price></g:shipping>
  <g:shipping><g:country>DE</g:country><g:price>4.95 EUR</g:price></g:shipping></{item}>
<{item}><g:id>K-2</g:id><g:title><![CDATA[Mug & Lid]]></g:title><g:price>9.00 EUR</g:price>
  <g:sale_price>5.00 EUR</g:sale_price><g:availability>backorder</g:availability>
  <g:sale_price_effective_date>2025-12-27/2025-12-31</g:sale_price_effective_date></{item}>"""
GOOGLE = 'xmlns:g="http://base.google.com/ns/1.0"'
RSS = ITEMS.format(item="item", name="<title>Kettle</title><link>https://shop.example.de/k</link>")
ATOM = ITEMS.format(item="entry", name='<id>tag:1</id><title>Kettle</title><link href="https://shop.example.de/k"/>')
FEEDS = {
    "rss": f'\n<?xml version="1.0"?><rss {GOOGLE}><channel><title>Shop</title>{RSS}</channel></rss>',
    "atom": f'<feed xmlns="http://www.w3.org/2005/Atom" {GOOGLE}><title>Shop</title>{ATOM}</feed>',
    "tsv": "id\ttitle\tlink\tprice\tsale price\tsale price effective date\tavailability\tcost_of_goods_sold\t"
    "shipping(country:region:service:price:min_transit_time)\n"
    "K-1\tKettle\thttps://shop.example.de/k\t49.90 EUR\t39.90 EUR\t2025-12-20T00:00Z / 2025-12-24T23:59Z\tin_stock\t21\t"
    "AT:::2.00 EUR:1,DE::Express:9.95 EUR:1,DE:::4.95 EUR:3\n"
    "K-2\tMug & Lid\t\t9.00 EUR\t5.00 EUR\t2025-12-27/2025-12-31\tbackorder\n",
}


@pytest.mark.parametrize("form", FEEDS)
def test_google_merchant(form):
    assert shown(FEEDS[form], "sku title url price old_price currency availability shipping cost") == [
        "K-1 Kettle https://shop.example.de/k 39.9 49.9 EUR InStock 4.95 21",
        "K-2 Mug & Lid - 9 - EUR PreOrder - -",
    ]


def test_a_cut_feed_is_refused_whole():
    with pytest.raises(WebominerError, match="cut short"):
        read(FEEDS["rss"][:-200])


@pytest.mark.parametrize(
    "headings",
    [
        "Handle,Title,Body (HTML),Vendor,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,"
        "Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,"
        "Variant Compare At Price,Image Src,Cost per item,Price / International,Status",
        "URL handle,Title,Description,Vendor,Published on online store,Option1 name,Option1 value,Option2 name,"
        "Option2 value,SKU,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,"
        "Compare-at price,Product image URL,Cost per item,Price / Canada,Status",
    ],
    ids=["classic", "current"],
)
def test_shopify(headings):
    text = f"""{headings}
pan,Pan,<p>Cast &amp; ground</p>,Torvik,TRUE,Size,20 cm,Colour,Red,P-1,shopify,2,deny,24.90,24.90,https://c.example/p,11,26,active
pan,,,,,,24 cm,,Red,P-2,shopify,0,deny,29.90,34.90,,,31,
pan,,,,,,28 cm,,Red,,shopify,-1,continue,36.90,,,,38,
pan,,,,,,,,,,,,,,,https://c.example/side,,,
mug,Mug,,Torvik,true,Title,Default Title,,,M-1,,0,deny,5.00,,,,,active
jug,Jug,,Torvik,true,Size,S,,,J-1,,0,deny,5.00,,,,,draft
jug,,,,,,L,,,J-2,,0,deny,6.00,,,,,
"""
    assert shown(text, "sku title brand price old_price availability cost") == [
        "P-1 Pan - 20 cm / Red Torvik 24.9 - InStock 11",
        "P-2 Pan - 24 cm / Red Torvik 29.9 34.9 OutOfStock -",
        "- Pan - 28 cm / Red Torvik 36.9 - InStock -",
        "M-1 Mug Torvik 5 - InStock -",
    ]
    second = reading(text).entries[1]
    assert (second.product.description, second.product.image) == ("Cast & ground", "https://c.example/p")
    keys = second.private["import_keys"]
    assert (keys["Handle"], keys["Title"], keys["Option1 Name"], keys["Option1 Value"]) == (
        "pan",
        "Pan",
        "Size",
        "24 cm",
    )


@pytest.mark.parametrize(
    "headings",
    [
        "ID,Type,SKU,Name,Published,Date sale price starts,Date sale price ends,In stock?,Sale price,Regular price,"
        "Parent,Attribute 1 value(s)",
        'ID,Typ,Artikelnummer,Name,Veröffentlicht,"Datum, an dem Angebotspreis beginnt",'
        '"Datum, an dem Angebotspreis endet",Vorrätig?,Angebotspreis,Regulärer Preis,Übergeordnetes Produkt,'
        "Attribut 1 Wert(e)",
        "ID,Type,UGS,Nom,Publié,Date de début de promo,Date de fin de promo,En stock ?,Tarif promo,Tarif régulier,"
        "Parent,Valeur(s) de l’attribut 1",
        "ID,Tipo,SKU,Nombre,Publicado,Día en que empieza el precio rebajado,Día en que termina el precio rebajado,"
        "¿En inventario?,Precio rebajado,Precio normal,Superior,Valor(es) del atributo 1",
        "ID,Tipo,COD,Nome,Pubblicato,Data di partenza del prezzo in saldo,Data in cui termina l'offerta,In stock?,"
        "Prezzo in offerta,Prezzo di listino,Genitore,Valore dell'attributo 1",
        "ID,Type,Artikelnummer,Naam,Gepubliceerd,Startdatum actieprijs,Einddatum actieprijs,Op voorraad?,Actieprijs,"
        "Reguliere prijs,Hoofd,Attribuut 1 waarde(n)",
        "ID,Tipo,SKU,Nome,Publicado,Data de preço promocional começa em,Data de preço promocional termina em,"
        "Em estoque?,Preço promocional,Preço,Ascendente,Valores do atributo 1",
        "Identyfikator,Rodzaj,SKU,Nazwa,Opublikowany,Data rozpoczęcia promocji,Data zakończenia promocji,W magazynie?,"
        "Cena promocyjna,Cena,Nadrzędny,Wartości atrybutu 1",
        "ID,Тип,Артикул,Имя,Опубликован,Дата начала действия скидки,Дата окончания действия скидки,В наличии?,"
        "Акционная цена,Базовая цена,Родительский,Значения атрибутов 1",
    ],
    ids="en de fr es it nl pt pl ru".split(),
)
def test_woocommerce(headings):
    text = f"""{headings}
1,simple,K-1,Kettle,1,2025-12-01 0:00:00,2025-12-21 23:59:59,1,39.90,49.90,,
2,"simple, virtual",K-2,Toaster,1,2025-11-01,2025-11-30,0,29.00,34.50,,
3,variable,P,Pan,1,,,1,,,,"20 cm, 24 cm"
4,variation,P-1,Pan - 20 cm,1,2025-12-22,,backorder,19,24.90,P,20 cm
5,variation,,Pan,1,,,1,,29.90,id:3,24 cm
6,variable,J,Jug,-1,,,1,,,,S
7,variation,J-1,Jug - S,1,,,1,,5,J,S
8,simple,M,Mug,0,,,1,,5,,
"""
    assert shown(text, "sku title price old_price availability") == [
        "K-1 Kettle 39.9 49.9 InStock",
        "K-2 Toaster 34.5 - OutOfStock",
        "P-1 Pan - 20 cm 24.9 - PreOrder",
        "- Pan - 24 cm 29.9 - InStock",
    ]


def test_a_full_woocommerce_export_is_read_in_any_language():
    row = dict.fromkeys(range(39), "") | {0: 1, 1: "simple", 2: "K-1", 3: "Kettle", 4: 1, 6: "visible", 11: "taxable"}
    row |= {13: 0, 24: 39.9, 25: 49.9}
    text = ",".join(f"ქ{chr(0x10D0 + number)}" for number in row) + "\n" + ",".join(map(str, row.values()))
    assert shown(text, "sku title price old_price availability") == ["K-1 Kettle 39.9 49.9 OutOfStock"]


MAGENTO = """sku,store_view_code,product_type,name,product_online,price,special_price,special_price_from_date,\
special_price_to_date,base_image,created_at,map_price,msrp_price,additional_attributes,qty,is_in_stock
K-1,,simple,Kettle,1,49.900000,39.900000,12/1/25,12/21/25,/k/1.jpg,"3/25/24, 1:05 PM",35,59,"ean=4012345670011,manufacturer=Torvik",5.0000,1
K-1,de,simple,Wasserkocher,,,,,,,,,,,,
K-2,,simple,Toaster,1,34.500000,29.000000,1/2/25,2/1/25,,,,,,0.0000,0
K-3,,simple,Mug,2,5.000000,,,,,,,,,1,1
P,,configurable,Pan,1,,,,,,,,,,0,1
"""


def test_magento():
    assert shown(MAGENTO, "sku title price old_price availability gtin brand image min_advertised_price") == [
        "K-1 Kettle 39.9 49.9 InStock 4012345670011 Torvik - 35",
        "K-2 Toaster 34.5 - OutOfStock - - - -",
    ]
