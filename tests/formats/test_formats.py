import bz2
import gzip
import io
import lzma
import zlib
from datetime import datetime
from pathlib import Path

import brotli
import openpyxl
import pytest
from openpyxl.styles import PatternFill

from webominer import LimitError, UsageError, WebominerError
from webominer.formats.compression import DamagedError, decode_content, decompress, zstd
from webominer.formats.delimited import csv_rows
from webominer.formats.tables import read_tables
from webominer.formats.text import decode

BODY = b"sku,price\n" + b"".join(b"A%d,%d\n" % (n, n * n) for n in range(500))
CODINGS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *(("Käse, Größe M", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("Żółta łódź", "cp1250"),
        ("Чайник электрический", "cp1251"),
        ("電気ケトル", "cp932"),
    ],
)
def test_text_is_decoded(title, encoding):
    text = f"sku;title\nA1;{title}\n"
    assert decode(text.encode(encoding)) == text


def test_an_encoding_can_be_named():
    assert decode("Käse".encode("cp850"), "cp850") == "Käse"
    with pytest.raises(UsageError, match="unknown encoding"):
        decode(b"x", "klingon")


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_a_compressed_file_is_whole_or_refused(compress):
    assert decompress(compress(BODY), len(BODY)) == BODY
    with pytest.raises(LimitError):
        decompress(compress(BODY), len(BODY) - 1)
    with pytest.raises(DamagedError):
        decompress(compress(BODY)[:-20], len(BODY))


@pytest.mark.parametrize("coding", CODINGS)
def test_an_http_body_is_whole_or_refused(coding):
    body = CODINGS[coding](BODY)
    assert decode_content(body, coding, len(BODY)) == BODY
    with pytest.raises(LimitError):
        decode_content(body, coding, 1000)
    with pytest.raises(DamagedError):
        decode_content(body[:-20], coding, len(BODY))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("a,b\n1,2\n", (2, ["1", "2"])),
        ("Prices, December\nname;price\nA;1,50\n\nB;2,50;;\n", (5, ["B", "2,50"])),
        ('sep=|\r\na|b\r\n"x\r\ny"|1\r\nz|2\r\n\x1a', (5, ["z", "2"])),
        ("name,tags\nA,x;y\nB,x;z", (3, ["B", "x;z"])),
        ('name\tprice\r"Big" mug\t1\rCup, blue\t2', (3, ["Cup, blue", "2"])),
    ],
)
def test_csv_dialects(text, last):
    assert list(csv_rows(text))[-1][:2] == last


def test_an_open_quotation_mark_swallows_no_rows():
    with pytest.raises(WebominerError, match="line 2 opens a quotation mark"):
        list(csv_rows('a,b\n"x,1\ny,2\n'))


def test_a_workbook_gives_only_the_rows_that_hold_something():
    book = openpyxl.Workbook()
    book.active.append([42, 9.5, datetime(2026, 1, 2)])
    book.active["A1"].number_format = "00000"
    book.active["B1"].number_format = "0.00 [$€-407]"
    book.active["XFD1048576"].fill = PatternFill("solid", fgColor="FFFF00")
    book.save(file := io.BytesIO())
    [table] = read_tables(file.getvalue())
    assert list(table.rows) == [(1, ["00042", 9.5, datetime(2026, 1, 2)], {1: "€"})]


def test_an_old_workbook_is_read_with_its_number_formats():
    [table] = read_tables(Path(__file__).with_name("prices.xls").read_bytes())
    assert list(table.rows)[1] == (2, ["007", "Käsemesser", datetime(2025, 12, 7), 9.5], {3: "€"})
