"""Whatever a release stored opens whole in every later one."""

import gzip
import json

import pytest

from tests.support.listings import STOCK, snapshot, without
from tests.warehouse.released_answers import RELEASED, answers
from webominer import Warehouse, __version__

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
    now = answers(released)
    for line in (RELEASED / f"{version}.jsonl").read_text(encoding="utf-8").splitlines():
        question, row = json.loads(line)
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
