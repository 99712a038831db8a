import json
from decimal import Decimal

import duckdb
import openpyxl
import pandas
import pytest

from tests.questions.shops import look, product
from webominer import UsageError, Warehouse
from webominer.output import workbook

FORMULA, AWKWARD = "=SUM(A1:A9) kettle", 'Чайник "Grün", 1;2'


@pytest.fixture
def stocked(warehouse):
    for day, price in (("2025-03-01", "1299.95"), ("2025-03-03", "1000.10")):
        odd = product(AWKWARD, None, description="#N/A", gtin="0036000291452")
        look(warehouse, "north", product(FORMULA, price, rating=4.5), odd, at=day)
    return warehouse


def test_csv_and_json_lines(stocked, tmp_path):
    assert stocked.export(tmp_path / "offers.csv") == stocked.export(tmp_path / "offers.jsonl") == 2
    assert (tmp_path / "offers.csv").read_bytes().startswith(b"\xef\xbb\xbfoffer_id,shop,title")
    frame = pandas.read_csv(tmp_path / "offers.csv")
    assert (list(frame.title), frame.price[0], frame.offer_id.dtype.kind) == ([f"'{FORMULA}", AWKWARD], 1000.1, "i")
    assert duckdb.sql(f"SELECT sum(offer_id), max(year(last_seen)) FROM '{tmp_path}/offers.csv'").fetchall() == [
        (3, 2025)
    ]
    first = json.loads((tmp_path / "offers.jsonl").read_text(encoding="utf-8").splitlines()[0])
    assert (first["title"], first["price"]) == (FORMULA, "1000.10")
    assert list(pandas.read_json(tmp_path / "offers.jsonl", lines=True).title) == [FORMULA, AWKWARD]


def test_xlsx_keeps_text_as_text_and_goes_on_to_another_sheet(stocked, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 1)
    stocked.export(tmp_path / "offers.xlsx")
    first, second = (
        {head.value: cell for head, cell in zip(*sheet.rows, strict=True)}
        for sheet in openpyxl.load_workbook(tmp_path / "offers.xlsx")
    )
    assert (first["title"].value, first["title"].data_type, first["price"].value) == (FORMULA, "s", 1000.1)
    assert (second["description"].data_type, second["gtin"].value[:2], second["last_seen"].is_date) == ("s", "00", True)
    assert list(pandas.read_excel(tmp_path / "offers.xlsx", engine="openpyxl").title) == [FORMULA]


def test_parquet_keeps_amounts_exact(stocked, tmp_path):
    assert stocked.export(path := tmp_path / "seen.parquet", "observations", words="kettle") == 2
    assert duckdb.sql(f"SELECT sum(price) FROM '{path}'").fetchall() == [(Decimal("2300.05"),)]
    assert stocked.export(path, words="tractor") == 0
    assert "price" in pandas.read_parquet(path).columns


def test_everything_that_can_be_named_is_exported(stocked, tmp_path):
    counts = {
        "comparison": 2,
        "history": 3,
        "changes": 3,
        "offer_detail": 2,
        "price_period": 3,
        "page": 2,
        "calendar": 2,
    }
    counts |= {"offer_statistics": 1, "product_comparison": 1, "company": 1, "product_text": 0, "product": 2}
    assert {what: stocked.export(tmp_path / f"{what}.parquet", what) for what in counts} == counts
    assert pandas.read_parquet(tmp_path / "offer_statistics.parquet").high[0] == Decimal("1299.95")


def test_a_failed_export_leaves_the_old_file(sqlite_warehouse, sqlite_db, tmp_path):
    (path := tmp_path / "offers.csv").write_text("old")
    for arguments, options, cause in [
        ([path, "offerz"], {}, "cannot export"),
        ([path, "company"], {"brand": "Veltra"}, "do not apply"),
        ([path, "history"], {"currency": "USD"}, "own currency"),
        ([tmp_path / "offers.doc"], {}, "cannot tell the format"),
        ([tmp_path / "no" / "offers.csv"], {}, "folder is missing"),
        ([sqlite_db], {"format": "csv"}, "warehouse itself"),
    ]:
        with pytest.raises(UsageError, match=cause):
            sqlite_warehouse.export(*arguments, **options)
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("offers.csv", "old")]


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"])
def test_what_is_written_loads_back(run, new_sqlite_db, format):
    first, second = new_sqlite_db(), new_sqlite_db()
    names = [FORMULA, AWKWARD, "+49 adapter", "@home lamp", *["'=quoted"] * format.endswith("sv")]
    with Warehouse(first) as warehouse:
        look(warehouse, "north", *(product(name, "1299.005", "KWD", gtin="0036000291452") for name in names))
        expected = [
            (row["title"], row["sku"], row["price"], row["currency"], row["gtin"]) for row in warehouse.search()
        ]
    run(f"search --db {first} -o offers.{format}")
    with Warehouse(second) as warehouse:
        warehouse.load(f"offers.{format}")
        rows = warehouse.search(shop="north")
    assert sorted((row["title"], row["sku"], row["price"], row["currency"], row["gtin"]) for row in rows) == sorted(
        expected
    )
