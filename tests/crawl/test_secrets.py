"""Secrets reach one site, and no row, export, mirror or other user."""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.crawl.site import Site, listing
from tests.warehouse.released_answers import RELEASED
from webominer import Warehouse, oem
from webominer.cli.main import main
from webominer.crawl import crawl, mirror_files, refresh
from webominer.errors import UsageError

SECRETS = {"headers": {"Authorization": "Bearer hush1", "X-Key": "hush2", "From": "me"}, "cookies": {"s": "hush3"}}
QUICK = {"delay": 0, "workers": 1, "audit": False}


@pytest.fixture
def sites(site):
    site.pages = {"/": listing(range(6))}
    with Site({"/": listing(range(6, 12))}) as other:
        yield site, other


def secret_files(db):
    return list(Path(os.environ.get("WEBOMINER_SECRETS", f"{db}.secrets")).glob("*"))


def test_refresh_sends_each_secret_to_its_own_shop_and_removal_takes_it(sites, warehouse, db):
    own, other = sites
    for _ in range(2):
        crawl(warehouse, own.url, **QUICK, **SECRETS)
    crawl(warehouse, other.url, **QUICK)
    own.log.clear()
    assert all(report.ok for report in refresh(warehouse, workers=1))
    assert {(asked.headers["authorization"], asked.headers["cookie"]) for asked in own.log} == {
        ("Bearer hush1", "s=hush3")
    }
    refresh(warehouse, workers=1, headers={"Authorization": "hush4", "From": "you"})
    assert (own.log[-1].headers["authorization"], other.log[-1].headers["from"]) == ("hush4", "you")
    with pytest.raises(UsageError, match="one site only"):
        refresh(warehouse, cookies={"new": "hush5"})
    assert "hush" not in str(other.log) + str(warehouse.sql("SELECT * FROM crawl_target"))
    mirrored = [Path(file["path"]) for file in mirror_files(warehouse, own.name)]
    assert mirrored and not any(b"hush" in gzip.decompress(path.read_bytes()) for path in mirrored)
    (kept,) = secret_files(db)
    assert (kept.stat().st_mode & 0o777, b"hush1" in kept.read_bytes()) == (0o600, True)
    warehouse.remove_shop(own.name)
    assert (secret_files(db), {file["shop"] for file in mirror_files(warehouse)}) == ([], {other.name})


def test_a_lost_secret_is_asked_for_and_shows_in_the_shops_health(sites, store, sqlite_db):
    own, _ = sites
    crawl(store, own.url, **QUICK, headers={"X-Key": "hush"})
    secret_files(sqlite_db)[0].unlink()
    own.log.clear()
    assert "give --header 'X-Key: ...' again" in refresh(store)[0].warnings[0]
    assert (own.log, store.shops()[0]["health"]) == ([], "failing")
    assert refresh(store, workers=1, headers={"X-Key": "hush"})[0].ok


def test_an_edited_address_does_not_take_the_secret_along(sites, store, sqlite_db):
    own, other = sites
    crawl(store, own.url, **QUICK, **SECRETS)
    with closing(sqlite3.connect(sqlite_db)) as connection, connection:
        connection.execute("UPDATE crawl_target SET url = ?", (other.url,))
    assert (refresh(store)[0].status, other.log) == ("failed", [])


def test_a_released_warehouses_secrets_move_out_and_leave_no_trace(site, tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / "0.1.0.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA secure_delete = OFF")
        ((options,),) = connection.execute("SELECT options FROM crawl_target")
        for cookie in ("hush0" * 5000, "hush1"):
            given = {"cookies": {"s": cookie}, "headers": {"X-Key": "hush2"}, "proxy": f"http://hush3@{site.name}"}
            connection.execute(
                "UPDATE crawl_target SET url = ?, options = ?", (site.url, json.dumps(json.loads(options) | given))
            )
        connection.execute("DELETE FROM crawl_page")
        connection.execute("DELETE FROM crawl_copy")
        connection.execute("DELETE FROM watch")
        connection.execute("UPDATE crawl_target SET landed_url = NULL, scope = NULL")
    with Warehouse(path) as warehouse:
        assert not [file for file in tmp_path.glob("old.db*") if file.is_file() and b"hush" in file.read_bytes()]
        refresh(warehouse, workers=1, max_pages=1)
    sent = site.log[0].headers
    assert (sent["cookie"], sent["x-key"], "proxy-authorization" in sent) == ("s=hush1", "hush2", True)


def test_a_key_in_an_address_is_a_secret_too(site, warehouse):
    feed = "/all?api_key=hush1&key=monitor"
    site.pages = {
        feed: listing(range(6)).replace("</body>", f'<a rel="next" href="{feed}&page=2">Next</a></body>'),
        f"{feed}&page=2": listing(range(6, 10)),
    }
    reports = [*crawl(warehouse, site.url.rstrip("/") + feed, **QUICK), *refresh(warehouse, workers=1)]
    reports += crawl(warehouse, site.url.rstrip("/") + feed, **QUICK)
    assert [(report.status, report.products) for report in reports] == [("done", 10)] * 3
    assert len(warehouse.sql("SELECT * FROM crawl_target")) == 1 and "key=monitor" in reports[0].url
    tables = [warehouse.sql(f'SELECT * FROM "{table["name"]}"') for table in warehouse.tables()]
    mirrored = [Path(file["path"]) for file in mirror_files(warehouse)]
    assert "hush" not in str([reports, *map(list, tables), *(gzip.decompress(it.read_bytes()) for it in mirrored)])
    assert mirrored[0].parent.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("secret", [["--header", "Authorization: hush"], ["--cookie", "s=hush"]], ids=str)
@pytest.mark.parametrize("command", ["crawl", "extract", "oem extract examples/oem/cricket.spec"])
def test_one_secret_for_two_sites_is_refused(sites, sqlite_db, monkeypatch, command, secret):
    monkeypatch.chdir(Path(__file__).parents[2])
    arguments = [*command.split(), *(site.url for site in sites), *secret]
    result = CliRunner().invoke(main, arguments, env={"WEBOMINER_DB": str(sqlite_db)})
    assert (result.exit_code, "one site only" in result.stderr) == (2, True)
    assert [site.log for site in sites] == [[], []]


def test_public_headers_go_to_two_sites_and_a_secret_to_two_addresses_of_one(sites, store):
    own, other = sites
    own.pages["/c"] = listing(range(20, 26))
    reports = crawl(store, [own.url, other.url], **QUICK, headers={"From": "me", "Proxy-Authorization": "hush"})
    reports += crawl(store, [own.url, f"{own.url}/c"], **QUICK, **SECRETS)
    assert [report.ok for report in reports] == [True] * 4 and "hush" not in str(other.log)


def test_a_key_in_the_address_of_an_oem_extraction_is_sent_and_not_stored(site, store):
    rules = "[\nSelect: h1\nLabel: name\n]\n[\nSelect: a\nLabel: link\nValues: all\nPage type: start\n]"
    site.pages = {"/a?token=hush": '<h1>A</h1><a href="/b?token=hush"></a><a href="/dead?token=hush"></a>'}
    site.pages |= {"/b?token=hush": "<h1>B</h1>", "/c?token=hush2": "<h1>C</h1>"}
    starts = [f"{site.url}/a?token=hush", f"{site.url}/c?token=hush2"]
    done = oem.extract(oem.Specification(rules), starts, warehouse=store, name="keyed", delay=0)
    assert sorted(name.value for name in done.graph.select("**.name")) == ["A", "B", "C"]
    assert len(done.dead_links) == 1 and site.paths.count("/robots.txt") == 1
    assert "hush" not in str([oem.to_text(done.graph), done.dead_links, list(store.sql("SELECT * FROM oem_object"))])


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o664, 0o660)], ids=["usual", "shared"])
def test_the_upgrade_closes_a_released_warehouse_and_its_mirror_once(tmp_path, before, after):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / "0.1.0.db.gz").read_bytes()))
    (folder := tmp_path / "old.db.mirror" / "shop").mkdir(parents=True)
    (folder / "20250101T000000.000000Z-1.warc.gz").touch()
    path.chmod(before)
    folder.chmod(before | 0o111)
    folder.parent.chmod(before | 0o111)
    with Warehouse(path):
        files = [folder, folder.parent, *tmp_path.glob("old.db-*"), path]
        assert [file.stat().st_mode & 0o666 for file in files] == [after] * 5
    path.chmod(0o644)
    Warehouse(path).close()
    assert path.stat().st_mode & 0o777 == 0o644


def test_a_shops_mirror_is_closed_in_an_open_folder_and_when_a_secret_is_used(sites, store, tmp_path, monkeypatch):
    (chosen := tmp_path / "pages").mkdir(0o755)
    monkeypatch.setenv("WEBOMINER_MIRROR", str(chosen))
    crawl(store, sites[0].url, **QUICK)
    (folder,) = chosen.iterdir()
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o755)
    crawl(store, sites[0].url, **QUICK, **SECRETS)
    assert folder.stat().st_mode & 0o777 == 0o700
