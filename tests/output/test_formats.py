"""Text stays text in every format, and values keep their types."""

import csv
import io
import json
import re
from datetime import UTC, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from webominer.output.text import unguarded
from webominer.output.writers import write_rows

HOSTILE = "a\x1b[2J\x9b1m\x07\u202e\rb"


@pytest.mark.parametrize("format", ["table", "csv", "tsv", "json", "jsonl"])
def test_no_control_code_reaches_standard_output(format, capsys):
    write_rows([{"title": HOSTILE, HOSTILE: [HOSTILE]}], format)
    printed = capsys.readouterr().out
    assert "[2J" in printed
    assert not re.search("[\x1b\x9b\x07\u202e\r]", printed)
    if format == "json":
        assert json.loads(printed)[0]["title"] == HOSTILE


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text("=+-@'\" \t\r\n,;1.aé＝", min_size=1, max_size=6))
def test_a_csv_cell_is_never_a_formula_and_reads_back(tmp_path_factory, text):
    write_rows([{"title": text, "price": Decimal("-1.50")}], "csv", path := tmp_path_factory.getbasetemp() / "cell.csv")
    _, (cell, price) = csv.reader(io.StringIO(path.read_bytes().decode(), newline=""))
    assert not cell.lstrip().startswith(tuple("=@＝")) and not re.match(r"\s*[+-].*[a=@+]", cell)
    assert (unguarded(cell), price) == (text, "-1.50")


def test_a_parquet_column_takes_the_type_of_all_its_values(tmp_path):
    at = datetime(2025, 3, 1, tzinfo=UTC)
    early = {"late": None, "amount": 1, "mixed": 1, "price": None, "items": ["a"], "nested": {"a": 1}, "at": at}
    rows = [*[early] * 20_001, early | {"late": 2.5, "amount": Decimal("0.12345678"), "mixed": "x"}]
    write_rows(rows, "parquet", tmp_path / "t.parquet")
    table = parquet.read_table(tmp_path / "t.parquet")
    assert table.slice(20_001).to_pylist() == [
        early | {"late": 2.5, "amount": Decimal("0.123457"), "mixed": "x", "nested": '{"a": 1}'}
    ]
    assert str(table.schema.field("price").type).startswith("decimal")


def test_any_command_writes_a_workbook_and_parquet(run, sqlite_db):
    for ending in ("xlsx", "parquet", "tsv"):
        run(f"""sql "SELECT '=1+1' AS '=a', 4006381333931000 AS code" --db {sqlite_db} -o t.{ending}""")
    cells = [(cell.value, cell.data_type) for row in openpyxl.load_workbook("t.xlsx").active for cell in row]
    assert cells == [("=a", "s"), ("code", "s"), ("=1+1", "s"), ("4006381333931000", "s")]
    assert parquet.read_table("t.parquet").to_pylist() == [{"=a": "=1+1", "code": 4006381333931000}]
    with open("t.tsv") as file:
        assert file.read() == "'=a\tcode\n'=1+1\t4006381333931000\n"


@pytest.mark.parametrize("line", ["search", "history", "changes", "sales", "watch", "watch --alerts", "audit --list"])
def test_an_empty_answer_says_so_and_keeps_its_columns(run, sqlite_db, line):
    assert run(f"{line} --db {sqlite_db}").stderr.startswith("No ")
    assert len(run(f"{line} --db {sqlite_db} --format csv").stdout.splitlines()) == 1
