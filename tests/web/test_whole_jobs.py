"""Whole jobs in a real browser, from an empty warehouse. Each ends by asking the commands, and a new server."""

import csv
import io
import json
from decimal import Decimal

from click.testing import CliRunner

from tests.crawl.site import Site, detail, listing, price, title
from tests.support.listings import PARTS, STOCK, day, warc
from tests.support.listings import listing as parts_page
from tests.support.web import serving
from webominer import Snapshot, Warehouse
from webominer.cli.main import main


def command(db, *arguments):
    result = CliRunner().invoke(main, [*arguments, "--db", db, "--format", "json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def upload(page, label, name, content):
    field = page.get_by_label(label, exact=True)
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    field.locator("xpath=ancestor::form").get_by_role("button", name="Preview").click()


def downloaded(page, label):
    page.get_by_text("Download", exact=False).first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name=label, exact=True).click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def test_from_my_catalogue_to_suggested_prices(page, expect, sqlite_db):
    """The rival asks 17.13, 24.26 and 31.39. The second cost leaves no room to follow it."""
    rows = [f"T-{n};{title(n)};99;{ours};{cost}" for n, ours, cost in [(1, 20, 10), (2, 30, 24), (3, 25, 10)]]
    catalogue = "\n".join(["SKU;Name;Price;Shelf;Cost", *rows]).encode()
    pages = {"/things": listing(range(1, 7)), **{f"/item/{n}": detail(n) for n in range(1, 7)}}
    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client, Site(pages) as rival:
        page.goto(client.url)
        upload(page, "Your catalogue", "mine.csv", catalogue)
        expect(page.get_by_label("The first rows")).to_contain_text("99.00")
        expect(page.get_by_role("status")).to_contain_text("no currency")
        page.get_by_label("Read Shelf as").select_option(label="Price")
        expect(page.get_by_label("The first rows")).to_contain_text("30.00")
        page.get_by_label("Currency").fill("doubloons")
        page.get_by_role("button", name="Store").click()
        expect(page.locator("[aria-invalid]")).to_have_value("doubloons")
        assert warehouse.shops() == []
        page.get_by_label("Currency").fill("GBP")
        page.get_by_role("button", name="Store").dblclick()
        page.get_by_role("link", name="Next: my competitors").click()

        page.get_by_label("Address of a shop").fill(f"{rival.url}/things")
        page.get_by_text("Options").click()
        page.get_by_label("Name", exact=True).fill("Tinker")
        page.get_by_label("Delay").fill("0")
        page.get_by_role("button", name="Add and crawl").click()
        page.get_by_role("link", name="See my position").click()

        expect(page.get_by_label("My offers", exact=True)).to_be_visible()
        page.get_by_label("Below").fill("0,10")
        page.get_by_label("Min margin").fill("20%")
        page.get_by_role("button", name="Save as my rules").click()
        expect(page.locator("[data-label=Suggested] .price")).to_have_text(["£17.03", "£30.00", "£31.29"])
        page.get_by_role("button", name=f"reject the offer of Tinker for {title(3)}").click()
        expect(page.locator("[data-label=Suggested] .price")).to_have_text(["£17.03", "£30.00", "–"])
        saved = {row["sku"]: row["suggested"] or None for row in downloaded(page, "CSV")}
    told = command(sqlite_db, "position", "mine", "--below", "0.10", "--min-margin", "20%")
    assert saved == {row["sku"]: row["suggested"] for row in told} == {"T-1": "17.03", "T-2": "30.00", "T-3": None}

    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client:
        page.goto(f"{client.url}/decisions")
        page.get_by_role("button", name="Undo").click()
        page.get_by_role("link", name="Position").click()
        expect(page.locator("[data-label=Suggested] .price")).to_have_text(["£17.03", "£30.00", "£31.29"])
        page.get_by_role("link", name="Report").click()
        expect(page.frame_locator("iframe").locator("h1")).to_contain_text("mine")


def test_from_a_sheet_of_addresses_to_linked_rivals(page, expect, sqlite_db):
    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client, Site({"/item/4": detail(4)}) as rival:
        warehouse.load_products([{"sku": "A7", "title": "Our own name", "price": 50, "currency": "GBP"}], shop="mine")
        page.goto(f"{client.url}/start")
        page.get_by_role("button", name="This is mine").click()
        page.get_by_text("I have a sheet").click()
        upload(page, "A sheet of addresses", "rivals.csv", f"SKU,Rival\nA7,{rival.url}/item/4\n".encode())
        expect(page.get_by_label("The first addresses")).to_contain_text("A7")
        assert rival.log == []
        page.get_by_label("Delay").fill("0")
        page.get_by_role("button", name="Crawl them").click()
        expect(page.locator(".crawl .badge.good")).to_be_visible()
        expect(page.locator("[data-live]")).to_have_count(0)
    assert [(row["sku"], row["lowest"]) for row in command(sqlite_db, "position", "mine")] == [("A7", price(4))]


def two_prices(number, prices):
    """Each card has a second amount, $3 higher, which is the one that the user means."""
    html = parts_page(prices).decode()
    for amount in prices.values():
        html = html.replace(f"${amount}</span>", f'${amount}</span> <i class="far">${Decimal(amount) + 3}</i>')
    return Snapshot(html.encode(), PARTS, day(number))


def test_correct_a_shop_by_pointing_and_undo_it(page, expect, sqlite_db):
    archive = warc([two_prices(1, STOCK)])
    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client:
        page.goto(f"{client.url}/upload")
        upload(page, "Files with prices", "parts.warc", archive)
        page.get_by_role("button", name="Store").click()
        page.get_by_role("link", name="See the shop").click()
        page.get_by_role("link", name="Parts", exact=True).click()
        page.get_by_role("link", name="Correct its price or title").first.click()
        page.get_by_role("radio", name="61.00").check()
        expect(page.get_by_role("status")).to_contain_text("would change")
        assert warehouse.corrections("parts.example") is None
        page.get_by_role("button", name="Save the correction").click()
        expect(page.get_by_role("link", name="See the shop")).to_be_visible()
    assert sorted(row["price"] for row in command(sqlite_db, "search")) == ["12.50", "17.00", "24.00", "61.00"]
    assert {row["kind"] for row in command(sqlite_db, "changes")} == {"new"}

    with Warehouse(sqlite_db) as warehouse, serving(warehouse) as client:
        page.goto(f"{client.url}/shop?name=parts.example")
        page.get_by_role("button", name="Undo the last correction").click()
        expect(page.get_by_role("link", name="See the shop")).to_be_visible()
    assert {row["title"]: row["price"] for row in command(sqlite_db, "search")} == STOCK
