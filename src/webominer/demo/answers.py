"""The demo's questions, each with the command that asks it and a table that fits 80 columns."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from rich import box
from rich.table import Table
from rich.text import Text

from webominer.api.warehouse import Warehouse
from webominer.demo.shops import OWN_SHOP, SHOPS

_BARS = "▁▂▃▄▅▆▇█"
_PLAIN_BARS = "_.-~^"
_BEST = "bold green"


class Answer(NamedTuple):
    question: str
    arguments: str
    table: Table


def answers(warehouse: Warehouse, *, ascii_only: bool = False) -> Iterator[Answer]:
    yield _cheapest(warehouse)
    yield _year(warehouse, _PLAIN_BARS if ascii_only else _BARS)
    yield _new_prices(warehouse)
    yield _around_toronto(warehouse)


def _cheapest(warehouse: Warehouse) -> Answer:
    table = _table(["product"], [shop.name.split()[0] for shop in SHOPS])
    for product in warehouse.matrix(category="Storage", min_shops=2, currency="CAD"):
        offers = [product["offers"].get(shop.name) for shop in SHOPS]
        cells = [
            Text(f"{'* ' * row['cheapest']}{row['converted_total']}", _BEST if row["cheapest"] else "")
            if row
            else Text()
            for row in offers
        ]
        table.add_row(product["title"].removesuffix(" External SSD"), *cells)
    table.caption = "In CAD, with shipping where the shop states it. * is the cheapest in stock."
    return Answer("Who sells each drive for less?", "compare --category Storage --currency CAD", table)


def _year(warehouse: Warehouse, bars: str) -> Answer:
    table = _table(["shop", "month by month"], ["low", "high", "now", "on sale", "reviews"])
    for row in warehouse.compare("NF1412", since="1y"):
        seen = warehouse.history(offer_ids=[row["offer_id"]], every=True)
        prices = list({each["at"].date(): each["price"] for each in seen}.values())
        table.add_row(
            row["shop"],
            Text(_sparkline(prices, bars), "cyan"),
            str(row["low"]),
            str(row["high"]),
            f"{row['price']} {row['currency']}",
            f"{row['sale_share']:.0%}",
            f"{row['review_growth']:+}",
        )
    return Answer("How did one laptop's price, sales and reviews go over the year?", "compare NF1412 --since 1y", table)


def _new_prices(warehouse: Warehouse) -> Answer:
    table = _table(["sku", "why"], ["cost", "price", "lowest", "suggested"])
    for row in warehouse.position(OWN_SHOP, "monitor", below=1, min_margin="15%", endings=".99"):
        amounts = [str(row[name] or "") for name in ("cost", "price", "lowest")]
        why = row["reason"].partition(",")[0].partition(" (")[0].partition(";")[0].replace(" the ", " ")
        table.add_row(row["sku"], why, *amounts, Text(str(row["suggested"] or ""), _BEST))
    table.caption = "In CAD. The lowest rival's price includes its shipping."
    return Answer(
        "What should I charge for my monitors?",
        f"position {OWN_SHOP} monitor --below 1 --min-margin 15% --ending .99",
        table,
    )


def _around_toronto(warehouse: Warehouse) -> Answer:
    table = _table(["shop", "title"], ["CAD", "km"])
    wanted = ["screen_size=17in", "panel=LCD"]
    for row in warehouse.search(
        "monitor", brand="Samsung", attributes=wanted, max_price=200, near="Toronto", sort="price"
    ):
        table.add_row(row["shop"], row["title"], Text(str(row["price"]), "bold"), f"{row['distance_km']:.0f}")
    return Answer(
        "The paper's question: 17\" Samsung LCD monitors under $200 around Toronto",
        "search monitor --brand Samsung -a screen_size=17in -a panel=LCD --max-price 200 --near Toronto --sort price",
        table,
    )


def _table(texts: Sequence[str], numbers: Sequence[str]) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), caption_justify="left", caption_style="dim"
    )
    for name in texts:
        table.add_column(name, overflow="fold")
    for name in numbers:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _sparkline(prices: Sequence[Decimal], bars: str) -> str:
    low, span = min(prices), max(prices) - min(prices) or 1
    return "".join(bars[round((price - low) / span * (len(bars) - 1))] for price in prices)
