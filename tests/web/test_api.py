import csv
import html
import io
import re
import threading
from pathlib import Path

import pytest

from tests.support.web import look, product, receiving, serving
from tests.web.market import (
    KETTLE,
    MARKED_TITLE,
    MONITOR,
    SCRIPTED_PAGE,
    addresses,
    fill,
    kettle,
    monitor,
    offer_id,
    see_today,
)
from webominer.web import routing
from webominer.web.app import SECTIONS
from webominer.web.messages import sentence
from webominer.web.shapes import cut_to
from webominer.web.views import search, sql

ROUTES = [route for section in SECTIONS for route in section.routes.routes]
SHAPES = {route.path: route.response_model for route in ROUTES if route.response_model and "GET" in route.methods}


def test_every_view_answers_as_a_page_and_as_its_description_says(warehouse):
    fill(warehouse)
    see_today(warehouse)
    warehouse.watch(under=100)
    warehouse.check_alerts()
    with serving(warehouse) as client:
        views = addresses(client)
        for path, parameters in [("/overview", {}), *views]:
            SHAPES[f"/api{path}"].model_validate(client.api(path, **parameters))
            assert "<script>window" not in client.page(path.replace("overview", ""), **parameters)
        described = {path for path, methods in client.api("/openapi.json")["paths"].items() if "get" in methods}
    pages = {"/api/overview", *(f"/api{path}" for path, _ in views)}
    assert {path.removesuffix("/download") for path in described} == pages


def test_the_api_has_every_field_of_a_row_that_a_page_shows(client, monkeypatch):
    warehouse, render, compared = client.site.warehouse, routing.render, {}

    def render_both(template, context):
        described = cut_to(SHAPES[context["api_path"]], context)
        whole = render(template, context)
        compared[template] = compared.get(template, True) and render(template, context | described).body == whole.body
        return whole

    look(warehouse, "east", 20, monitor("100", currency="EUR", shipping="5", rating=4.5))
    see_today(warehouse)
    warehouse.watch(under=100)
    warehouse.check_alerts()
    views = [("/", {}), ("/search", {"currency": "USD"}), *addresses(client)]
    monkeypatch.setattr(routing, "render", render_both)
    for path, parameters in views:
        client.page(path, **parameters)
    assert len(compared) == len({path for path, _ in views}) and all(compared.values()), compared


def test_the_api_leaves_out_what_only_serves_a_page(reader):
    assert reader.api("/sql", query="SELECT 1 AS one").keys() == {"columns", "rows", "truncated", "tables"}
    assert "source" not in reader.api("/inspector")["pages"][0]


def test_a_misspelt_parameter_is_refused_to_a_program_and_dropped_from_a_page(client):
    for path in ("/api/search", "/api/search/download"):
        assert client.get(f"{path}?maxprice=50").json() == {"error": "there is no parameter 'maxprice'; try max_price"}
    refused = client.post("/api/matches/unlink", json={"offer_id": 1, "other": 2})
    assert refused.json() == {"error": "there is no parameter 'other'; try other_id"}
    assert "Tolle</a>" not in (page := client.page("/changes", brand="Tolle")) and "brand=" not in page


@pytest.mark.parametrize(
    ("path", "parameters"),
    [
        ("/search", {"q": "monitor", "sort": "price", "layout": "table", "size": 1, "page": 2}),
        ("/compare", {"q": "monitor", "min_shops": 1, "size": 1, "convert": "false"}),
        ("/product", {"id": 1, "since": "1y"}),
        ("/changes", {"kind": "drop", "from": "a newsletter"}),
    ],
)
def test_a_pages_links_to_the_api_work(reader, path, parameters):
    links = re.findall(r'href="(/api/[^"]*)"', reader.page(path, **parameters))
    wanted = [html.unescape(link) for link in links if "format=" not in link or "format=csv" in link]
    assert {reader.get(link).status_code for link in wanted} == {200}


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/", "This warehouse is empty"),
        ("/search", "No offers yet"),
        ("/compare", "Nothing to compare"),
        ("/levels", "No level yet"),
        ("/changes", "No such change yet"),
        ("/matches", "Nothing to decide"),
        ("/shops", "No shops yet"),
        ("/inspector", "No stored pages"),
        ("/position", "Which shop is yours?"),
        ("/rivals", "Which shop is yours?"),
        ("/sales", "No such sale"),
        ("/audit", "No audit yet"),
        ("/decisions", "No decisions yet"),
        ("/patterns", "No pattern is that frequent"),
    ],
)
def test_an_empty_warehouse_says_what_to_do(sqlite_warehouse, path, advice):
    with serving(sqlite_warehouse) as client:
        assert advice in client.page(path)


def test_the_overview(reader):
    latest = reader.api("/overview")["latest"]
    assert (latest["drop"][0]["title"], latest["drop"][0]["price"]) == (MARKED_TITLE, "20.00")
    assert {(row["shop"], row["price"]) for row in latest["rise"]} == {
        ("north", "180.00"),
        ("north", "45.00"),
        ("south", "200.00"),
    }
    assert [row["title"] for row in latest["gone"]] == ["Oak stool"]


def test_search_filters_sorts_and_pages(reader):
    given = {"brand": ["Orvane", "Tolle"], "sort": "-price", "size": 3, "max_price": ""}
    first, second = reader.api("/search", **given), reader.api("/search", **given, page=2)
    assert [row["price"] for row in first["offers"] + second["offers"]] == ["200.00", "180.00", "50.00", "45.00"]
    assert first["total"] == 4


def test_a_chosen_facet_still_offers_its_other_values(reader):
    facets = reader.api("/search", brand="Orvane", shop="north")["facets"]
    assert {"Orvane", "Tolle"} <= {item["value"] for item in facets["brand"]}
    assert facets["shop"] == [{"value": "north", "count": 1}, {"value": "south", "count": 1}]


def test_a_long_facet_can_be_searched_and_keeps_what_was_chosen(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, *(product(f"Vase {n}", "9", brand=f"Maker{n:02}") for n in range(45)))
    with serving(sqlite_warehouse) as client:

        def brands(**given):
            return [each["value"] for each in client.api("/search", **given)["facets"]["brand"]]

        assert len(brands()) == 40 and "Find among 45" in client.page("/search")
        assert brands(facet="brand", facet_q="ker44") == ["Maker44"]
        assert brands(brand="Maker44")[-1] == "Maker44"


@pytest.mark.parametrize("given", [{"max_price": 190}, {"as_of": "2025-03-05"}, {"q": "nothing"}])
def test_few_offers_are_counted_as_many_are(reader, monkeypatch, given):
    answers = []
    for few in (400, 1, 0):
        monkeypatch.setattr(search, "FEW_OFFERS", few)
        answers.append([reader.api("/search", shop="north", size=1, page=page, **given) for page in (1, 2)])
    assert answers[0] == answers[1] == answers[2]


def test_kept_answers_follow_the_warehouse(warehouse):
    look(warehouse, "north", 0, monitor("200"))
    with serving(warehouse) as client:
        assert client.api("/search")["facets"]["shop"] == [{"value": "north", "count": 1}]
        warehouse.rename_shop("north", "west")
        assert client.api("/search")["facets"]["shop"] == [{"value": "west", "count": 1}]


def test_a_download_has_every_row_that_fits(reader):
    response = reader.get("/api/search/download", params={"q": "kettle"})
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert sorted((row["title"], row["price"]) for row in rows) == [(KETTLE, "45.00"), (KETTLE, "50.00")]
    assert "offers.csv" in response.headers["content-disposition"]


def test_a_products_history_can_be_downloaded(reader):
    given = {"what": "history", "product_id": offer_id(reader, "south", "kettle")}
    rows = csv.DictReader(io.StringIO(reader.get("/api/search/download", params=given).content.decode("utf-8-sig")))
    assert [(row["shop"], row["price"]) for row in rows] == [("north", "40.00"), ("north", "45.00"), ("south", "50.00")]


def test_the_usual_best_price_weighs_time_and_skips_what_was_out_of_stock(reader):
    id = offer_id(reader, "south", "monitor")
    assert reader.api("/product", id=id)["usual"] == "180.00"  # ten days at 200, ten at 160
    assert reader.api("/product", id=id, since="2025-03-06T12:00")["usual"] == "173.33"
    assert "now 12% above it" in reader.page("/product", id=offer_id(reader, "south", "kettle"))


def test_the_product_and_the_matrix_both_count_shipping(client):
    look(client.site.warehouse, "east", 20, monitor("100", currency="EUR", shipping="30"))
    client.site.warehouse.set_rate("EUR", "USD", "1.5", on="2025-01-01")
    [compared] = client.api("/compare", q="monitor")["products"]
    assert (compared["cheapest_shop"], compared["offers"]["east"]["converted_total"]) == ("north", "195.00")
    assert "≈ $195.00" in client.page("/compare")
    offers = client.api("/product", id=compared["product_id"])["offers"]
    assert [offer["shop"] for offer in offers] == ["north", "east", "south"]


def test_a_doubtful_price_and_a_lowest_price_say_so_wherever_they_are_shown(client):
    look(client.site.warehouse, "north", 21, monitor("1.80"), kettle("45", price_is_from=True))
    for path, parameters in [("/search", {}), ("/search", {"layout": "table"}), ("/compare", {})]:
        assert "doubtful price" in client.page(path, **parameters).lower()
    for path in ("/search", "/compare"):
        assert re.search(r"from(</span>)? ≈ €", client.page(path, currency="EUR"))


def test_a_shop_keeps_its_colour_from_chart_to_chart(client):
    look(client.site.warehouse, "east", 20, kettle("48"))
    pages = [client.page("/product", id=offer_id(client, "north", words)) for words in ("monitor", "kettle")]
    legends = [re.search(r'class="(series-\d)"[^>]*><span class="dot"></span>south', page)[1] for page in pages]
    assert legends[0] == legends[1]


def test_among_many_shops_only_those_that_sell_much_have_a_column(client):
    for number in range(6):
        look(client.site.warehouse, f"stall{number}", 20, product(f"Vase of kind {'abcdef'[number] * 4}", "9"))
    page = client.page("/compare", min_shops=1)
    assert 'scope="col"' not in page and '<span class="small muted seller">stall5</span>' in page
    assert client.page("/compare").count('scope="col"') == 2


def test_a_products_chart_marks_sales_and_stock_outs(reader):
    answer = reader.api("/product", id=offer_id(reader, "south", "monitor"))
    points = {s["name"]: [(p["value"], p["sale"], p["out"]) for p in s["points"]] for s in answer["chart"]["series"]}
    assert points == {
        "north": [("200.00", False, False), ("160.00", True, False), ("180.00", False, False)],
        "south": [("250.00", False, False), ("150.00", False, True), ("200.00", False, False)],
    }
    assert answer["lowest"]["value"] == "160.00"  # 150 could not be paid
    assert all("GTIN" in offer["reason"] for offer in answer["offers"])


def test_a_chart_converts_other_currencies_or_leaves_them_out(client):
    look(client.site.warehouse, "east", 20, monitor("100", currency="EUR"))
    look(client.site.warehouse, "west", 20, monitor("1", currency="KWD"))
    client.site.warehouse.set_rate("EUR", "USD", "1.5", on="2025-01-01")
    id = offer_id(client, "north", "monitor")
    answer = client.api("/product", id=id)
    latest = {series["name"]: series["points"][-1]["value"] for series in answer["chart"]["series"]}
    assert latest == {"east": "150.00", "north": "180.00", "south": "200.00"}
    assert answer["cheapest"] is None and any("KWD" in warning for warning in answer["warnings"])
    assert "≈ $150.00" in client.page("/product", id=id)


def test_the_matrix_converts_only_where_that_changes_no_filter(client):
    assert client.api("/compare")["currency"] is None
    look(client.site.warehouse, "east", 20, monitor("100", currency="EUR"))
    client.site.warehouse.set_rate("EUR", "USD", "1.5", on="2025-01-01")
    answer = client.api("/compare")
    assert (answer["currency"], answer["products"][0]["cheapest_price"]) == ("USD", "150.00")
    for given in ({"max_price": 500}, {"convert": "false"}, {"q": "kettle"}):
        assert client.api("/compare", **given)["currency"] is None


def test_a_waiting_page_gets_its_answer_though_the_warehouse_keeps_changing(client):
    answers, may_finish = client.site.answers, threading.Event()
    assert answers.soon("slow", lambda: may_finish.wait(120) and "first", 0) is None
    look(client.site.warehouse, "east", 0, monitor("100"))
    may_finish.set()
    assert answers.soon("slow", lambda: "second", 120) == "first"
    assert answers.soon("slow", lambda: "second", 120) == "second"
    assert answers.soon("slow", lambda: "third", 120) == "second"


def test_price_levels(warehouse):
    fill(warehouse)
    levels = {(row["shop"], row["at"].day): (row["level"], row["products"]) for row in warehouse.price_levels()}
    assert levels["north", 1] == (80.0, 2) and levels["south", 1] == (125.0, 2)
    assert levels["north", 11] == (80.0, 1)  # the other monitor is out of stock
    assert levels["north", 21] == (90.0, 2)
    assert {row["products"] for row in warehouse.price_levels("kettle")} == {1}


def test_levels_do_not_mix_currencies_unasked(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, monitor("200"))
    look(sqlite_warehouse, "east", 0, monitor("50", currency="EUR"))
    sqlite_warehouse.set_rate("EUR", "USD", "2", on="2025-01-01")
    assert sqlite_warehouse.price_levels() == []
    assert [row["level"] for row in sqlite_warehouse.price_levels(currency="USD")] == [50.0, 200.0]


def test_unlink_and_link(client):
    north, south = offer_id(client, "north", "monitor"), offer_id(client, "south", "monitor")
    assert {row["title"] for row in client.api("/compare")["products"]} == {MONITOR, KETTLE}
    client.post("/api/matches/unlink", json={"offer_id": south})
    assert [row["title"] for row in client.api("/compare")["products"]] == [KETTLE]
    assert client.post("/api/matches/link", json={"offer_id": south, "other_id": north}).json() == {"product_id": north}


def test_sql_is_read_only_and_stopped_in_time(reader, monkeypatch):
    monkeypatch.setattr(sql, "SECONDS", 0.2)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT %s FROM n"
    for query in ("DELETE FROM offer", endless % "count(*)"):
        assert reader.get("/api/sql", params={"query": query}).status_code in (400, 413)
        assert 'role="alert"' in reader.page("/sql", query=query)
    monkeypatch.undo()
    assert reader.api("/sql", query=endless % "i")["truncated"]
    assert all(reader.api("/sql", query=query)["rows"] or "old_price" in query for query in sql.EXAMPLES.values())


def test_an_upload_is_inspected_and_not_stored(reader):
    before = reader.api("/inspector")
    sent = reader.post("/api/inspector/upload", files={"file": SCRIPTED_PAGE}, data={"url": "https://new.example/"})
    [region, *_] = reader.api("/inspect", **sent.json())["regions"]
    assert [block["values"]["price"] for block in region["blocks"]] == ["19.00", "29.00", "39.00", "49.00"]
    assert reader.api("/inspector") == before


def test_watches(client):
    see_today(client.site.warehouse)
    with receiving() as receiver:
        watch = {"q": "kettle", "condition": "under", "value": 48, "notify": [receiver.address]}
        assert client.post("/api/alerts/add", json=watch | {"name": "\ud800"}).status_code == 400
        saved = client.post("/api/alerts/add", json=watch).json()
        assert client.post("/api/alerts/check", json={}).json() == {"events": 1, "sent": 1, "errors": []}
    assert [(row["shop"], row["price"]) for row in client.api("/alerts")["alerts"]] == [("north", "45.00")]
    assert 'href="/search?q=kettle"' in client.page("/alerts")
    client.post("/api/alerts/remove", json=saved)
    assert client.api("/alerts")["watches"] == []


def test_rename_and_remove_a_shop(client):
    assert "<h1>a/b &amp; c</h1>" in client.post("/shops/rename", data={"name": "north", "new_name": " a/b  & c"}).text
    client.post("/shops/remove", data={"name": "a/b & c"})
    assert [row["shop"] for row in client.api("/search", q="kettle")["offers"]] == ["south"]


def test_the_pages_and_the_report_take_the_same_shop_for_the_users_own(client):
    def own():
        return {client.api("/position")["shop"], client.api("/report")["shop"], client.site.warehouse.report().shop}

    for shop, expected in [("first", "first"), ("second", None)]:
        client.site.warehouse.load([{"title": "Kettle", "price": "9", "cost": "5"}], shop=shop, currency="USD")
        assert own() == {expected}
    client.post("/api/start/own-shop", json={"name": "north"})
    assert own() == {"north"}


def test_a_message_that_starts_with_an_address_keeps_its_spelling():
    assert sentence("http://north.example/a: HTTP 404") == "http://north.example/a: HTTP 404."
    assert sentence("no shop is called 'a'") == "No shop is called 'a'."


def test_a_price_keeps_all_its_decimals(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product("Resistor", "0.0125"), product("Tea", "1200", currency="JPY"))
    with serving(sqlite_warehouse) as client:
        page = client.page("/search")
    assert "$0.0125" in page and "¥1,200<" in page


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/search?max_price=cheap", 400, "highest price"),
        ("/search?in_stock=maybe", 400, "`in_stock` cannot be 'maybe': it should be a valid boolean"),
        ("/search?min_price=NaN", 400, "lowest price"),
        ("/search?page=0", 400, "page"),
        ("/search?sort=luck", 400, "sort by"),
        ("/search?attribute=colour", 400, "attribute"),
        ("/search?q=%00", 400, "NUL"),
        ("/changes?since=soon", 400, "as a time"),
        ("/product", 400, "`id` is required"),
        ("/product?id=99999999999999999999", 400, "id"),
        ("/product?id=9999", 404, "no offer"),
        ("/shop?name=nobody", 404, "no shop"),
        ("/inspect?upload=lost", 404, "upload the page again"),
        ("/inspect?page_id=9999", 404, "9999"),
        ("/patterns?min_support=lots", 400, "lots"),
        ("/nowhere", 404, "no page"),
    ],
)
def test_a_wrong_address_names_its_fault(reader, address, status, cause):
    answer = reader.get(f"/api{address}")
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text
    page = reader.get(address)
    while "data-live" in page.text:
        page = reader.get(address)
    assert (page.status_code, page.headers["content-type"]) == (status, "text/html; charset=utf-8")


def test_the_manuals_examples(client):
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
    examples = re.findall(r"^curl 'http://127.0.0.1:8000(\S+)'(?: --json '(.*)')?$", manual, re.MULTILINE)
    assert len(examples) == 4
    for path, body in examples:
        headers = {"Content-Type": "application/json"}
        assert client.request("POST" if body else "GET", path, data=body, headers=headers).status_code == 200
