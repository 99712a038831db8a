import re
from pathlib import Path

from tests.support.docs import blocks, commands, text_of
from tests.support.listings import listing, snapshot

MONITORS = {f"Halden {size} inch monitor": f"{size * 7}.00" for size in (22, 24, 27)}


def test_the_examples_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for name in ("pages/saved.html", "monitors.html"):
        Path(name).write_bytes(listing(MONITORS, head='<link rel="canonical" href="https://shop.example/monitors">'))
    Path("fix.toml").write_text(*blocks("extraction.md", "toml"))
    for page in ("loading.md", "warehouse.md", "history.md"):
        for arguments, _ in commands("".join(blocks(page, "sh"))):
            if not re.search("postgresql|xlsx", " ".join(arguments)):
                assert run(*arguments).output
    exec(*blocks("loading.md", "python"), names := {})
    assert (names["report"].products, names["report"].failures) == (3, [])


def test_the_documented_queries_and_columns_exist(warehouse):
    warehouse.load(snapshot(1))
    assert all(warehouse.sql(query) for query in blocks("warehouse.md", "sql"))
    columns = {table["name"]: table["columns"] for table in warehouse.tables()}
    described = re.findall(r"^\| `(\w+)`.*\|.*\|(.*)\|$", text_of("warehouse.md"), re.M)
    assert len(described) > 20
    for table, names in described:
        assert set(re.findall("`([a-z_]+)`", names)) <= set(columns[table])
