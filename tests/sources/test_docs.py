"""The examples of docs/loading.md run, and docs/catalogues.md names every field."""

import gzip
from pathlib import Path

from click.testing import CliRunner

from tests.support.docs import DOCS, blocks, commands, missing_lines
from tests.support.listings import listing
from webominer import Warehouse
from webominer.cli.main import main
from webominer.sources.catalogue import FIELDS


def test_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBOMINER_DB", "webominer.db")
    for name, text in zip(("prices.csv", "rivals.csv"), blocks("loading.md", "csv"), strict=True):
        Path(name).write_text(text, encoding="utf-8")
    Path("pages").mkdir()
    Path("pages/a.html.gz").write_bytes(gzip.compress(listing(extra="<p>a")))
    Path("monitors.html").write_bytes(listing())
    for arguments, shown in commands("".join(blocks("loading.md", "console", "sh"))):
        if "--db" not in arguments:
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert (result.exit_code, missing_lines(shown, result.output)) == (0, []), result.output
    exec(*blocks("loading.md", "python"), {})
    with Warehouse() as warehouse:
        prices = {row["shop"]: str(row["price"]) for row in warehouse.search("torvik kettle")}
    assert prices == {"mine": "33.53", "Voltora": "37.90", "outlet": "39.90"}


def test_every_field_is_described():
    text = (DOCS / "catalogues.md").read_text(encoding="utf-8")
    assert [field for field in FIELDS if f"`{field}`" not in text] == []
