"""Files on their way into the warehouse: their shops and times, parts and wholes, and what is remembered."""

import json
import os
import shutil
import zipfile
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.sources.catalogues import workbook
from tests.support.listings import PARTS, day, listing
from webominer import Product, Warehouse
from webominer.cli.main import main
from webominer.errors import UsageError
from webominer.ingest.catalogues import records
from webominer.sources.file_names import series_name, time_in_name
from webominer.sources.snapshot import NamedFile


@pytest.fixture(autouse=True)
def _in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def here(sqlite_warehouse):
    return sqlite_warehouse


def write(name, content, on=None):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = "sku,title,price\n" + "".join(f"{sku},Product {sku},{price}\n" for sku, price in content.items())
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    if on:
        os.utime(path, (day(on).timestamp(),) * 2)
    return name


def offers(warehouse):
    return sorted(f"{row['shop']} {row['sku']} {row['price']}" for row in warehouse.search())


def news(warehouse):
    return sorted(f"{row['at']:%d} {row['kind']} {row['title']}" for row in warehouse.changes() if row["kind"] != "new")


@pytest.mark.parametrize(
    ("name", "series", "at"),
    [
        ("prices-2025-12-14.csv", "prices", "2025-12-14 00:00"),
        ("20251214_acme.xlsx", "acme", "2025-12-14 00:00"),
        ("acme 14.12.2025 (1).csv.gz", "acme", "2025-12-14 00:00"),
        ("export_catalog_product_20251214_093000.csv", "export_catalog_product", "2025-12-14 09:30"),
        ("wc-product-export-7-12-2025-1765099800000.csv", "wc-product-export", "2025-12-07 09:30"),
        ("Acme Dec 14, 2025 - Copy.csv", "Acme", "2025-12-14 00:00"),
        ("acme/2025-12-14.csv", "acme", "2025-12-14 00:00"),
        ("2025/12/14/acme.html", "acme", "2025-12-14 00:00"),
        ("all.zip: 2025-12-14/acme.csv", "acme", "2025-12-14 00:00"),
        ("study-2025-12-14/acme_v2.csv", "acme", None),
        ("acme-2025-12.csv", "acme", None),
        ("tickets-2099-05-01.html", "tickets", None),
        ("p20120314.html", "p20120314", None),
        ("acme_monday.csv", "acme", None),
        ("acme-12-14.csv", "acme", None),
        ("shop24.csv", "shop24", None),
    ],
)
def test_what_a_name_says(name, series, at):
    found = time_in_name(name).at
    assert (series_name(name), found and f"{found:%Y-%m-%d %H:%M}") == (series, at)


def test_dated_files_are_one_shops_history(here):
    here.load(write("prices-2025-01-21.csv", {"a": 8, "b": 5}, on=1))
    here.load(write("prices-2025-01-14.csv", {"a": 9, "b": 5, "c": 1}, on=2))
    assert offers(here) == ["prices a 8.00", "prices b 5.00"]
    assert news(here) == ["21 gone Product c", "21 price Product a"]


def test_an_unclear_date_in_a_name_is_refused(here):
    (failure,) = here.load(write("prices-03-04-2025.csv", {"a": 8})).failures
    assert "--date-order" in failure
    here.load("prices-03-04-2025.csv", date_order="dmy")
    assert here.search()[0]["last_seen"] == datetime(2025, 4, 3, tzinfo=UTC)


def test_files_of_one_name_in_two_folders_are_two_shops(here):
    here.load(write("acme/prices.csv", {"a": 9, "b": 5}, on=1), write("bolt/prices.csv", {"a": 8}, on=2))
    here.load(write("bolt/prices-2025-01-09.csv", {"a": 7}))
    here.load(write("cora/prices.csv", {"a": 6}))
    assert offers(here) == ["acme a 9.00", "acme b 5.00", "bolt a 7.00", "cora a 6.00"]
    assert news(here) == ["09 price Product a"]


def test_they_are_two_shops_in_two_loads_too(here):
    here.load(write("acme/prices.csv", {"a": 9}, on=1))
    (warning,) = here.load(write("bolt/prices.csv", {"a": 8}, on=2)).warnings
    here.load("acme", "bolt")
    assert ("--shop" in warning, offers(here), news(here)) == (True, ["bolt a 8.00", "prices a 9.00"], [])


def test_pages_with_no_address_are_named_in_the_same_way(here):
    page = "<html><ul>" + "".join(
        f"<li><b>Brake disc {n}0 mm</b> <i>€{{}}{n}.00</i> <button>Add to cart</button>" for n in range(1, 6)
    )
    for name, price in {"acme/list-2025-01-01.html": 5, "acme/list-2025-01-02.html": 4, "bolt/list.html": 3}.items():
        write(name, page.format(*[price] * 5))
    assert here.load("acme", "bolt").shops == ["acme", "bolt"]


def test_a_folder_or_zip_of_catalogues(here):
    write("all/week 1/acme.csv", {"a": 9}, on=1), write("all/week 2/acme.csv", {"a": 8}, on=8)
    write("all/bolt.xlsx", workbook(Sheet=[["sku", "title", "price"], ["a", "A", 7]]))
    write("all/staff.csv", "Name,Phone\nAda,555\n"), write("all/~$bolt.xlsx", "lock")
    with zipfile.ZipFile("all/more.zip", "w") as archive:
        archive.writestr("cora.csv", "sku,title,price\na,A,6")
    report = here.load("all")
    assert (offers(here), report.failures) == (["acme a 8.00", "bolt a 7.00", "cora a 6.00"], [])
    assert report.warnings == ["all/staff.csv was passed over: it has no headings of products and prices"]


@pytest.mark.parametrize("kind", ["html", "csv"])
def test_a_copy_replays_nothing_but_a_price_may_return(here, kind):
    def content(price):
        return listing({"Disc": price, "Cap": "9.00", "Hose": "4.00"}) if kind == "html" else {"Disc": price}

    options = {"url": PARTS} if kind == "html" else {}
    here.load(write(f"pages/prices.{kind}", content("58.00"), on=1), **options)
    shutil.copytree("pages", "spare", copy_function=shutil.copy)
    here.load(write(f"pages/prices.{kind}", content("50.00"), on=2), **options)
    (warning,) = [one for one in here.load("spare", **options).warnings if "copied" in one]
    assert ("--at" in warning, len(news(here))) == (True, 1)
    here.load(write(f"pages/prices.{kind}", content("58.00"), on=3), **options)
    assert [change[:8] for change in news(here)] == ["02 price", "03 price"]


def test_a_file_that_lacks_most_offers_is_a_part(here):
    here.load(write("mine.csv", dict.fromkeys("abcde", 9), on=1))
    report = here.load(write("mine.csv", {"a": 8}, on=2))
    assert ("--whole" in report.warnings[0], len(offers(here))) == (True, 5)
    asked = []
    here.load("mine.csv", complete=lambda shop: asked.append((shop.missing, shop.current)) or True)
    assert (asked, offers(here)) == ([(4, 5)], ["mine a 8.00"])


def test_the_departments_of_a_shop_are_one_look(here):
    kitchen, garden = dict.fromkeys("abcde", 9), {"x": 1, "y": 1}
    here.load(write("1/kitchen.csv", kitchen, on=1), write("1/garden.csv", garden, on=1), shop="mine")
    here.load(write("2/kitchen.csv", kitchen | {"a": 8}, on=2), write("2/garden.csv", {"x": 1}, on=3), shop="mine")
    # With one department refused, nothing can be called gone.
    here.load(write("4/kitchen.csv", kitchen | {"a": 7}, on=4), write("4/garden.csv", {"x": "1-2"}, on=4), shop="mine")
    assert [change[3:] for change in news(here)] == ["price Product a", "gone Product y", "price Product a"]


def test_a_long_catalogue_is_one_look(here, monkeypatch):
    monkeypatch.setattr(records, "PAGE_ROWS", 3)
    rows = [f"Mug {number % 4},{number + 1}" for number in range(8)]
    here.load(write("mine.csv", "\n".join(["title,price", *rows, "Jug,1"]), on=1))
    here.load(write("mine.csv", "\n".join(["title,price", *rows]), on=2))
    assert (len(offers(here)), news(here)) == (8, ["02 gone Jug"])


def test_choices_are_remembered_and_replace_the_first_reading(warehouse):
    warehouse.load(write("mine.csv", "Nr;Name;VK1;VK2\na;Pan;9;7", on=1), currency="EUR")
    warehouse.load("mine.csv", columns={"price": "VK2"})
    warehouse.load(write("mine.csv", "Nr;Name;VK1;VK2\na;Pan;9;6", on=2))
    assert [(row["price"], row["currency"]) for row in warehouse.history(every=True)] == [(7, "EUR"), (6, "EUR")]


def costs(warehouse):
    query = "SELECT sku, cost, min_advertised_price AS map FROM own_offer JOIN offer ON id = offer_id ORDER BY sku"
    return [tuple(row.values()) for row in warehouse.sql(query)]


def test_costs_are_kept_apart_from_the_offers(warehouse):
    warehouse.load(write("mine.csv", "sku,title,price,cost,map\na,Pan,9,4,8\nb,Pot,9,5,8", on=2))
    warehouse.load(write("mine.csv", "sku,title,price,cost\na,Pan,9,3\nb,Pot,9,3", on=1))
    warehouse.load(write("mine.csv", "sku,title,price,map\na,Pan,9,\nb,Pot,9,7", on=3))
    assert warehouse.load(write("costs.csv", "sku,cost\nb,6\nz,1"), shop="mine").costs == 1
    assert (costs(warehouse), offers(warehouse)) == ([("a", 4, None), ("b", 6, 7)], ["mine a 9.00", "mine b 9.00"])
    assert "cost" not in warehouse.search()[0]


def test_rows_with_only_a_sku_keep_or_borrow_their_titles(here):
    here.load(write("mine.csv", {"a": 9}, on=1))
    here.load(write("mine.csv", "sku,price\na,8", on=2))
    here.load(write("log.csv", "date,shop,sku,price\n2025-01-02,Bolt,a,7\n2025-01-03,BOLT,a,6"))
    assert sorted((row["shop"], row["title"], row["price"]) for row in here.search()) == [
        ("Bolt", "Product a", 6),
        ("mine", "Product a", 8),
    ]


def test_a_log_that_grows_adds_only_its_new_days(here):
    log = "date,shop,sku,title,price\n2025-01-01,Bolt,a,Pan,7\n2025-01-01,Bolt,b,Pot,7\n"
    here.load(write("log.csv", log))
    report = here.load(write("log.csv", log + "2025-01-02,Bolt,a,Pan,6\n"))
    assert (report.products, news(here)) == (1, ["02 price Pan"])


def test_frames_and_dicts(here):
    import pandas
    import pyarrow

    frame = pandas.DataFrame({"sku": [1, "b"], "title": ["Pan", "Pot"], "price": [9.9, None], "cost": [4, 5]})
    here.load(frame.set_index("sku"), shop="pandas")
    here.load(pyarrow.table({"sku": ["a"], "price": pyarrow.array([39.9], "float32")}), shop="arrow")
    here.load([{"shop": "dicts", "sku": "a", "price": "9,50 €", "date": day(1)}])
    here.load_products({"sku": ["a"], "price": [Decimal(3)]}, shop="columns")
    assert offers(here) == ["arrow a 39.90", "columns a 3.00", "dicts a 9.50", "pandas 1 9.90", "pandas b None"]
    with pytest.raises(UsageError, match="shop="):
        here.load(frame)


def test_an_upload_is_known_by_its_name(here):
    for number in (1, 2):
        here.load(NamedFile(write(f"tmp{number}/x", {"a": number}, on=number), "prices.csv"))
    assert offers(here) == ["prices a 2.00"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_dry_run_shows_the_reading_and_stores_nothing():
    write("mine.xlsx", workbook(Now=[["Nr", "Name", "EK", "VK", "Colour"], [1, "Pan", 4, 9.5, "red"]], Old=[["x"]]))
    result = run("load", "mine.xlsx", "--dry-run", "--db", "new.db")
    assert "Columns: sku=Nr, title=Name, cost=EK, price=VK\n  Ignored columns: Colour" in result.stderr
    assert ("Ignored sheet: Old" in result.stderr, "9.50" in result.stdout) == (True, True)
    assert (result.exit_code, Path("new.db").exists()) == (0, False)
    assert run("load", "mine.xlsx", "--column", "prise=VK", "--db", "new.db").exit_code == 2


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    """Twins with no SKU, a title like a formula, a price of three decimals, and an offer that leaves and returns."""

    def product(title, price, **more):
        return Product(title=title, price=Decimal(price), currency="EUR", confidence=1.0, **more)

    path = tmp_path_factory.mktemp("market") / "market.db"
    with Warehouse(path) as warehouse:
        for number, price in enumerate(["9.00", "8.00", "8.00", "7.50"], 1):
            fixed = [
                product("=Mug", price, image="https://a.example/1"),
                product("=Mug", "1.299", image="https://a.example/2"),
            ]
            pan = product("Pan <b>", "20", sku="007", old_price=Decimal(25), availability="OutOfStock")
            warehouse.load_products([*fixed, *[pan] * (number != 2)], shop="Acme", at=day(number))
            warehouse.load_products([pan, *[product("Jug", "3")] * (number < 3)], shop="Bolt", at=day(number))
    return path


def current(warehouse, names):
    return sorted([str(row[name]) for name in names.split()] for row in warehouse.search())


@pytest.mark.parametrize(
    ("command", "format"),
    [
        *(("export offers", format) for format in ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")),
        ("export history", "xlsx"),
        ("export changes", "parquet"),
        ("export observations", "csv"),
        ("export comparison", "csv"),
        ("history", "json"),
        ("history --every", "jsonl"),
    ],
)
def test_what_the_product_writes_loads_back(market, here, command, format):
    assert run(*command.split(), "--db", market, "-o", f"out.{format}", "--format", format).exit_code == 0
    report = here.load(f"out.{format}")
    assert (report.failures, report.warnings) == ([], [])
    with Warehouse(market) as original:
        names = "shop title price currency availability" + " old_price" * (command != "export changes")
        if command in ("export offers", "export comparison"):
            assert current(here, f"{names} image last_seen") == current(original, f"{names} image last_seen")
        elif command in ("export observations", "history --every"):  # these do not say what is gone
            assert news(here) == [change for change in news(original) if "price" in change]
        else:
            assert (current(here, names), news(here)) == (current(original, names), news(original))


def test_several_exports_of_one_warehouse_are_the_same_offers(here, tmp_path):
    with Warehouse("first.db") as first:
        for number, prices in enumerate([{"a": 9, "b": 5}, {"a": 8, "b": 5}], 1):
            first.load(write("mine.csv", prices, on=number))
        Path("out").mkdir()
        for what in ("history", "observations", "offers"):
            assert run("export", what, f"out/{what}.csv", "--db", "first.db").exit_code == 0
        for warehouse in (here, first):
            warehouse.load("out")
            assert (offers(warehouse), news(warehouse)) == (["mine a 8.00", "mine b 5.00"], ["02 price Product a"])


def test_a_history_that_is_loaded_before_its_offers_keeps_like_titles_apart(here):
    with Warehouse("first.db") as first:
        first.load(write("mine.csv", "sku,title,price\nS,Shirt,9\nL,Shirt,11"), at="2025-01-01")
    for what in ("history", "offers"):
        assert run("export", what, f"{what}.csv", "--db", "first.db").exit_code == 0
        here.load(f"{what}.csv")
    assert offers(here) == ["mine L 11.00", "mine S 9.00"]


def test_two_files_of_one_time_may_show_the_same_offer(here):
    codes = write("codes.csv", "sku,title,price,gtin\na,Product a,9,4012345670011")
    here.load(write("prices.csv", {"a": 9}), codes, shop="mine", at="2025-01-01")
    assert offers(here) == ["mine a 9.00"]


def test_a_users_own_tuples_are_counted(sqlite_db):
    examples = Path(__file__).parents[2] / "examples" / "patterns"
    result = run("load", examples / "library.html", "--patterns", examples / "article.toml", "--db", sqlite_db)
    (row,) = json.loads(
        run("sql", "SELECT count(*) AS n FROM tuple_article", "--format", "json", "--db", sqlite_db).stdout
    )
    assert f"with {row['n']} article tuples" in result.stderr
