"""Whatever a release stored opens whole in every later one."""

import gzip
import json
import tarfile

import pytest

from tests.support.listings import PARTS, STOCK, snapshot, without
from tests.warehouse.released_answers import RELEASED, answers
from webominer import Warehouse, __version__, crawl

OWN_CATEGORY = "Cars"
VERSIONS = sorted(path.stem for path in RELEASED.glob("*.jsonl"))


@pytest.fixture(params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture
def released(version, tmp_path):
    (path := tmp_path / "released.db").write_bytes(gzip.decompress((RELEASED / f"{version}.db.gz").read_bytes()))
    with Warehouse(path) as warehouse:
        yield warehouse


def test_this_version_has_its_fixture():
    assert __version__ in VERSIONS, "run scripts/make_fixture_warehouse.py"


def test_it_gives_the_answers_that_it_gave(released, version):
    check_answers(released, RELEASED / f"{version}.jsonl")


def check_answers(warehouse, recorded):
    now = answers(warehouse)
    for line in recorded.read_text(encoding="utf-8").splitlines():
        question, row = json.loads(line)
        # Categories are worked out anew by each version. Only the one that the user set was stored.
        if question == "categories" and not row["path"].startswith(OWN_CATEGORY):
            continue
        if not (row.get("category") or "").startswith(OWN_CATEGORY):
            row.pop("category", None)
        # A later version may add fields.
        assert row in [{name: given.get(name) for name in row} for given in now[question]], question


def test_it_has_every_table_and_column_of_a_new_warehouse(released, sqlite_warehouse):
    assert [table for table in released.tables() if not table["name"].startswith("tuple_")] == sqlite_warehouse.tables()


def test_its_history_goes_on(released):
    prices = STOCK | {"Tern Air Filter": "12.00", "Tern Brake Disc": "55.00"}
    report = released.load(
        snapshot(2, without("Tern Fuel Cap") | {"Tern Air Filter": "12.00"}),
        snapshot(4, without("Tern Fuel Cap", prices)),
    )
    assert (report.known, report.shops, report.changes) == (1, ["Tern Parts"], {"price": 1, "gone": 1})


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_it_opens_whole_with_its_mirror_on_both_engines(version, engine, tmp_path, monkeypatch, request):
    with tarfile.open(RELEASED / f"{version}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    db = tmp_path / "sqlite.db"
    if engine == "postgres":
        db = request.getfixturevalue("postgres_server").new_database("template0")
        with pytest.importorskip("psycopg").connect(db) as connection:
            connection.execute((tmp_path / "postgres.sql").read_text(encoding="utf-8"))
    monkeypatch.setenv("WEBOMINER_MIRROR", str(tmp_path / f"{engine}.mirror"))
    with Warehouse(db) as warehouse:
        check_answers(warehouse, tmp_path / f"{engine}.jsonl")
        changes = warehouse.changes("tern", shop="live")
        assert (crawl.extract_mirror(warehouse, workers=1).pages, warehouse.changes("tern", shop="live")) == (
            1,
            changes,
        )

        # The wrapper reads a page of one product, the corrections still apply, and the old doubt can be decided.
        assert warehouse.corrections("Tern Parts") == '[price]\nselector = ".price"'
        assert [row["price"] for row in warehouse.reject_doubts("Tern Parts")] == [2100]
        report = warehouse.load(snapshot(4, {"Tern Brake Disc": "55.00"}, f"{PARTS}?page=2"))
        assert (report.products, report.changes) == (1, {"price": 1})
