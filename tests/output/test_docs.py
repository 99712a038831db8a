"""The examples of the pages on files and on the report run."""

from pathlib import Path

import pytest

from tests.output.market import fill
from tests.support.docs import blocks
from webominer import Warehouse


@pytest.mark.parametrize(("page", "written"), [("output.md", 4), ("report.md", 2)])
def test_the_examples(run, sqlite_db, monkeypatch, capsys, page, written):
    monkeypatch.setenv("WEBOMINER_DB", sqlite_db)
    with Warehouse() as warehouse:
        fill(warehouse).rename_shop("mine", "my-shop")
        warehouse.load_products([{"sku": "m", "title": "Tern monitor", "price": 9}], shop="my-shop", complete=False)
        warehouse.set_category([1], "Monitors")
    for line in "".join(blocks(page, "sh")).splitlines():
        if "WEBOMINER_NOTIFY" not in line:  # test_report.py sends reports
            run(line.removeprefix("webominer "))
    assert len(list(Path().iterdir())) == written
    exec(*blocks(page, "python"), {})
    assert "my-shop" in capsys.readouterr().out
