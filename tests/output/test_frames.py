"""Answers in pandas, Polars, Arrow and a notebook."""

import inspect
import json
import pickle
import re
import sys
from decimal import Decimal

import duckdb
import nbformat
import pandas
import polars
import pytest
from nbclient import NotebookClient

from tests.output.market import fill
from tests.questions.shops import look, product
from tests.support.docs import ROOT
from webominer import Warehouse, extract

TRAP = "<script>alert(1)</script> kettle, $5 or $6"


@pytest.fixture
def stocked(sqlite_warehouse):
    """Past the first 100 offers, from which Polars would guess, one has values where the others have none."""
    last = product("Tern lamp", "19.90", old_price="24.125", rating=4.5, review_count=3, brand="Tern")
    look(sqlite_warehouse, "north", product(TRAP, None), *(f"Kettle {n}" for n in range(120)), last)
    return sqlite_warehouse


def test_frames_have_proper_types(stocked):
    rows = stocked.search()
    frame = pandas.DataFrame(rows)
    assert (frame.price * 1.19).max() == 19.9 * 1.19
    kinds = frame.dtypes[["price", "shipping", "review_count", "price_is_from", "last_seen"]]
    assert list(map(str, kinds)) == ["float64", "float64", "Int64", "boolean", "datetime64[us, UTC]"]
    frame = polars.DataFrame(rows)
    assert (frame["old_price"].max(), frame["review_count"].dtype) == (Decimal("24.125"), polars.Int64)
    assert duckdb.from_arrow(rows.to_arrow()).sum("price").fetchall() == [(Decimal("1219.90"),)]


def test_an_empty_answer_has_the_same_columns_and_types(stocked):
    for convert in (pandas.DataFrame, polars.DataFrame):
        full, empty = (convert(stocked.search(words)) for words in (None, "tractor"))
        assert (len(empty), list(empty.columns), list(empty.dtypes)) == (0, list(full.columns), list(full.dtypes))


def test_an_answer_is_still_a_list_of_dicts(stocked):
    rows = stocked.search("lamp")
    assert json.loads(json.dumps(rows, default=str))[0]["price"] == "19.90"
    assert pickle.loads(pickle.dumps(rows)).columns == rows.columns
    rows[0]["mine"] = 1
    assert rows.to_pandas().mine[0] == 1
    assert list(pandas.DataFrame(rows, index=["lamp"]).price) == list(pandas.DataFrame(list(rows)).price)


def test_a_real_notebook(stocked, sqlite_db, tmp_path, monkeypatch):
    kernel = tmp_path / "kernels" / "ours"
    kernel.mkdir(parents=True)
    start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": start, "language": "python", "display_name": "ours"}))
    for name in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    cells = [
        f"import polars as pl, webominer\nwarehouse = webominer.Warehouse({sqlite_db!r})\nwarehouse.search()",
        "pl.DataFrame(warehouse.search()).height",
        "warehouse.search('tractor')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(notebook, kernel_name="ours", timeout=120, startup_timeout=120)
    client.km = client.create_kernel_manager()
    client.km.transport, client.km.ip = "ipc", str(tmp_path / "k")
    client.execute()
    table, height, empty = (cell.outputs[-1]["data"] for cell in notebook.cells)
    assert "<th>price</th>" in table["text/html"] and "The first 30 of 122 rows" in table["text/html"]
    assert "&lt;script&gt;" in table["text/html"] and "<script>" not in table["text/html"]
    assert (height["text/plain"], "<th>price</th>" in empty["text/html"]) == ("122", True)


def test_every_answer_of_the_warehouse_converts_also_when_empty(new_sqlite_db):
    def answers(warehouse):
        for name, method in inspect.getmembers(warehouse, inspect.ismethod):
            signature = inspect.signature(method)
            needed = [it.name for it in signature.parameters.values() if it.default is it.empty and "*" not in str(it)]
            is_rows = re.search(r"Rows|Result|Patterns|^list\[(dict|Row)", str(signature.return_annotation))
            if is_rows and not name.startswith(("_", "accept", "reject")) and needed in ([], ["shop"]):
                yield name, method(*["mine"] * len(needed), **{"max_k": 2} if "max_k" in signature.parameters else {})

    with Warehouse(new_sqlite_db()) as full, Warehouse(new_sqlite_db()) as bare:
        bare.correct_shop("mine", "")
        fill(full).watch(under=100)
        full.check_alerts()
        pairs = {name: (rows, empty) for (name, rows), (_, empty) in zip(answers(full), answers(bare), strict=True)}
    assert len(pairs) > 30
    assert [name for name, (rows, _) in pairs.items() if not hasattr(rows, "to_arrow")] == []
    different = {}
    for name, (rows, empty) in pairs.items():
        assert len(pandas.DataFrame(rows)) == len(polars.DataFrame(rows)) == len(rows), name
        assert "<th>" in empty._repr_html_(), name
        different[name] = {str(field) for field in set(rows.to_arrow().schema) - set(empty.to_arrow().schema)}
    assert {name: fields for name, fields in different.items() if fields} == {}


def test_the_products_of_a_page_convert():
    page = extract((ROOT / "tests" / "regions" / "example1.html").read_bytes())
    assert (pandas.DataFrame(page.products).price * 2)[0] == 259.98
