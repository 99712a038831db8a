"""What the demo tells its user while it runs."""

from collections.abc import Sequence

from rich.console import Console

from webominer.api.warehouse import Warehouse
from webominer.demo import run
from webominer.demo.answers import answers
from webominer.demo.server import ShopServer
from webominer.demo.shops import OWN_SHOP


def fill(warehouse: Warehouse, servers: Sequence[ShopServer], console: Console) -> None:
    run.clear(warehouse)
    console.print("[bold]Four invented shops, each with its own markup, read with no selectors[/]")
    for shop in (server.shop for server in servers):
        console.print(f"  {shop.name:14} [dim]{shop.city:12} {shop.currency}  {shop.summary}[/]")
    console.print()
    with Console(stderr=True).status("") as status:
        loaded = crawled = 0
        for server in servers:
            status.update(f"Loading a year of {server.shop.name}")
            loaded += run.load_year(warehouse, server)
        for server in servers:
            status.update(f"Crawling {server.shop.name}")
            crawled += run.crawl_today(warehouse, server)
        own = run.load_catalogue(warehouse)
        status.update("Matching")
        offers = warehouse.compare()
    products = len({row["product_id"] for row in offers})
    console.print(f"  [green]Loaded[/]   {loaded} list pages, saved over 12 months")
    console.print(f"  [green]Crawled[/]  {crawled} pages of today, over loopback")
    console.print(f"  [green]Loaded[/]   your own catalogue: {own} offers with their costs, as the shop {OWN_SHOP}")
    console.print(f"  [green]Matched[/]  {len(offers)} offers into {products} products")


def ask(warehouse: Warehouse, console: Console) -> None:
    for answer in answers(warehouse, ascii_only=console.options.ascii_only):
        console.print(f"\n[bold]{answer.question}[/]\n[cyan]$ webominer {answer.arguments}[/]\n", soft_wrap=True)
        console.print(answer.table)
