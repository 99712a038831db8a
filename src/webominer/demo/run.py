"""The demo's warehouse: a year of snapshots loaded, today crawled, and the user's catalogue."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from webominer import crawl
from webominer.api.warehouse import Warehouse
from webominer.demo.market import snapshot_times
from webominer.demo.server import ShopServer, serve
from webominer.demo.shops import CATALOGUE, OWN_SHOP, SHOPS
from webominer.demo.site import Site
from webominer.errors import UsageError, WebominerError
from webominer.sources.snapshot import Snapshot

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


def load_year(warehouse: Warehouse, server: ShopServer) -> int:
    """Load each month's list pages as if they had been saved from this server. Returns the number of pages."""
    snapshots = [
        Snapshot(body, server.origin + path, at)
        for month, at in snapshot_times(server.shop, datetime.now(UTC).date())
        for path, body in Site(server.shop, month, server.origin).listings().items()
    ]
    report = warehouse.load(snapshots, shop=server.shop.name, workers=1)
    if report.failures:
        raise WebominerError(f"the demo could not load its pages: {report.failures[0]}")
    return report.pages


def crawl_today(warehouse: Warehouse, server: ShopServer) -> int:
    """Crawl the shop from its home page, product pages included. Returns the number of pages."""
    (report,) = crawl.crawl(
        warehouse, server.url, shop=server.shop.name, details=True, delay=0, workers=1, mirror=False
    )
    if not report.ok:
        raise WebominerError(f"the demo could not crawl {server.url}: {' '.join(report.warnings) or report.status}")
    return report.pages
