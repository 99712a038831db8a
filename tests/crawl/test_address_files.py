"""`crawl --file`, and the links between the user's SKUs and the rivals' offers."""

import io

import openpyxl
import pytest
from click.testing import CliRunner

from tests.crawl.site import Reply, Site, detail, title
from webominer.cli.main import main
from webominer.crawl import read_addresses, refresh
from webominer.errors import UsageError

A, B = "https://a.example/p/1", "https://b.example/x,y?z=1"


@pytest.mark.parametrize(
    "content",
    [
        b"https://a.example/\nhttps://b.example/x,y?z=1\n",
        b"\xef\xbb\xbf# shops\r\n  a.example  # the first\r\n\r\nHTTPS://B.example/x,y?z=1\r\n",
        'Name\tURL\rCafé\thttps://a.example\rB\t"https://b.example/x,y?z=1"'.encode("utf-16"),
        "Shops 2025;;\n\nname;url;note\nCafé;https://a.example/;cheap\nB;https://b.example/x,y?z=1;\n;;\n".encode(
            "cp1252"
        ),
        b'url,name\nhttps://a.example/,A\n"https://b.example/x,y?z=1",B\n',
    ],
    ids=range(5),
)
def test_files_of_addresses_as_people_save_them(content):
    assert read_addresses(content, "shops").urls == ["https://a.example/", "https://b.example/x,y?z=1"]


def test_a_line_with_no_address_is_named():
    with pytest.raises(UsageError, match="shops, line 2"):
        read_addresses(b"a.example\nhtps//b\n", "shops")


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f'SKU,Name,Rival 1,Rival 2\n007,Lamp #3,{A},"{B}"\n8,Amazon.com,,n/a\n'.encode(),
        f"Rivals, May\n\nArtikelnummer;Bild;A;B\n007;https://me.example/1.jpg;{A};{B}\n".encode("utf-16"),
        f"Competitor URL\tOur SKU\tOur URL\n{A}\t007\thttps://me.example/1\n{B}\t007\n".encode(),
        f'sku,urls\n007,"{A}\n{B}"\n'.encode(),
        workbook([["SKU", "A", "B"], ["007", "a.example/p/1", B]]),
    ],
    ids=range(5),
)
def test_sheets_of_rivals_as_people_save_them(content):
    sheet = read_addresses(content)
    assert (sheet.urls, sheet.skus) == ([A, B], [("007", A), ("007", B)])


def test_what_is_left_out_is_named():
    sheet = read_addresses(f"Nr,sku,A,B\n1,7,{A},see mail\n2,,,https://c.example/2\n".encode(), "rivals")
    assert [problem.partition(":")[0] for problem in sheet.problems] == ["rivals, line 2", "rivals, line 3"]
    assert read_addresses(f"Ours,A\n7,{A}\n".encode(), sku_column="ours").skus == [("7", A)]


def test_each_address_is_tracked_and_linked_even_if_it_fails_at_first(shop, store, sqlite_db, tmp_path):
    own = [
        {"sku": f"M{n}", "title": name, "price": 9, "currency": "GBP"}
        for n, name in enumerate(["Blue Thing", "Red Item"])
    ]
    store.load_products(own, shop="Mine")
    with Site({"/p": Reply(status=500)}) as other:
        (sheet := tmp_path / "rivals.csv").write_text(
            f"SKU;Tinker;Other\nM0;{shop.url}/item/1;{other.url}/p\nM1;{shop.url}/item/2;\nM9;{shop.url}/item/3;\n"
        )
        words = ["crawl", "--file", str(sheet), "--delay", "0", "--retries", "0", "--db", sqlite_db]
        said = CliRunner().invoke(main, words).stderr
        assert "Linked 2" in said and "SKU M9" in said
        other.pages["/p"] = detail(30)
        assert [report.linked for report in refresh(store, workers=1) if report.linked] == [("Mine:M0",)]
    products = {}
    for row in store.compare():
        products.setdefault(row["product_id"], set()).add(row["title"])
    assert {"Blue Thing", title(1), title(30)} in products.values()
    assert {"Red Item", title(2)} in products.values()
