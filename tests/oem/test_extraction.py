import asyncio
import csv
import json
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.crawl.site import Site, books_pages
from webominer import Warehouse, oem
from webominer.errors import WebominerError
from webominer.patterns import frequent_schemas

SACHIN = {
    "Country": "India",
    "Name": "Sachin",
    "R_details": {"T_runs": 12273, "Highest": 248, "Centuries": 40},
    "Genre": {"Keyword": ["biography", "currentprofile"]},
    "Records": {"Rec": ["Most runs in career", "Most centuries in career"]},
}
LINKED = oem.Specification(
    "Page type: p\n[\nSelect: h1\nLabel: name\n]\n[\nSelect: a\nLabel: link\nValues: all\nPage type: p\n]"
)


def write_site(folder, **links):
    for name, targets in links.items():
        path = folder / f"{name.replace('_', '/')}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"<h1>{name}</h1>" + "".join(f'<a href="{target}">x</a>' for target in targets))
    return folder


def test_the_cricketer_from_linked_pages_to_the_papers_3_schema(examples, serve, run, db):
    with serve(examples / "cricket") as server:
        report = run(
            "oem", "extract", examples / "cricket.spec", server.url, "--delay", 0, "--db", db, "--format", "json"
        )
    assert {row["label"]: (row["matched"], row["pages"]) for row in json.loads(report.stdout)}["Genre"] == (3, 4)
    stored = ["--name", "cricket", "--db", db, "--format", "json"]
    assert json.loads(run("oem", "show", *stored).stdout)["Cricket"][0] == SACHIN
    schemas = json.loads(run("mine", "schemas", *stored, "--values", "--min-support", 1, "--max-k", 3).stdout)
    three_schema = '{Genre {Keyword = "biography", Keyword = "currentprofile"}, Name = "Sachin"}'
    assert {"support": 1, "share": 0.25, "k": 3, "schema": three_schema} in schemas


def test_the_books_mirror_equals_its_gold_file(shared, examples):
    with Site(books_pages(shared)) as server:
        done = oem.extract(examples / "books.spec", server.url, delay=0)
    gold = csv.DictReader((shared / "data/sites/books.toscrape.com.gold.csv").read_text("utf-8").splitlines())
    expected = {row["path"]: (row["title"], float(row["price"][1:])) for row in gold if row["page_source"]}
    books = [book for book in done.graph.select("Book") if book.address]
    assert len(books) == len(expected) == 532
    found = {book.address: (book["Title"][0].value, book["Price"][0].value) for book in books}
    assert found == {f"{server.url}/{path}": values for path, values in expected.items()}
    assert not done.failures
    assert len(server.paths) == len(set(server.paths))
    commonest = frequent_schemas(done.graph.transactions(), "10%", closed=True)[0]
    assert str(commonest) == "{Category, Cover, Details {Reviews, Stock, UPC}, Price, Rating, Title}"
    assert commonest.support == 532


def test_each_page_is_visited_once_and_shared(tmp_path, serve):
    write_site(
        tmp_path, index=["a.html", "b", "a.html#top"], a=["/", "b/", "gone.html"], b_index=["mailto:a@a.example"]
    )
    with serve(tmp_path) as server:
        done = oem.extract(LINKED, server.url, delay=0)
    a, b = done.graph.root["link"]
    assert a["link"][:2] == [done.graph.root, b]
    assert [link.value for link in a["link"][2:] + b["link"]] == [f"{server.url}gone.html", "mailto:a@a.example"]
    assert (done.pages, done.dead_links, done.failures) == (3, [f"{server.url}gone.html"], [])
    assert len(server.requests) == len(set(server.requests))


def test_one_address_is_read_once_for_each_page_type(tmp_path):
    text = "Page type: 0\n" + "".join(f"[\nSelect: a\nLabel: as{n}\nPage type: {n}\n]\n" for n in (1, 2))
    text += "".join(f"Page type: {n}\n[\nSelect: h1\nLabel: name{n}\n]\n" for n in (1, 2))
    graph = oem.extract(oem.Specification(text), write_site(tmp_path, index=["a.html"], a=[])).graph
    assert oem.to_json(oem.parse(oem.to_text(graph))) == {"as1": {"name1": "a"}, "as2": {"name2": "a"}}


def test_a_link_with_no_label_continues_the_page_and_a_loop_ends(tmp_path):
    pager = oem.Specification("[\nSelect: h1\nLabel: name\n]\n[\nSelect: a\nPage type: 1\n]")
    write_site(tmp_path, index=["b.html"], b=["c.html"], c=["index.html"])
    assert oem.to_json(oem.extract(pager, tmp_path).graph) == {"name": ["index", "b", "c"]}
    assert oem.to_json(oem.extract(pager, tmp_path, start="c.html").graph) == {"name": ["c", "index", "b"]}
    assert oem.extract(pager, tmp_path, max_pages=2).unvisited == 1


def test_with_no_links_every_page_of_a_folder_is_a_transaction_also_inside_an_event_loop(tmp_path):
    async def notebook():
        return oem.extract(oem.Specification("[\nSelect: h1\nLabel: name\n]"), write_site(tmp_path, index=[], a_b=[]))

    assert list(asyncio.run(notebook()).graph.transactions()) == [{"name": ["a_b"]}, {"name": ["index"]}]


def test_no_link_leads_out_of_a_folder(tmp_path):
    write_site(tmp_path, outside=[])
    links = [
        "../outside.html",
        "%2e%2e/outside.html",
        f"file://{tmp_path}/outside.html",
        "symlink.html",
        "%00",
        "x" * 300,
    ]
    (write_site(tmp_path / "site", index=links) / "symlink.html").symlink_to(tmp_path / "outside.html")
    assert oem.extract(LINKED, tmp_path / "site").pages == 1


def test_robots_txt_is_obeyed(tmp_path, serve):
    (write_site(tmp_path, index=["a.html"], a=[]) / "robots.txt").write_text("User-agent: *\nDisallow: /a.html")
    with serve(tmp_path) as server:
        assert "robots.txt" in oem.extract(LINKED, server.url, delay=0).failures[0]
    assert "/a.html" not in server.requests


def test_a_failed_page_is_retried_alone_and_a_failed_start_loses_nothing(examples, serve, run, db):
    with serve(examples / "cricket") as server:
        command = ["oem", "extract", examples / "cricket.spec", server.url, "--delay", 0, "--retries", 0, "--db", db]
        server.answer = lambda path: 500 if "runs+sachin" in path else None
        assert "HTTP 500" in run(*command, status=1).stderr
        server.answer, server.requests = lambda path: None, []
        run(*command)
        assert server.requests == ["/robots.txt", "/more/runs+sachin.html"]
        server.answer = lambda path: 404
        run(*command, status=1)
    with Warehouse(db) as warehouse:
        assert oem.to_json(oem.load(warehouse, "cricket"))["Cricket"][0] == SACHIN


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes(tmp_path, serve, sqlite_db, stop):
    site = write_site(tmp_path / "site", index=["a.html"], a=["b.html"], b=["c.html"], c=[])
    (tmp_path / "chain.spec").write_text(LINKED.text)
    reached, killed = threading.Event(), threading.Event()

    def stall(path):
        if path == "/a.html":
            time.sleep(0.6)  # long enough for the next page to be written down at once
        if path == "/b.html":
            reached.set()
            killed.wait(120)

    with serve(site) as server:
        server.answer = stall
        arguments = ["oem", "extract", tmp_path / "chain.spec", server.url, "--delay", "0", "--db", sqlite_db]
        script = "import signal, webominer.cli.main as m; signal.signal(2, signal.default_int_handler); m.main()"
        with subprocess.Popen([sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE) as process:
            reached.wait(120)
            process.send_signal(stop)
            assert b"Traceback" not in process.stderr.read()
        killed.set()
        server.answer, server.requests = lambda path: None, []
        with Warehouse(sqlite_db) as warehouse:
            done = oem.extract(tmp_path / "chain.spec", server.url, warehouse=warehouse, delay=0)
        assert server.requests == ["/robots.txt", "/b.html", "/c.html"]
        assert oem.to_text(done.graph) == oem.to_text(oem.extract(LINKED, server.url, delay=0).graph)


@pytest.mark.parametrize(
    ("source", "message"), [("nowhere", "no file or folder"), ("http://[", "address"), (".", "no HTML")]
)
def test_a_bad_source_is_refused(tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WebominerError, match=message):
        oem.extract(LINKED, source)


def test_stored_objects_are_lost_only_with_consent(examples, run, db, tmp_path):
    (tmp_path / "index.html").write_text("<p>Closed for repairs</p>")
    extract = ["oem", "extract", "--db", db, examples / "cricket.spec"]

    def stored():
        with Warehouse(db) as warehouse:
            return [row["objects"] for row in oem.collections(warehouse)]

    for _ in range(2):
        run(*extract, examples / "cricket")
    assert "--replace" in run(*extract, tmp_path, status=1).stderr
    assert "without reading every page" in run(*extract, examples / "cricket", "--max-pages", 9, status=1).stderr
    assert stored() == [39]
    run(*extract, tmp_path, "--replace")
    assert stored() == [1]
