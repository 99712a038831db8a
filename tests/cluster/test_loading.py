import os
import shutil
import socket
import zipfile
from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pytest
from click.testing import CliRunner

from tests.crawl.site import listing, paged
from webominer import Warehouse
from webominer.cli.main import main
from webominer.cluster import client, load, pieces
from webominer.errors import WebominerError
from webominer.fetch import Response
from webominer.fetch.warc_records import response_record
from webominer.ingest import loader

OBSERVATIONS = """
    SELECT c.name AS shop, p.url AS page_url, o.at, o.position, f.title, o.price
    FROM observation o JOIN offer f ON f.id = o.offer_id JOIN page p ON p.id = o.page_id
    JOIN company c ON c.id = o.company_id
"""


def write_warc(path, host, day, numbers, **options):
    at, headers = datetime(2025, 3, day, tzinfo=UTC), {"content-type": "text/html"}
    pages = paged("/all", numbers, **options).items()
    responses = (Response(f"https://{host}{address}", 200, headers, body.encode(), at) for address, body in pages)
    path.write_bytes(b"".join(map(response_record, responses)))


@pytest.fixture
def archives(_archives, tmp_path):
    return shutil.copytree(_archives, tmp_path / "archives")


@pytest.fixture(scope="module")
def _archives(tmp_path_factory):
    """Five shops on three days, on which products go, come back and change price; and two loose pages."""
    folder = tmp_path_factory.mktemp("archives")
    for shop in range(5):
        for day, numbers in enumerate([range(19), range(1, 19), range(19)], 1):
            write_warc(folder / f"{day}-{shop}.warc.gz", f"s{shop}.example", day, numbers, prices={5: f"{day}9.00"})
    for number in range(2):
        head = f'<link rel="canonical" href="https://loose.example/{number}">'
        (folder / f"page{number}.html").write_text(listing(range(6 * number, 6 * number + 6), head=head), "utf-8")
    return folder


def contents(db):
    with Warehouse(db) as warehouse:
        changes = [(row["at"], row["shop"], row["title"], row["kind"], row["price"]) for row in warehouse.changes()]
        rows = warehouse.sql(OBSERVATIONS)
    observations = [(row["shop"], row["page_url"], row["title"], Decimal(str(row["price"]))) for row in rows]
    return sorted(changes), sorted(observations)


@pytest.fixture(scope="module")
def alone(_archives, _sqlite_template, tmp_path_factory):
    with Warehouse(db := shutil.copy(_sqlite_template, tmp_path_factory.mktemp("alone"))) as warehouse:
        warehouse.load(_archives, workers=1)
    changes, observations = contents(db)
    assert {change[3] for change in changes} == {"new", "gone", "back", "price"}
    return changes, observations


def killing(cluster, monkeypatch):
    """Kills a worker that holds tasks, when a third of the pieces are handed out."""
    killed, gather = [], pieces.gather

    def gather_and_kill(spans):
        for position, piece in enumerate(gather(spans)):
            if position >= 5 and not killed and cluster.kill_a_busy_worker():
                killed.append(position)
            yield piece

    monkeypatch.setattr(pieces, "gather", gather_and_kill)
    return killed


def parquet_rows(folder):
    query = f"SELECT shop, page_url, title, price FROM read_parquet('{folder}/**/*.parquet', hive_partitioning = true)"
    return sorted(duckdb.sql(query).fetchall())


def test_the_result_equals_a_single_process_s(cluster, archives, alone, sqlite_db):
    result = CliRunner().invoke(main, ["load", str(archives), "--cluster", cluster.address, "--db", sqlite_db])
    assert result.exit_code == 0, result.output
    assert contents(sqlite_db) == alone


def test_it_is_the_same_when_a_worker_is_killed_half_way(cluster, archives, alone, postgres_db, monkeypatch):
    killed = killing(cluster, monkeypatch)
    report = load(postgres_db, f"file://{archives}", cluster.address)
    assert killed and not report.failures
    assert contents(postgres_db) == alone


def test_parquet_holds_each_observation_once(cluster, archives, alone, tmp_path, monkeypatch):
    # With no warehouse there is no wrapper to read a last page's single product.
    expected = [row for row in alone[1] if not row[1].endswith("page=4")]
    out, killed = tmp_path / "out", killing(cluster, monkeypatch)
    first = load(None, f"{archives}/1-*", cluster.address, parquet=out)
    leftover = out / "shop=s0.example/date=2025-03-01/webominer-unfinished.parquet"
    leftover.write_bytes(b"half a file")
    second = load(None, archives, cluster.address, parquet=out)
    assert killed and second.known == first.pages == 20
    assert [row for row in parquet_rows(out) if not row[1].endswith("page=4")] == expected


def test_faults_are_named_and_the_rest_is_stored(cluster, archives, sqlite_db, tmp_path):
    cut = archives / "1-0.warc.gz"
    cut.write_bytes(cut.read_bytes()[:-200])
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as bundle:
        bundle.write(archives / "page0.html", "saved/page0.html")
    paths = [cut, tmp_path / "absent", "nonsense://x", f"zip://saved::{tmp_path}/pages.zip"]
    report = load(sqlite_db, paths, cluster.address)
    assert (report.pages, report.shops) == (4, ["loose.example", "s0.example"])
    assert sorted(os.path.basename(line.partition(": ")[0]) for line in report.failures) == [cut.name, "absent", "x"]


@pytest.mark.parametrize("lost", [0, 300])
def test_a_large_warc_is_cut_between_records(tmp_path, monkeypatch, lost):
    monkeypatch.setattr(pieces, "PIECE_PAGES", 4)
    write_warc(path := tmp_path / "big.warc.gz", "s.example", 1, range(60))
    path.write_bytes(path.read_bytes()[: -lost or None])
    (whole,) = pieces.find([str(path)])
    spans = pieces.cut(whole)
    assert len(spans) == 3
    assert [found for span in spans for found in pieces.snapshots(span)] == list(pieces.snapshots(whole))


def test_a_missing_scheduler_is_named(sqlite_db, archives, monkeypatch):
    monkeypatch.setattr(client, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(WebominerError, match="no Dask scheduler answers"):
            load(sqlite_db, archives, f"tcp://127.0.0.1:{unheard.getsockname()[1]}")


def test_on_postgresql_the_workers_store_the_pages(cluster, archives, alone, postgres_db, monkeypatch):
    by_the_caller, store_pages = [], loader.store_pages
    monkeypatch.setattr(loader, "store_pages", lambda *given: by_the_caller.extend(given[1]) or store_pages(*given))
    report = load(postgres_db, archives, cluster.address)
    assert contents(postgres_db) == alone
    assert (report.products, sum(report.changes.values())) == (len(alone[1]), len(alone[0]))
    # It is left with the files that may be copies, and the pages of one product, which need the others' wrapper.
    assert all(page.shop == "loose.example" or len(page.products) < 3 for page in by_the_caller)


def test_a_date_in_a_file_s_name_is_its_time(cluster, archives, sqlite_warehouse):
    load(sqlite_warehouse, shutil.copy(archives / "page0.html", archives / "loose-2024-05-06.html"), cluster.address)
    assert [page["at"].date().isoformat() for page in sqlite_warehouse.pages()] == ["2024-05-06"]


def test_a_copied_file_is_skipped(cluster, archives, sqlite_db):
    os.utime(archives / "page0.html", (0, 10**9))
    load(sqlite_db, archives / "page0.html", cluster.address)
    report = load(sqlite_db, shutil.copy(archives / "page0.html", archives / "copy.html"), cluster.address)
    assert (report.pages, "--at" in report.warnings[0]) == (0, True)


def test_a_local_cluster_takes_no_fixed_port(monkeypatch):
    monkeypatch.setattr("distributed.deploy.local.CPU_COUNT", 1)
    with client.connected(client.LOCAL) as local:
        status = local.cluster.scheduler.http_server
        assert (status.address, status.port == 8787) == ("127.0.0.1", False)
