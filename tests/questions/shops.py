"""Small shops for questions to be asked of."""

from datetime import UTC, datetime
from decimal import Decimal
from html import escape

from webominer import Product
from webominer.sources.snapshot import Snapshot


def product(title, price="10", currency="USD", **fields):
    amounts = {name: Decimal(fields[name]) for name in ("old_price", "shipping", "unit_price") if name in fields}
    return Product(title=title, price=price and Decimal(price), currency=currency, sku=title, **fields | amounts)


def look(warehouse, shop, *products, at="2025-03-03"):
    """A complete look at a shop. A product may be given as its title."""
    warehouse.load_products([product(it) if isinstance(it, str) else it for it in products], shop=shop, at=at)


def titles(rows):
    return sorted(row["title"] for row in rows)


def listing(url, names, *, crumbs=(), menu=(), foot="", head="", extra=""):
    cards = "".join(
        f'<li class="product"><a href="/p/{name.replace(" ", "-")}"><img src="/i/{number}.jpg" alt="{name}" width=200 '
        f'height=200></a><h3><a href="/p/{name.replace(" ", "-")}">{name}</a></h3><span class="price">${99 + number}.00'
        "</span><button>Add to cart</button></li>"
        for number, name in enumerate(map(escape, names))
    )
    trail = "".join(f'<li><a href="/c/{number}">{escape(name)}</a></li>' for number, name in enumerate(crumbs))
    entries = "".join(f'<li><a href="{target}">{escape(name)}</a></li>' for name, target in menu)
    html = f"""<!doctype html><html lang="en"><head><title>A shop</title>{head}</head><body>
    <header><nav><ul>{entries}</ul></nav></header>
    <main><nav aria-label="Breadcrumb"><ol class="breadcrumb">{trail}</ol></nav><ul class="products">{cards}</ul></main>
    {extra}<footer>{foot}</footer></body></html>"""
    return Snapshot(html.encode(), url, datetime(2025, 3, 3, tzinfo=UTC))
