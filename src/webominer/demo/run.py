"""The demo's warehouse: a year of snapshots loaded, today crawled, and the offers matched."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from webominer.api.warehouse import Warehouse
from webominer.demo.market import snapshot_times
from webominer.demo.server import ShopServer, serve
from webominer.demo.shops import CATALOGUE, OWN_SHOP, SHOPS
from webominer.demo.site import Site
from webominer.errors import UsageError, WebominerError
from webominer.sources.snapshot import Snapshot

Step = Callable[[str], object]

_EURO = "1.55"
"""In Canadian dollars. In a new warehouse, a rate of its own keeps the demo's answers the same on every day."""


@contextmanager
def served_shops() -> Iterator[list[ShopServer]]:
    with ExitStack() as stack:
        yield [stack.enter_context(serve(shop)) for shop in SHOPS]


def clear(warehouse: Warehouse) -> None:
    """Remove an earlier demo's shops, and nothing else. A warehouse that was never the demo's is refused."""
    shops = warehouse.shops()
    earlier = [row["shop"] for row in shops if _is_the_demos(warehouse, row["shop"], row["host"])]
    own = {row["shop"] for row in shops} - set(earlier)
    if own and (not earlier or own & {OWN_SHOP, *(shop.name for shop in SHOPS)}):
        raise UsageError("that warehouse holds shops of your own and was left untouched; give the demo a new --db")
    if not shops and not warehouse.own_rates():
        warehouse.set_rate("EUR", "CAD", _EURO)
    for name in earlier:
        warehouse.remove_shop(name)


def _is_the_demos(warehouse: Warehouse, name: str, host: str | None) -> bool:
    if name == OWN_SHOP:
        return all((page["source"] or "").endswith(CATALOGUE.name) for page in warehouse.pages(name))
    return name in {shop.name for shop in SHOPS} and (host or "").startswith("127.0.0.1")


@contextmanager
def keeping_watches(warehouse: Warehouse) -> Iterator[None]:
    """A watch names shops by id, and a second demo gives its shops new ids."""
    before = warehouse.watches()
    yield
    for row in before:
        own_shop = row["condition_value"] if row["condition_kind"] == "undercuts" else None
        if own_shop or "shop" in row["search"]:
            with suppress(WebominerError):  # what else it names is gone too, which the watch reports
                warehouse.edit_watch(row["watch_id"], undercuts=own_shop, shop=row["search"].get("shop"))


def load_catalogue(warehouse: Warehouse) -> int:
    """Load the user's own catalogue, as of each of the last months. Returns the number of its offers."""
    for days_ago in range(180, -1, -30):
        report = warehouse.load(CATALOGUE, shop=OWN_SHOP, at=datetime.now(UTC) - timedelta(days=days_ago), workers=1)
        if report.failures:
            raise WebominerError(f"the demo could not load its catalogue: {report.failures[0]}")
    warehouse.locate_shop(OWN_SHOP, "Montreal, Quebec")
    return report.products


def load_year(warehouse: Warehouse, servers: Sequence[ShopServer], step: Step = str) -> int:
    """Load each month's list pages as if they had been saved from these servers. Returns the number of pages."""
    today = datetime.now(UTC).date()
    pages = 0
    for server in servers:
        step(server.shop.name)
        snapshots = [
            Snapshot(body, server.origin + path, at)
            for month, at in snapshot_times(server.shop, today)
            for path, body in Site(server.shop, month, server.origin).listings().items()
        ]
        report = warehouse.load(snapshots, shop=server.shop.name, workers=1)
        if report.failures:
            raise WebominerError(f"the demo could not load its pages: {report.failures[0]}")
        pages += report.pages
    return pages


def crawl_today(warehouse: Warehouse, servers: Sequence[ShopServer], step: Step = str) -> int:
    """Crawl each shop from its home page, product pages included. Returns the number of pages."""
    from webominer.crawl import crawl

    pages = 0
    for server in servers:
        step(server.shop.name)
        (report,) = crawl(warehouse, server.url, shop=server.shop.name, details=True, delay=0, workers=1, mirror=False)
        if not report.ok:
            raise WebominerError(f"the demo could not crawl {server.url}: {' '.join(report.warnings) or report.status}")
        pages += report.pages
    return pages


def build(db: str | os.PathLike[str]) -> None:
    """Put the whole demo into a warehouse."""
    with Warehouse(db) as warehouse, served_shops() as servers, keeping_watches(warehouse):
        clear(warehouse)
        load_year(warehouse, servers)
        crawl_today(warehouse, servers)
        load_catalogue(warehouse)
        warehouse.match(wait=True)
