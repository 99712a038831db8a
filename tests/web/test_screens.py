"""A screen agrees with its download, with its chart, and with what really happened."""

import csv
import html
import io
import re

import pytest

from tests.crawl.site import Site, listing
from tests.support.web import look, product, receiving, serving
from tests.web.market import kettle, monitor, offer_id, see_today, until
from webominer import Warehouse


def download(client, path, **parameters):
    """Follows the page's own link."""
    link = re.search(r'href="(/api/[^"]*format=csv)"', client.page(path, **parameters))[1]
    return list(csv.DictReader(io.StringIO(client.get(html.unescape(link)).content.decode("utf-8-sig"))))


def test_a_comparisons_download_has_the_cells_of_its_screen(client):
    look(client.site.warehouse, "east", 20, product("Bildschirm Orvane", "99", brand="Orvane", gtin="4006381333931"))
    for given in ({}, {"q": "monitor"}, {"min_shops": 1}, {"since": "2025-03-01"}):
        shown = [offer for row in client.api("/compare", **given)["products"] for offer in row["offers"].values()]
        saved = download(client, "/compare", **given, size=1)
        assert sorted(int(row["offer_id"]) for row in saved) == sorted(offer["offer_id"] for offer in shown)
        assert "east" in {row["shop"] for row in saved}


@pytest.mark.parametrize(
    ("path", "given", "rows"),
    [
        ("/search", {"sort": "-price", "max_price": "$190"}, "offers"),
        ("/changes", {"kind": "rise", "since": "2025-03-15"}, "changes"),
        ("/position", {"shop": "north", "max_age": "9y", "action": "raise"}, "offers"),
    ],
)
def test_a_download_has_the_rows_of_its_screen_in_their_order(reader, path, given, rows):
    shown = [row["offer_id"] for row in reader.api(path, **given)[rows]]
    assert len(shown) > 1 and [int(row["offer_id"]) for row in download(reader, path, **given, size=1)] == shown


def test_changes_have_a_period_with_totals(reader):
    counts = reader.api("/changes", since="2025-03-05", until="2025-03-15", shop="north")["counts"]
    assert counts == {"drop": 1, "rise": 0, "new": 0, "gone": 1, "back": 0, "stock": 0}


def test_a_comparison_over_a_period(reader):
    answer = reader.api("/compare", q="monitor", since="2025-03-01T12:00", until="2025-03-21T12:00")
    north = answer["products"][0]["offers"]["north"]
    assert (north["low"], north["mean"], north["sale_share"]) == ("160.00", "180.00", 0.5)
    assert [(row["shop"], row["low"], row["high"]) for row in answer["by_shop"]] == [
        ("north", "160.00", "200.00"),
        ("south", "250.00", "250.00"),  # at 150 it was sold out
    ]
    assert [(row["low"], row["high"]) for row in answer["by_product"]] == [("160.00", "250.00")]
    assert "now: sold out" in reader.page("/compare", q="monitor", since="2025-03-01", until="2025-03-12")


def test_a_constant_price_has_one_figure_while_the_rate_moves(sqlite_warehouse):
    for day, rate in [(0, "1.30"), (10, "1.20"), (20, "1.10")]:
        look(sqlite_warehouse, "east", day, monitor("100", currency="EUR"))
        sqlite_warehouse.set_rate("EUR", "USD", rate, on=f"2025-03-{day + 1:02}")
    with serving(sqlite_warehouse) as client:
        for since in ("", "2025-03-15"):
            page = client.page("/product", id=offer_id(client, "east", "monitor"), currency="USD", since=since)
            assert re.findall(r"<b class=\"[^\"]*\">([^<]*)</b>", page) == ["≈ $110.00"] * 4


def test_a_doubtful_price_is_named_on_every_screen_until_it_is_decided(client):
    look(client.site.warehouse, "north", 21, monitor("1.80"), kettle("45"))
    assert "north is flagged" in client.page("/changes").lower()
    assert "Does not compete: doubtful price" in client.page("/product", id=offer_id(client, "north", "monitor"))
    [doubt] = client.api("/audit")["doubts"]
    assert (doubt["previous_price"], doubt["price"]) == ("180.00", "1.80")
    assert "1 price was accepted" in client.post("/audit/accept", data={"offer_id": doubt["offer_id"]}).text
    assert client.api("/changes", kind="drop")["changes"][0]["price"] == "1.80"
    assert "No such price was waiting" in client.post("/audit/reject", data={"shop": "north"}).text


def test_a_watch_can_be_edited_and_paused_and_its_check_claims_no_more_than_it_did(client):
    see_today(client.site.warehouse)
    id = client.post("/api/alerts/add", json={"q": "kettle", "condition": "under", "value": "$40"}).json()["watch_id"]
    assert 'value="40"' in client.page("/alerts", edit=id)
    client.post("/alerts/edit", data={"watch_id": id, "q": "kettle", "condition": "under", "value": "47,50"})
    client.post("/alerts/pause", data={"watch_id": id})
    assert "0 watches were checked" in client.post("/alerts/check", data={"": ""}).text
    client.post("/alerts/pause", data={"watch_id": id, "paused": "false"})
    assert "1 watch was checked: 1 new event" in client.post("/alerts/check", data={"": ""}).text


def test_settings_outlast_the_server(sqlite_db):
    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client:
        look(warehouse, "north", 0, monitor("200"), kettle("40"))
        look(warehouse, "gulf", 0, monitor("50", currency="KWD"))
        assert client.api("/settings")["without_rate"] == ["KWD"]
        client.post("/settings/rate", data={"base": "KWD", "quote": "USD", "rate": "3,25"})
        client.post("/settings/schedule", data={"every": "6h"})
        client.post("/shops/locate", data={"name": "north", "place": "Toronto"})
    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client:
        settings = client.api("/settings")
        assert (settings["every"], settings["without_rate"], settings["own_rates"][0]["rate"]) == ("6h", [], "3.25")
        assert {row["shop"] for row in client.api("/search", near="Toronto")["offers"]} == {"north"}
        client.post("/settings/forget-rate", data={"base": "KWD", "quote": "USD"})
        assert client.api("/settings")["own_rates"] == []


def test_the_weekly_report_follows_a_scheduled_refresh_and_its_address_is_secret(sqlite_warehouse):
    with serving(sqlite_warehouse) as client, receiving() as receiver:
        client.post("/report/weekly", data={"notify": receiver.address.replace("/hook", "/hook-key")})
        assert "hook-key" not in str(client.api("/sql", query="SELECT * FROM setting")) + client.page("/report")
        client.post("/settings/schedule", data={"every": "1s"})
        assert "Price report" in until(lambda: receiver.messages)[0]["title"]


def test_a_hanging_shop_does_not_keep_the_others_from_being_refreshed(sqlite_warehouse):
    with serving(sqlite_warehouse) as client, Site({"/a": listing(range(6))}) as shop, Site() as hanging:
        hanging.fallback = hanging.stall
        for site, name in [(hanging, "slow"), (shop, "quick")]:
            client.post("/api/shops/crawl", json={"url": f"{site.url}/a", "name": name, "delay": 0})
        until(lambda: [row for row in client.api("/shops")["crawls"] if row["status"] == "done" and not row["job"]])
        shop.pages["/a"] = listing(range(6), prices={2: "11.00"})
        assert "Refresh all" in client.get("/shops").text
        client.post("/shops/refresh", data={"": ""})
        assert until(lambda: client.api("/changes", kind="drop")["changes"])[0]["price"] == "11.00"
