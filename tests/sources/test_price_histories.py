"""Past prices, with a row or a column for each shop and day."""

from datetime import UTC, datetime

import pytest

from tests.sources.catalogues import read, reading, shown, workbook
from webominer import WebominerError

LOG = ["12-07 Voltora 44.9", "12-07 Kitchenbay 42", "12-14 Voltora 37.9", "12-14 Kitchenbay 41"]


@pytest.mark.parametrize(
    "headings",
    [
        "Date;Competitor;SKU;Price",
        "Datum;Wettbewerber;Artikelnummer;Preis",
        "Erfasst am;Händler;Produkt;Preis (EUR)",
        "Date du relevé;Enseigne;Référence;Prix TTC",
        "Fecha;Tienda;Producto;Precio",
        "Data;Negozio;Prodotto;Prezzo",
        "scraped_at;store_name;product_name;price",
        "Timestamp;Seller;Item;Competitor price",
        "Valid from;Vendor;SKU;Price",
        "Date of check;Source;SKU;Observed price",
        "Crawl Time (UTC);Retailer Name;EAN;Shelf price",
    ],
)
def test_a_row_for_each_price(headings):
    rows = "07.12.2025;Voltora;K1;44,90\n07.12.2025;Kitchenbay;K1;42\n14.12.2025;Voltora;K1;37,90\n14.12.2025;Kitchenbay;K1;41"
    assert shown(f"{headings}\n{rows}", "at shop price") == LOG


@pytest.mark.parametrize(
    "headings",
    [
        "Voltora,Kitchenbay",
        "Voltora price,Kitchenbay price",
        "Price Voltora (EUR),Price (Kitchenbay)",
        "Voltora €,Kitchenbay €",
    ],
)
def test_a_column_for_each_rival(headings):
    text = f"Date,SKU,Product,{headings}\n2025-12-07,K1,Kettle,44.90,42\n2025-12-14,K1,Kettle,37.90,41"
    assert shown(text, "at shop price") == LOG


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "SKU,Product,Our price,Cost,Voltora,Voltora stock,Best Buy,Lowest,Units\nK1,Kettle,40,20,44,no,,44,39\n"
            "K2,Mug,5,2,n/a,,sold out,,6\nK3,Pan,9,2,,,8,8,9",
            ["- 40 - 20", "Voltora 44 OutOfStock -", "- 5 - 2", "Best Buy - OutOfStock -", "- 9 - 2", "Best Buy 8 - -"],
        ),
        ("SKU,Price,voltora.example\nK1,40,400", ["- 40 - -", "voltora.example 400 - -"]),
        ("SKU,Us,Voltora\nK1,40,44", ["- 40 - -", "Voltora 44 - -"]),
        ("SKU,Our price,Competitor 1,Competitor 2\nK1,4,5,6", ["- 4 - -", "Competitor 1 5 - -", "Competitor 2 6 - -"]),
        (
            "SKU,Competitor,Our price,Competitor price\nK1,https://www.voltora.example/,40,44",
            ["voltora.example 44 - -"],
        ),
        ("SKU,Price,Shop 1,Price 1,Shop 2,Price 2\nK1,4,A,5,B,6", ["- 4 - -", "A 5 - -", "B 6 - -"]),
        ("SKU;EK;VK;VK Gastro;VK Club\nK1;2;10;9;8\nK2;2;10;8;9", ["- 10 - 2", "- 10 - 2"]),
        ("SKU,URL,Price\nK1,https://a.example/1,4\nK1,https://b.example/1,5", ["a.example 4 - -", "b.example 5 - -"]),
        (
            "SKU,Price,Cost,Voltora,Kitchenbay\nK1,5,2,4.5,6\nK2,20,9,21,19",
            ["- 5 - 2", "Voltora 4.5 - -", "Kitchenbay 6 - -", "- 20 - 9", "Voltora 21 - -", "Kitchenbay 19 - -"],
        ),
        ("SKU,Competitor,Competitor price,Competitor stock,Our stock,Cost\nK1,Bolt,5,no,4,2", ["Bolt 5 OutOfStock -"]),
        ("SKU,Price,Zone\nK1,40,44", ["- 40 - -"]),
    ],
)
def test_own_prices_beside_the_rivals(text, rows):
    assert shown(text, "shop price availability cost") == rows


def test_the_user_names_a_rivals_column():
    assert shown("SKU,Price,Zone\nK1,40,44", "shop price", columns={"rival": "Zone"}) == ["- 40", "Zone 44"]


def test_a_column_for_each_day():
    days = [datetime(2025, 12, 7), "14.12.2025"]
    book = workbook(
        Log=[["Shop", "Product", *days], ["Voltora", "Kettle", 44.9, 37.9], ["Kitchenbay", "Kettle", 42, 41]]
    )
    assert sorted(shown(book, "at shop price")) == sorted(LOG)


@pytest.mark.parametrize(
    "written",
    ["2025-12-07", "2025/12/7", "20251207", "7.12.25", "7 Dec 2025", "Dec 7, 2025", "Sunday, 7th December 2025",
     "07-Dec-25", "7. Dezember 2025", "7 déc. 2025", "7 de diciembre de 2025", "7 декабря 2025", "2025年12月7日", "45998",
     "1765065600", "2025-12-07T01:00:00+01:00", "2025-12-07 00:00:00 UTC", "Sun, 07 Dec 2025 00:00:00 GMT",
     "Dec 7, 2025 12:00 AM"],
)  # fmt: skip
def test_spellings_of_a_date(written):
    (entry,) = reading(f"date;title;price\n{written};Kettle;1").entries
    assert entry.at == datetime(2025, 12, 7, tzinfo=UTC)


def test_a_date_is_settled_by_its_column_or_refused():
    text = "date,title,price\n07/12/2025,Kettle,1\n"
    assert shown(f"{text}14/12/2025,Kettle,2", "at") == ["12-07", "12-14"]
    assert shown(f"{text}07/14/2025,Kettle,2", "at") == ["07-12", "07-14"]
    assert shown(text.replace("date", "date (mm/dd/yyyy)"), "at") == shown(text, "at", date_order="mdy") == ["07-12"]
    for unclear in (text, f"{text}14/12/2025,Kettle,2\n12/15/2025,Kettle,2"):
        with pytest.raises(WebominerError, match="line 2: '07/12/2025' may be 7 December 2025 or 12 July 2025"):
            read(unclear)
    with pytest.raises(WebominerError, match="line 3: 'soon' is not a date"):
        read("date,title,price\n2025-12-07,A,1\nsoon,A,2")
