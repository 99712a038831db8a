"""The report of a week, against a market that is worked out by hand."""

import base64
import io
import json
import threading
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import openpyxl
import pytest

from tests.crawl.site import Site, small_shop
from tests.output.market import SECRETS, TRAP, fill
from webominer import Warehouse, WebominerError


@pytest.fixture
def inbox():
    """A webhook on loopback, which keeps what it is sent."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(500 if "broken" in self.path else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"json://127.0.0.1:{server.server_port}", received
        server.shutdown()


def cells(workbook):
    return [str(cell.value) for sheet in openpyxl.load_workbook(workbook) for row in sheet for cell in row]


def test_the_tables(warehouse):
    report = fill(warehouse).report()

    def rows(table, *names):
        return sorted(tuple(row[name] for name in names) for row in getattr(report, table))

    assert report.shop == "mine"
    assert rows("position", "sku", "rank", "lowest") == [("kettle", 2, Decimal(75)), ("lamp", 1, Decimal(55))]
    assert [(row["previous_price"], row["price"], row["change_percent"]) for row in report.moves] == [
        (100, 75, -25.0),
        (50, 55, 10.0),
    ]
    assert rows("stock_outs", "title", "state", "price") == [("Fan", "sold out", 20), ("Iron", "gone", 30)]
    assert rows("new_products", "title") == [(TRAP,)]
    assert rows("false_sales", "title", "verdict", "prior_lowest") == [("Tern Lamp L200", "false", 50)]
    assert rows("shops", "shop", "seen_in_period") == [("late", True), ("mine", True), ("north", True), ("old", False)]
    assert report.warnings[0].startswith("nothing was seen of old since")
    assert "Price cuts: 1\nPrice rises: 1\nSold out or gone: 2" in report.text()


def test_a_report_of_nothing_says_so(warehouse, tmp_path):
    report = warehouse.report()
    report.save(tmp_path / "r.xlsx")
    assert "no shops yet" in report.html() and "no shops yet" in str(cells(tmp_path / "r.xlsx"))


def test_costs_are_shown_only_on_request_and_never_sent(run, sqlite_db, inbox):
    address, received = inbox
    with Warehouse(sqlite_db) as warehouse:
        fill(warehouse).report(with_costs=True).send(address)
    run(f"report --db {sqlite_db} -o plain.html")
    run(f"report mine --db {sqlite_db} --with-costs -o own.xlsx --notify {address}")
    assert set(SECRETS) <= set(cells("own.xlsx"))
    page, workbook = (base64.b64decode(message["attachments"][0]["base64"]) for message in received)
    for sent in (
        Path("plain.html").read_text(),
        page.decode(),
        str(cells(io.BytesIO(workbook))),
        received[0]["message"],
    ):
        assert "Tern Kettle" in sent and not [secret for secret in SECRETS if secret in sent]


def test_each_address_gets_one_report_in_an_interval(sqlite_warehouse, inbox):
    address, received = inbox
    for expected in (2, 3):
        with pytest.raises(WebominerError, match="was not sent"):
            sqlite_warehouse.send_report([f"{address}/broken", address], every="7d")
        assert len(received) == expected
    assert sqlite_warehouse.send_report(address, every="7d") == []
    assert len(sqlite_warehouse.send_report(address)) == 1


def test_a_refresh_sends_the_report(run, sqlite_db, inbox):
    address, received = inbox
    with Site(small_shop()) as site:
        run(f"crawl {site.url} --delay 0 --db {sqlite_db}")
        for _ in range(2):
            run(f"refresh --db {sqlite_db} --report {address} --report-every 7d")
    assert [message["title"][-10:] for message in received] == [f"{datetime.now(UTC):%Y-%m-%d}"]
    assert f"{datetime.now(UTC) - timedelta(days=7):%Y-%m-%d}" in received[0]["title"]


def test_the_page_has_charts_and_loads_nothing(chromium, sqlite_warehouse):
    from playwright.sync_api import sync_playwright

    html, asked = fill(sqlite_warehouse).report().html(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 390, "height": 800})
        page.route("**/*", lambda route: (asked.append(route.request.url), route.abort()))
        page.set_content(html)
        assert page.get_by_text(TRAP).count() == 1
        assert (asked, page.locator("img, script, [href^=javascript]").count()) == ([], 0)
        assert page.locator("polyline").count() >= 2 and page.locator("svg.bar").count() >= 5
        assert page.evaluate("document.documentElement.scrollWidth") == 390
