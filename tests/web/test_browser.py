"""The interface in a real Chromium, which may reach nothing but loopback."""

from urllib.parse import urlencode, urlsplit

from tests.support.web import look, serving
from tests.web.market import MARKED_SHOP, MARKED_TITLE, addresses, monitor, offer_id, see_today
from webominer.demo import market, server
from webominer.demo.shops import SHOPS

CHART = "Chart.getChart(document.querySelector('canvas'))"


def drawn_prices(page, expect):
    expect(page.locator("canvas[width]")).to_be_visible()
    return page.evaluate(f"Object.fromEntries({CHART}.data.datasets.map(set => [set.label, set.data.map(p => p.y)]))")


def test_add_shops_crawl_search_chart_and_unlink(page, expect, sqlite_warehouse):
    with serving(sqlite_warehouse) as client, server.serve(SHOPS[0]) as one, server.serve(SHOPS[1]) as other:
        for count, shop in enumerate((one, other), 1):
            page.goto(f"{client.url}/shops")
            page.get_by_label("Address of a shop").fill(shop.url)
            page.get_by_text("Options").click()
            page.get_by_label("Name", exact=True).fill(shop.shop.name)
            page.get_by_label("Delay").fill("0")
            page.get_by_role("button", name="Add and crawl").click()
            expect(page.locator(".crawl .badge.good")).to_have_count(count)
            expect(page.locator("[data-live]")).to_have_count(0)
        stored = {row["shop"]: row["offers"] for row in client.api("/shops")["shops"]}
        assert stored == {shop.name: len(market.offers(shop, market.MONTHS)) for shop in SHOPS[:2]}

        compared = client.api("/compare")["products"][0]
        page.keyboard.press("/")
        page.keyboard.type(compared["title"])
        page.keyboard.press("Enter")
        page.get_by_role("link", name=compared["title"], exact=True).first.click()
        drawn = drawn_prices(page, expect)
        assert {shop: max(filter(None, line)) for shop, line in drawn.items()} == {
            shop: float(offer["price"]) for shop, offer in compared["offers"].items()
        }

        page.get_by_role("button", name=f"Unlink the offer of {SHOPS[1].name}").click()
        expect(page.locator("#offers tbody tr")).to_have_count(1)
        assert list(drawn_prices(page, expect)) == [SHOPS[0].name]
        assert sqlite_warehouse.matches(compared["offers"][SHOPS[1].name]["offer_id"])[0]["reason"] is None


def test_a_running_crawl_updates_its_shop_and_can_be_stopped_by_keyboard(page, expect, sqlite_warehouse):
    with serving(sqlite_warehouse) as client, server.serve(SHOPS[0]) as shop:
        client.post("/api/shops/crawl", json={"url": shop.url, "name": "slow", "delay": 3600})
        page.goto(f"{client.url}/shops")
        page.get_by_role("button", name="Stop").focus()
        look(sqlite_warehouse, "another", 0, monitor("200"))
        expect(page.get_by_role("link", name="another")).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.locator(".crawl .badge")).to_have_text("Stopped")


def test_a_page_that_updates_itself_keeps_what_is_being_typed(page, expect, sqlite_warehouse):
    with serving(sqlite_warehouse) as client, server.serve(SHOPS[0]) as shop:
        job = client.post("/api/shops/crawl", json={"url": shop.url, "delay": 3600}).json()
        page.goto(f"{client.url}/shops")
        page.get_by_label("Address of a shop").fill("https://half.exa")
        client.post("/api/shops/stop", json=job)
        expect(page.locator("[data-live]")).to_have_count(0)
        expect(page.get_by_label("Address of a shop")).to_have_value("https://half.exa")


def test_markup_from_shops_stays_text_and_every_page_fits_a_phone(page, expect, client):
    see_today(client.site.warehouse)
    client.site.warehouse.watch(under=100, name=MARKED_TITLE)
    client.site.warehouse.check_alerts()
    page.set_viewport_size({"width": 375, "height": 700})
    for path, parameters in [("/", {}), ("/reference", {}), *addresses(client)]:
        client.page(path, **parameters)
        page.goto(f"{client.url}{path}?{urlencode(parameters)}")
        expect(page.locator("h1")).to_be_visible()
        for frame in page.frames:
            assert frame.evaluate("window.ran") is None
            assert frame.locator("[onerror], [onclick], [onload], [href^=javascript], [src^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    page.goto(f"{client.url}/product?id={offer_id(client, MARKED_SHOP, 'lamp')}")
    assert page.locator("h1").inner_text() == MARKED_TITLE
    assert list(drawn_prices(page, expect)) == [MARKED_SHOP]
    elsewhere = {url for url in page.requested if not url.startswith(client.url)}
    assert elsewhere <= {f"https://lamps.example/{n}.jpg" for n in range(1, 5)}
    assert not {"/moved", "/frame", "/style.png", "/x"} & {urlsplit(url).path for url in page.requested}


def test_the_chart_marks_a_sale_and_a_stock_out_in_both_themes(page, expect, reader):
    page.goto(f"{reader.url}/product?id={offer_id(reader, 'north', 'monitor')}")
    assert drawn_prices(page, expect) == {"north": [200, 160, 180], "south": [250, 150, 200]}
    marks = page.evaluate(f"[0, 1].map(n => {CHART}.getDatasetMeta(n).data[1].options.pointStyle)")
    assert marks == ["triangle", "crossRot"]
    light = page.evaluate(f"{CHART}.data.datasets[0].borderColor")
    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    assert page.evaluate(f"{CHART}.data.datasets[0].borderColor") != light
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_facets_lead_to_a_watch_by_keyboard(page, expect, client):
    see_today(client.site.warehouse)
    page.goto(f"{client.url}/search")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.locator(".facets").get_by_role("link", name="Tolle").press("Enter")
    expect(page).to_have_url(f"{client.url}/search?brand=Tolle")
    expect(page.locator("h1")).to_have_text("2 offers")
    page.get_by_role("link", name="Watch").press("Enter")
    page.locator("[name=value]").fill("48")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Check now").press("Enter")
    expect(page.locator(".lines .price")).to_have_text(["$45.00"])
