import re
import shlex
from pathlib import Path

from tests.support.listings import listing, snapshot

DOCS = Path(__file__).parents[2] / "docs"
MONITORS = {f"Halden {size} inch monitor": f"{size * 7}.00" for size in (22, 24, 27)}


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)


def test_the_examples_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for name in ("pages/saved.html", "monitors.html"):
        Path(name).write_bytes(listing(MONITORS, head='<link rel="canonical" href="https://shop.example/monitors">'))
    Path("fix.toml").write_text(*examples("loading.md", "toml"))
    lines = [
        line
        for page in ("loading.md", "warehouse.md", "history.md")
        for block in examples(page, "sh")
        for line in block.splitlines()
    ]
    for line in lines:
        if "postgresql" not in line and "xlsx" not in line:
            assert run(*shlex.split(line)[1:]).output
    exec(*examples("loading.md", "python"), names := {})
    assert (names["report"].products, names["report"].failures) == (3, [])


def test_the_documented_queries_and_columns_exist(warehouse):
    warehouse.load(snapshot(1))
    assert all(warehouse.sql(query) for query in examples("warehouse.md", "sql"))
    columns = {table["name"]: table["columns"] for table in warehouse.tables()}
    described = re.findall(r"^\| `(\w+)`.*\|.*\|(.*)\|$", (DOCS / "warehouse.md").read_text(encoding="utf-8"), re.M)
    assert len(described) > 20
    for table, names in described:
        assert set(re.findall("`([a-z_]+)`", names)) <= set(columns[table])
