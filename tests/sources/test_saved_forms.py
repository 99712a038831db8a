"""One catalogue, as different people and programs save it."""

import io
import random
from contextlib import suppress
from decimal import Decimal

import openpyxl
import pytest

from tests.sources.catalogues import read, reading
from webominer import WebominerError

CLEAN = """id,title,brand,gtin,price
007,"Café Grinder 17"", crème",Brannock,9520041032880,1299.50
A-2,Größe Kettle,,,9.00
"""
EXPECTED = [
    ("007", 'Café Grinder 17", crème', "Brannock", "9520041032880", Decimal("1299.5")),
    ("A-2", "Größe Kettle", None, None, Decimal(9)),
]
GERMAN = """Preisliste Mai;;;;

Art.-Nr.;Bezeichnung;Hersteller;EAN;Preis (EUR)
007;Café Grinder 17", crème;Brannock;9520041032880;1.299,50
;;;;
A-2;Größe Kettle;;;9,-
Summe;;;;1.308,50
"""
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "german": GERMAN.encode("cp1252"),
    "tabs": GERMAN.replace(";", "\t").encode(),
    "separator line": f"sep=;\n{GERMAN}".encode(),
    "shop export": CLEAN.replace("id,title,brand,gtin,price", "Variant SKU, TITLE ,Vendor,Barcode,price_usd").encode(),
    "guarded text": CLEAN.replace("007", '="007"').replace(",952", ",'952").encode(),
    "signs": CLEAN.replace("1299.50", '"$1,299.50"').replace("9.00", "9 USD").encode(),
    "gtin as a number": CLEAN.replace("9520041032880", '"9,520,041,032,880.00"').encode(),
    "fixed width": CLEAN.replace("Kettle", "Kettle\0").encode(),
    "twice": (CLEAN + CLEAN).encode(),
    "footer": f"{CLEAN}\nExported on Monday\n".encode(),
}


def fields(products):
    return [(each.sku, each.title, each.brand, each.gtin, each.price) for each in products]


@pytest.mark.parametrize("form", SAVED)
def test_every_way_to_save_a_file_reads_the_same(form):
    assert fields(read(SAVED[form])) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_that_holds_the_catalogue():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Our range"], [], [None, "SKU", "Product Name", "Brand", "EAN", "Price"]):
        sheet.append(row)
    sheet.append([None, 7, EXPECTED[0][1], "Brannock", 9520041032880, 1299.4999999999998])
    sheet.append([None, "A-2", "Größe Kettle", None, None, "9.00"])
    sheet["B4"].number_format, sheet["F4"].number_format = "000", "#,##0.00 [$€-407]"
    book.save(saved := io.BytesIO())
    products = read(saved.getvalue())
    assert fields(products) == EXPECTED
    assert products[0].currency == "EUR"


@pytest.mark.parametrize(("encoding", "title"), [("cp1251", "Монитор чёрный"), ("cp932", "液晶モニター")])
def test_other_windows_encodings(encoding, title):
    assert read(f"id,title\n1,{title}\n".encode(encoding))[0].title == title


@pytest.mark.parametrize(
    ("cells", "prices"),
    [
        (["1.299", "9,50"], ["1299", "9.5"]),
        (["1.299", "9.50"], ["1.299", "9.5"]),
        (["1,299", "1,234,567"], ["1299", "1234567"]),
        (["$1,299", "1 299,5 €", "CHF 1'299.50"], ["1299", "1299.5", "1299.5"]),
        (["KWD 1.250"], ["1.25"]),
        (["on request", "0", "", "#DIV/0!"], [None] * 4),
        (["8.5E-01", "1,2995E+03"], ["0.85", "1299.5"]),
    ],
)
def test_the_column_settles_its_decimal_mark(cells, prices):
    products = read("title;price\n" + "".join(f"Kettle;{cell}\n" for cell in cells))
    assert [product.price for product in products] == [price and Decimal(price) for price in prices]


def test_currencies_come_from_the_row_then_the_heading_then_the_caller():
    assert [each.currency for each in read("title,price,currency\nA,1,gbp\nB,2 €,\nC,$3,\n", currency="cad")] == [
        "GBP",
        "EUR",
        "CAD",
    ]
    assert read(GERMAN, currency="CAD")[0].currency == "EUR"
    assert read("title,price\nA,$3\n")[0].currency is None


def test_a_sale_price_is_the_price():
    (product,) = read("id,title,price,sale_price,availability,condition\n1,A,20 USD,15 USD,out of stock,Used\n")
    assert (product.price, product.old_price, product.availability, product.condition) == (15, 20, "OutOfStock", "used")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("1,Kettle,9.00\n", "no line names a title column"),
        ("title;price\nA;1.299\nB;5\n", "line 2: '1.299' may be 1299 or 1.299"),
        ("title,price\nA,10-20\n", "line 2: '10-20' is not one amount"),
        ("title,price\nA,-5\n", "line 2: '-5' is not one amount"),
        ("title,price\nA,9,50\n", "line 2 has 3 cells under 2 headings"),
        ('title,price\n"A,1\nB,2\n', "line 2 opens a quotation mark"),
        ("id,title\n1,A\n1,B\n", "lines 2 and 3 have the same id"),
        ("title,Price (EUR),Price (USD)\nA,1,2\n", "could be the price"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0", "not a readable workbook"),
        (CLEAN.encode("utf-16-le"), "save it as CSV UTF-8"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, message):
    with pytest.raises(WebominerError, match=message):
        read(content)


def test_what_is_left_out_is_told():
    catalogue = reading("id,title,gtin,price\n1,A,9.52004E+12,1\n,,,5\n,B,,on request\n")
    assert [entry.product.gtin for entry in catalogue.entries] == [None, None]
    assert [problem[:35] for problem in catalogue.report.problems] == [
        "line 2: '9.52004E+12' is a GTIN tha",
        "line 4: 'on request' is no amount, ",
    ]


def test_damaged_files_never_crash():
    chance = random.Random(0)
    for _ in range(400):
        content = bytearray(chance.choice(list(SAVED.values())))
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.choice(b'\0\n\r",;.e9 \xff\xb2')
        with suppress(WebominerError):
            assert all(product.confidence for product in read(bytes(content)))


@pytest.mark.parametrize(
    ("heading", "cell", "field", "value"),
    [
        ("Price (cents)", "1299", "price", Decimal("12.99")),
        ("condition", "Used - Like New", "condition", "used"),
        ("condition", "Like new", "condition", "used"),
        ("condition", "Seller refurbished", "condition", "refurbished"),
        ("condition", "https://schema.org/UsedCondition", "condition", "used"),
        ("condition", "New (unused)", "condition", "new"),
        ("stock", "https://schema.org/OutOfStock", "availability", "OutOfStock"),
        ("stock", "0.0", "availability", "OutOfStock"),
        ("stock", "-2", "availability", "OutOfStock"),
        ("stock", "10", "availability", "InStock"),
    ],
)
def test_cells_as_shop_systems_export_them(heading, cell, field, value):
    (product,) = read(f"id,title,{heading}\n1,Kettle,{cell}\n")
    assert getattr(product, field) == value
