"""The demo command, run once, against what its shops really hold."""

import json
import re
import shlex
import shutil
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.support.docs import blocks, commands, missing_lines
from webominer import Product, Warehouse
from webominer.cli.main import main
from webominer.demo import run
from webominer.demo.market import MONTHS, offers, snapshot_time
from webominer.demo.pictures import bundled
from webominer.demo.shops import SHOPS

NAMES = [shop.name for shop in SHOPS]


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def demo(demo_run, tmp_path_factory):
    db = shutil.copy(demo_run.db, tmp_path_factory.mktemp("demo"))
    with Warehouse(db, create=False) as warehouse:
        yield SimpleNamespace(db=db, warehouse=warehouse, printed=demo_run.printed)


def test_it_uses_only_loopback_and_its_own_file(demo_run):
    assert demo_run.reached == ["127.0.0.1"]
    assert all(path.name.startswith("webominer-demo.db") for path in demo_run.db.parent.iterdir())


def test_every_observation_is_what_the_shop_showed_that_month(demo):
    today = datetime.now(UTC).date()
    expected, stored = set(), set()
    for shop in SHOPS:
        days = [snapshot_time(shop, month, today).date() for month in range(MONTHS + 1)]
        expected |= {
            (shop.name, month, offer.title, offer.price, shop.currency, offer.old_price, offer.in_stock)
            for month in range(MONTHS + 1)
            for offer in offers(shop, month)
        }
        for row in demo.warehouse.history(shop=shop.name, every=True):
            month = min(range(MONTHS + 1), key=lambda month: abs(days[month] - row["at"].date()))
            terms = row["price"], row["currency"], row["old_price"], row["availability"] != "OutOfStock"
            stored.add((shop.name, month, row["title"], *terms))
    assert stored == expected


def test_the_current_offers_are_todays_and_their_pictures_outlive_the_shops(demo):
    rows = demo.warehouse.search(shop=NAMES)
    assert sorted((row["shop"], row["title"], row["rating"], row["review_count"]) for row in rows) == sorted(
        (shop.name, offer.title, offer.rating, offer.review_count) for shop in SHOPS for offer in offers(shop, MONTHS)
    )
    assert all(bundled(row["image"]).startswith(b"<svg") for row in rows)
    assert bundled("https://shop.example/img/monitor.svg") is None


def test_the_year_has_every_kind_of_change_and_a_price_leader(demo):
    assert {row["kind"] for row in demo.warehouse.changes()} == {"new", "gone", "price", "stock"}
    first = demo.warehouse.price_leaders(within_days=7)[0]
    assert (first["leader"], first["follower"]) == ("Brightcart", "Maple Circuit")


def test_no_two_articles_are_merged_and_only_vague_titles_are_left_to_decide(demo):
    truth = {
        (shop.name, each.title): (each.article, each.refurbished) for shop in SHOPS for each in offers(shop, MONTHS)
    }
    found = {(row["product_id"], truth[row["shop"], row["title"]]) for row in demo.warehouse.compare(shop=NAMES)}
    assert len(found) == len({product_id for product_id, _ in found})
    unlinked = [pair for pair in demo.warehouse.doubtful_matches() if not pair["linked"]]
    assert len(found) - len(set(truth.values())) == len(unlinked) <= 2


def test_it_ends_with_the_papers_question(demo):
    expected = sorted(
        (offer.price, offer.title)
        for shop in SHOPS
        if shop.city in ("Toronto", "Mississauga")
        for offer in offers(shop, MONTHS)
        if (offer.article.brand, offer.article.facts.get("size")) == ("Samsung", "17") and offer.price < 200
    )
    lines = demo.printed.splitlines()[-len(expected) :]
    assert len(expected) == 4
    assert all(title in line and str(price) in line for (price, title), line in zip(expected, lines, strict=True))


def test_it_suggests_prices_for_its_catalogue_and_has_a_false_sale(demo):
    rows = demo.warehouse.position("my-shop", "monitor", below=1, min_margin="15%", endings=".99")
    assert {row["action"] for row in rows} >= {"cut", "raise", None}
    assert all(f"{row['suggested']}" in demo.printed for row in rows if row["suggested"])
    assert {row["verdict"] for row in demo.warehouse.sales()} >= {"real", "false"}
    assert demo.warehouse.under_minimum("my-shop")


def test_its_comparison_is_in_one_currency(demo):
    lines = [line for line in demo.printed.splitlines() if "*" in line and ("Pocket" in line or "Rugged" in line)]
    assert len(lines) == 5
    for line in lines:
        prices = [float(price) for price in re.findall(r"\d+\.\d\d", line)]
        assert float(re.search(r"\* (\S+)", line)[1]) < 1.2 * min(prices)


def test_the_commands_that_it_prints_work_and_its_tables_fit_80_columns(demo):
    lines = demo.printed.splitlines()
    shown = [shlex.split(line)[2:] for line in lines if line.startswith("$ ")]
    results = [json.loads(command(*each, "--db", demo.db, "--format", "json").stdout) for each in shown]
    assert [len(rows) for rows in results] == [20, 4, 7, 4]
    assert not any("…" in line for line in lines)


def test_a_second_run_clears_the_first_but_not_what_the_user_added(demo, tmp_path):
    demo.warehouse.close()
    with Warehouse(shutil.copy(demo.db, tmp_path)) as warehouse:
        warehouse.load_products([Product(title="Kettle")], shop="mine")
        warehouse.set_rate("EUR", "CAD", "1.25")
        warehouse.watch(undercuts="my-shop")
        with run.keeping_watches(warehouse):
            run.clear(warehouse)
            assert [row["shop"] for row in warehouse.shops()] == ["mine"]
            run.load_catalogue(warehouse)
        assert warehouse.check_alerts().checked == (1,)
        assert [row["rate"] for row in warehouse.rates() if row["quote"] == "CAD"] == [1.25]


def test_a_rate_of_the_users_stays_in_a_warehouse_with_no_shop(sqlite_warehouse):
    sqlite_warehouse.set_rate("CAD", "EUR", "0.5")
    run.clear(sqlite_warehouse)
    assert [row["rate"] for row in sqlite_warehouse.rates() if row["quote"] == "CAD"] == [2]


def test_a_users_own_warehouse_is_refused(sqlite_db):
    with Warehouse(sqlite_db) as warehouse:
        warehouse.load_products([Product(title="Kettle")], shop="Brightcart")
        refused = command("demo", "--db", sqlite_db)
        assert (refused.exit_code, "left untouched" in refused.stderr) == (2, True)
        assert [row["title"] for row in warehouse.search()] == ["Kettle"]


def test_the_first_screen_of_the_readme(demo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    asked = [each for each in commands(blocks("../README.md", "console")[0]) if each[0][0] != "serve"]
    assert [arguments[0] for arguments, _ in asked] == ["search", "compare", "position"]
    for arguments, shown in asked:
        result = command(*arguments, "--db", demo.db)
        assert result.exit_code == 0 and "Maple Circuit" in result.stdout
        assert missing_lines(shown, result.stdout) == []
