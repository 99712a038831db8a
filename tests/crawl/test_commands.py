"""The commands, the mirror, and the options that are kept for `refresh`."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from warcio.archiveiterator import ArchiveIterator

from tests.crawl.site import SMALL_SHOP, Reply, Site, changes, expected, links, listing, offers, page
from webominer import Warehouse
from webominer.cli.main import main
from webominer.crawl import extract_mirror, mirror_files, prune_mirror, refresh
from webominer.ingest import page_records


@pytest.fixture
def cli(sqlite_db):
    return lambda *arguments: CliRunner().invoke(main, [*map(str, arguments), "--db", sqlite_db])


def test_a_failed_shop_does_not_stop_the_others_and_sets_the_exit_status(shop, store, cli, tmp_path):
    with Site({"/robots.txt": Reply(status=503)}) as down:
        (tmp_path / "shops.txt").write_text(f"# mine\n{shop.url}\n\n{down.url}\n")
        result = cli("crawl", "--file", tmp_path / "shops.txt", "--delay", 0, "--retries", 0)
    assert result.exit_code == 1
    rows = [line.split() for line in result.stdout.splitlines()[2:]]
    assert rows == [[shop.name, "done", "6", "26", "26", "0", "0"], [down.name, "failed", "1", "0", "0", "1", "0"]]
    assert "robots.txt could not be read (HTTP 503)" in result.stderr
    assert {row["shop"]: row["health"] for row in store.shops()} == {shop.name: "ok", down.name: "failing"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["crawl"],
        ["crawl", "ftp://127.0.0.1/"],
        ["crawl", "word"],
        ["crawl", "http://user:secret@127.0.0.1/"],
        ["crawl", "--include", "(", "SITE"],
        ["crawl", "--delay", "-1", "SITE"],
        ["crawl", "--header", "no colon", "SITE"],
        ["refresh", "--every", "often"],
        ["mirror", "prune"],
        ["mirror", "--keep", "1"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_exits_with_2(site, cli, arguments):
    assert cli(*(site.url if word == "SITE" else word for word in arguments)).exit_code == 2
    assert site.log == []


def test_refresh_keeps_the_options(site, store, cli):
    site.pages = {"/": listing(range(6))}
    options = ["--delay", 0, "--cookie", "a=1", "--header", "From: me", "--header", "Authorization: hush"]
    assert cli("crawl", site.url, "--shop", "Tinker", *options).exit_code == 0
    assert "hush" not in str(store.sql("SELECT options FROM crawl_target"))
    store.rename_shop("Tinker", "Thimble")
    site.log.clear()
    result = cli("refresh", "Thimble", "--format", "json")
    assert [(row["shop"], row["status"]) for row in json.loads(result.stdout)] == [("Thimble", "done")]
    assert [site.log[1].headers[name] for name in ("cookie", "from", "authorization")] == ["a=1", "me", "hush"]
    assert [file["shop"] for file in mirror_files(store)] == ["Thimble"] * 2


def test_alerts_are_checked_after_a_crawl(site, store, run):
    site.pages = {"/": listing(range(6)), "/hook": "thanks"}
    store.watch("Mark 3", under=5, notify=[f"json://{site.name}/hook"])
    run(site.url)
    assert "/hook" not in site.paths
    site.pages["/"] = listing(range(6), prices={3: "4.00"})
    refresh(store, workers=1)
    assert site.paths.count("/hook") == 1


def test_the_mirror_is_a_warc_that_others_and_load_can_read(shop, store, run, new_sqlite_db):
    shop.pages["/img/1.jpg"] = Reply(b"\xff\xd8 a picture", headers={"Content-Type": "image/jpeg"})
    assert run(shop.url, images=True).ok
    (file,) = mirror_files(store)
    with Path(file["path"]).open("rb") as stream:
        records = ArchiveIterator(stream, check_digests="raise")
        bodies = {each.rec_headers["WARC-Target-URI"]: each.content_stream().read() for each in records}
    assert len(bodies) == 7
    assert bodies[f"{shop.url}/img/1.jpg"] == b"\xff\xd8 a picture"
    with Warehouse(new_sqlite_db()) as other:
        assert other.load(file["path"]).failures == []
        assert offers(other) == expected(SMALL_SHOP)


def test_a_later_version_corrects_what_an_earlier_one_read(site, store, run, monkeypatch):
    def misreading(*arguments, **options):
        read = extract(*arguments, **options)
        read.products[:] = [replace(product, price=product.price + 1) for product in read.products]
        return read

    extract = page_records.extract_whole
    site.pages = {"/": listing(range(6), extra=links("/de/")), "/de/": listing(range(6), sign="€", language="de")}
    with monkeypatch.context() as earlier:
        earlier.setattr(page_records, "extract_whole", misreading)
        run(site.url)
    assert offers(store) != expected(range(6))
    site.log.clear()
    assert extract_mirror(store, workers=1).pages == 1  # the other edition stays set aside
    assert (offers(store), changes(store), site.log) == (expected(range(6)), [], [])


def test_pruning_leaves_the_history_and_the_next_crawl_whole(site, store, run, cli):
    tagged = Reply(listing(range(6)), headers={"ETag": '"1"'})
    site.pages = {"/": lambda request: Reply(status=304) if request.headers["If-None-Match"] else tagged}
    for _ in range(3):
        run(site.url)
    files = mirror_files(store)
    assert prune_mirror(store, older_than="1d") == []
    assert prune_mirror(store, keep=1, dry_run=True) == files[:2]
    assert "Deleted 2 files" in cli("mirror", "prune", "--keep", 1).stderr
    assert mirror_files(store) == files[2:]
    prune_mirror(store, keep=0)
    assert run(site.url).products == 6
    assert store.sql("SELECT count(*) AS n FROM observation")[0]["n"] == 4 * 6


def test_no_mirror_leaves_no_files(site, store, run, sqlite_db):
    site.pages = {"/": page("<p>Welcome.</p>")}
    run(site.url, mirror=False)
    assert not [path for path in Path(sqlite_db).parent.iterdir() if "mirror" in path.name or "crawl" in path.name]


@pytest.mark.parametrize("lost", [20, 300, 900])
def test_a_cut_mirror_file_is_named_and_gives_no_half_page(shop, store, run, lost):
    run(shop.url)
    path = Path(mirror_files(store)[0]["path"])
    path.write_bytes(path.read_bytes()[:-lost])
    report = extract_mirror(store, workers=1)
    assert report.pages < 6 and "damaged" in report.failures[0]
    assert (offers(store), changes(store)) == (expected(SMALL_SHOP), [])
