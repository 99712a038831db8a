import json
import threading
from contextlib import ExitStack
from itertools import pairwise

from click.testing import CliRunner

from tests.crawl.site import SMALL_SHOP, Site, expected, offers, small_shop
from webominer import Warehouse
from webominer.cli.main import main
from webominer.cluster import crawl


def test_each_shop_has_one_worker_and_survives_its_death(cluster, postgres_db):
    killed = []
    with ExitStack() as stack:
        shops = [stack.enter_context(Site(small_shop())) for _ in range(3)]
        garden = shops[0].pages["/c/garden"]

        def kill_once(request):
            shops[0].pages["/c/garden"] = garden
            killed.append(cluster.kill_a_busy_worker())
            return garden

        shops[0].pages["/c/garden"] = kill_once
        urls = [*(shop.url for shop in shops), f"{shops[1].url}/item/3"]
        options = ["--cluster", cluster.address, "--db", postgres_db, "--delay", "0.1", "--format", "json"]
        options += ["--no-audit", "--header", "From: me"]
        result = CliRunner().invoke(main, ["crawl", *urls, *options])
    assert killed == [True]
    assert [(row["status"], row["products"]) for row in json.loads(result.stdout)] == [("done", 26)] * 3 + [("done", 1)]
    with Warehouse(postgres_db) as warehouse:
        assert offers(warehouse) == sorted(expected(SMALL_SHOP) * 3)
        assert warehouse.sql("SELECT count(*) AS n FROM observation")[0]["n"] == 3 * 26 + 1
    for shop in shops:
        assert {asked.headers["from"] for asked in shop.log} == {"me"}
        # A worker that takes over begins with robots.txt.
        pairs = (pair for pair in pairwise(shop.log) if pair[1].path != "/robots.txt")
        assert min(later.time - earlier.time for earlier, later in pairs) >= 0.1


def test_a_secret_reaches_the_workers_and_no_row(cluster, postgres_db):
    with Site(small_shop()) as shop:
        (report,) = crawl(postgres_db, f"{shop.url}/item/3", cluster.address, delay=0, headers={"X-Key": "hush"})
    assert report.ok and {asked.headers["x-key"] for asked in shop.log} == {"hush"}
    with Warehouse(postgres_db) as warehouse:
        assert "hush" not in str(warehouse.sql("SELECT options FROM crawl_target"))


def test_a_stop_reaches_the_workers(cluster, sqlite_db):
    stop = threading.Event()
    with Site(small_shop()) as shop:
        shop.pages["/c/garden"] = lambda request: stop.set() or shop.stall(request)
        (report,) = crawl(sqlite_db, shop.url, cluster.address, delay=0.01, stop=stop)
    assert (report.status, report.products) == ("stopped", 16)
