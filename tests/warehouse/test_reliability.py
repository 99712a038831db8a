import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event

from tests.support.listings import facts, shop_history, snapshot, warc
from webominer import Warehouse, WebominerError
from webominer.ingest import loader
from webominer.ingest.extraction import Extractor
from webominer.ingest.storing import store_pages
from webominer.warehouse import shops
from webominer.warehouse.database import WarehouseBusyError

PAGES = list(shop_history(shops=1, days=4, pages=3, cards=6))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    (path := tmp_path_factory.mktemp("pages") / "pages.warc.gz").write_bytes(warc(PAGES, zipped=True))
    return path


@pytest.fixture(scope="module")
def clean_run(archive, _sqlite_template):
    with Warehouse(shutil.copy(_sqlite_template, archive.parent)) as warehouse:
        warehouse.load(archive)
        return outcome(warehouse)


def outcome(warehouse):
    """Comparable across engines."""
    rows = [*warehouse.changes(), *warehouse.history(every=True)]
    return sorted(str(row | {"offer_id": None}) for row in rows)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(loader, "_BATCH_ROWS", 20)


def test_kill_9_at_random_moments(sqlite_db, archive):
    """benchmarks/load_failures.py kills more often, and on both engines."""
    command = [sys.executable, "-m", "tests.warehouse.killed_loads", sqlite_db, archive, "12"]
    whole, equal = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    assert (len(whole) >= 12, all(whole), all(equal)) == (True, True, True)


def test_workers_end_when_their_parent_is_killed():
    program = (
        "import os, time; from webominer.ingest.workers import Pool;"
        "results = Pool(abs, 2, abs).map([[1], [2]]); next(results); os.kill(os.getpid(), 9)"
    )
    # The workers inherit stderr, so it reaches its end only when they have all gone.
    assert subprocess.run([sys.executable, "-c", program], stderr=subprocess.PIPE, timeout=120).returncode == -9


def test_a_full_disk(sqlite_db, archive, clean_run, small_batches):
    with Warehouse(sqlite_db) as warehouse:
        warehouse.load(PAGES[:2])
        pages = warehouse.sql("PRAGMA page_count")[0]["page_count"]
        fill = f"PRAGMA max_page_count = {pages}"
        event.listen(warehouse._database.engine, "checkout", lambda connection, *_: connection.execute(fill).fetchall())
        with pytest.raises(WebominerError, match="the disk is full"):
            warehouse.load(archive)
    with Warehouse(sqlite_db) as warehouse:
        assert warehouse.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
        assert 0 < warehouse.load(archive).known < len(PAGES)
        assert outcome(warehouse) == clean_run


def test_a_write_that_the_system_refuses(sqlite_db, archive, clean_run):
    program = (
        "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (70_000,) * 2); from webominer.cli.main import main; main()"
    )
    ended = subprocess.run(
        [sys.executable, "-B", "-c", program, "load", archive, "--db", sqlite_db], capture_output=True, text=True
    )
    assert (ended.returncode, "the disk is full" in ended.stderr, "Traceback" in ended.stderr) == (1, True, False)
    with Warehouse(sqlite_db) as warehouse:
        warehouse.load(archive)
        assert outcome(warehouse) == clean_run


def test_a_truncated_warc_and_then_the_whole_one(sqlite_warehouse, archive, clean_run):
    (cut := archive.with_name("cut.warc.gz")).write_bytes(warc(PAGES[:6], zipped=True)[:-200])
    report = sqlite_warehouse.load(cut)
    assert (report.pages, list(report.changes)) == (5, ["new", "price"])
    assert report.failures[0].startswith(f"{cut}: it is truncated")
    sqlite_warehouse.load(archive)
    assert outcome(sqlite_warehouse) == clean_run


def test_two_writers_at_once(db, clean_run, small_batches):
    def load(pages):
        with Warehouse(db) as warehouse:
            return warehouse.load(pages).pages

    with ThreadPoolExecutor(2) as threads:
        assert sum(threads.map(load, [PAGES, PAGES[::-1]])) == len(PAGES)
    with Warehouse(db) as warehouse:
        assert outcome(warehouse) == clean_run


def test_two_programs_make_one_new_warehouse(tmp_path, archive, clean_run):
    command = [sys.executable, "-m", "webominer", "load", archive, "--db", tmp_path / "new.db"]
    programs = [subprocess.Popen(command) for _ in range(2)]
    assert [program.wait() for program in programs] == [0, 0]
    with Warehouse(tmp_path / "new.db") as warehouse:
        assert outcome(warehouse) == clean_run


def test_a_writer_holds_up_writers_but_not_readers(warehouse, db):
    warehouse.load(snapshot(1))
    with warehouse._write() as connection, Warehouse(db) as other:
        connection.exec_driver_sql("DELETE FROM company")
        assert len(other.sql("SELECT * FROM product")) == 4
        with pytest.raises(WarehouseBusyError), other._database.write(0.01):
            pass


def test_a_lost_postgresql_connection(postgres_db, postgres_server, archive, clean_run, small_batches):
    inserts = []

    def cut(_connection, _cursor, statement, *_):
        inserts.extend([statement] * statement.startswith("UPDATE offer SET"))
        if len(inserts) == 3:
            inserts.append("cut")
            postgres_server.execute(
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname LIKE 'test%'"
            )

    with Warehouse(postgres_db) as warehouse:
        event.listen(warehouse._database.engine, "after_cursor_execute", cut)
        with pytest.raises(WebominerError, match="lost the connection"):
            warehouse.load(archive)
        assert 0 < warehouse.load(archive).known < len(PAGES)
        assert outcome(warehouse) == clean_run


def test_a_server_that_is_not_there_is_named_without_the_password(tmp_path):
    with pytest.raises(WebominerError) as raised:
        Warehouse(f"postgresql://someone:secret@/shops?host={tmp_path}")
    assert "shops" in str(raised.value)
    assert "secret" not in str(raised.value)


def test_a_newer_warehouse_is_refused(warehouse, db):
    warehouse.load(snapshot(1))
    before = facts(warehouse)
    with warehouse._write() as connection:
        connection.exec_driver_sql("UPDATE webominer_version SET version_num = '9999'")
    with pytest.raises(WebominerError, match="newer WebOMiner"):
        Warehouse(db)
    assert facts(warehouse) == before


@pytest.mark.parametrize(
    "content",
    [
        b"x",
        b"id,title\n" * 200,
        "CREATE TABLE notes (a)",
        "CREATE TABLE webominer_version AS SELECT '9999' AS version_num",
    ],
    ids=range(4),
)
def test_a_foreign_or_newer_file_is_left_untouched(tmp_path, content):
    path = tmp_path / "other.db"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(content)
    before = path.read_bytes()
    with pytest.raises(WebominerError, match="left untouched"):
        Warehouse(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_on_postgresql_a_writer_holds_up_only_its_own_shop(postgres_db):
    with Warehouse(postgres_db) as warehouse:
        warehouse.load(snapshot(1))
        database, record = warehouse._database, Extractor()(snapshot(1, url="https://other.example/"))
        with database.write(shared=True) as connection:
            shops.lock(connection, [1])
            with database.write(wait=5, shared=True) as other:
                assert store_pages(other, [record]).changes == {"new": 4}
            with pytest.raises(WarehouseBusyError), database.write(wait=0.01, shared=True) as other:
                store_pages(other, [Extractor()(snapshot(2))])
