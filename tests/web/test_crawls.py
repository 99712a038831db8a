import socket
import time

import pytest

from tests.support.web import receiving, serving
from webominer import crawl
from webominer.demo import server
from webominer.demo.shops import SHOPS
from webominer.web import serve


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture
def client(sqlite_warehouse):
    with serving(sqlite_warehouse) as opened:
        yield opened


def test_a_crawl_shows_its_progress_and_can_be_stopped(client):
    with server.serve(SHOPS[0]) as shop:
        job = client.post("/api/shops/crawl", json={"url": shop.url, "name": "slow", "delay": 600}).json()
        until(lambda: any(row["job"] for row in client.api("/shops")["crawls"]))
        assert "data-live" in client.get("/shops").text
        assert "being crawled" in client.post("/api/shops/remove", json={"name": "slow"}).json()["error"]
        client.post("/api/shops/stop", json=job)
        until(lambda: not client.api("/shops")["is_crawling"])
    assert [row["status"] for row in client.api("/shops")["crawls"]] == ["stopped"]


def test_a_shop_that_refuses_connections_shows_its_failure(client):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        crawl.crawl(client.site.warehouse, url, shop="deaf", delay=0, retries=0, workers=1)
    answer = client.api("/shop", name="deaf")
    assert (answer["shop"]["health"], answer["crawls"][0]["status"]) == ("failing", "failed")
    assert "Failing" in client.page("/shop", name="deaf")


def test_an_address_that_is_no_shop_is_refused(client):
    answer = client.post("/api/shops/crawl", json={"url": "ftp://127.0.0.1/"})
    until(lambda: not client.api("/shops")["is_crawling"])
    # On a slow machine the refusal comes after the answer, and is listed instead.
    assert "ftp://" in (answer.json().get("error") or client.api("/shops")["errors"][0])
    assert client.api("/shops")["shops"] == []


def test_the_schedule_refreshes_and_sends_alerts(sqlite_warehouse):
    with server.serve(SHOPS[0], month=6) as shop, receiving() as receiver:
        crawl.crawl(sqlite_warehouse, shop.url, delay=0, workers=1)
        sqlite_warehouse.watch(down="1%", notify=receiver.address)
        shop.month = 12
        with serving(sqlite_warehouse, every="2s"):
            until(lambda: receiver.messages)
    assert "down" in receiver.messages[0]["message"]


def test_serve_says_when_its_warehouse_is_new(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    said = []
    for _ in range(2):
        serve(tmp_path / "mistyped.db", port=0)
        said.append("new and empty" in capsys.readouterr().err)
    assert said == [True, False]
