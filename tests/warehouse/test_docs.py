import re

from tests.support.docs import blocks, commands, text_of
from tests.support.listings import listing, snapshot

MONITORS = {f"Halden {size} inch monitor": f"{size * 7}.00" for size in (22, 24, 27)}


def test_the_examples_run(run):
    run("load", "-", "--url", "https://shop.example/monitors", input=listing(MONITORS))
    for page in ("warehouse.md", "history.md"):
        for arguments, _ in commands("".join(blocks(page, "sh"))):
            assert run(*arguments).output


def test_the_documented_queries_and_columns_exist(warehouse):
    warehouse.load(snapshot(1))
    assert all(warehouse.sql(query) for query in blocks("warehouse.md", "sql"))
    columns = {table["name"]: table["columns"] for table in warehouse.tables()}
    described = re.findall(r"^\| `(\w+)`.*\|.*\|(.*)\|$", text_of("warehouse.md"), re.M)
    assert len(described) > 20
    for table, names in described:
        assert set(re.findall("`([a-z_]+)`", names)) <= set(columns[table])
