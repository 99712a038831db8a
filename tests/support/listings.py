"""Small invented listings, and the archives that hold them."""

import gzip
from datetime import UTC, datetime, timedelta
from html import escape

from webominer import Snapshot

PARTS = "https://parts.example/parts"
STOCK = {"Tern Brake Disc": "58.00", "Tern Air Filter": "14.00", "Tern Fuel Cap": "9.50", "Tern Wiper Pair": "21.00"}


def day(number, minutes=0):
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number - 1, minutes=minutes)


def listing(prices=STOCK, next_url=None, head="", extra=""):
    slugs = {title: escape(title.lower().replace(" ", "-")) for title in prices}
    cards = "\n".join(
        f'<li class="card"><a href="/p/{slugs[title]}"><img src="/i/{slugs[title]}.jpg"></a>'
        f'<h3><a href="/p/{slugs[title]}">{escape(title)}</a></h3><span class="price">${price}</span></li>'
        for title, price in prices.items()
    )
    menu = "".join(
        f'<li><a href="/{name.lower()}">{name}</a></li>' for name in ("Parts", "Oils", "Tools", "Tyres", "Help")
    )
    pager = f'<div class="pagination"><a rel="next" href="{next_url}">Next</a></div>' if next_url else ""
    return (
        f'<!doctype html>\n<html lang="en-US"><head><title>Parts</title>{head}</head>\n<body>'
        f'<header><nav><ul>{menu}</ul></nav></header><main><h1>Parts</h1><ul class="grid">{cards}</ul>'
        f"{pager}{extra}</main></body></html>"
    ).encode()


def snapshot(number, prices=STOCK, url=PARTS, minutes=0, **options):
    return Snapshot(listing(prices, **options), url, day(number, minutes))


def without(title, prices=STOCK):
    return {name: price for name, price in prices.items() if name != title}


def warc_record(url, at, body, status="200 OK", headers=None, fields=""):
    headers = {"Content-Type": "text/html", "Content-Length": len(body)} if headers is None else headers
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    block = f"HTTP/1.1 {status}\r\n{lines}\r\n".encode() + body
    start = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {at:%Y-%m-%dT%H:%M:%SZ}\r\n{fields}"
    )
    return f"{start}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def warc(snapshots, zipped=False):
    records = (warc_record(one.url, one.at, one.body) for one in snapshots)
    return b"".join(gzip.compress(record, 1) if zipped else record for record in records)


def shop_history(shops, days, pages, cards=12):
    """Paged listings whose prices move, and from which a product is sometimes missing."""
    for number in range(1, days + 1):
        for shop in range(shops):
            for page in range(1, pages + 1):
                items = [item for item in range((page - 1) * cards, page * cards) if (item + number) % 17]
                prices = {f"Tern Gasket {item} mm": f"{10 + item % 90 + (item + number) // 5 % 3}.90" for item in items}
                url = f"https://shop{shop}.example/parts?page={page}"
                yield snapshot(number, prices, url, page, next_url=f"?page={page + 1}" if page < pages else None)


_FACTS = {
    "offer": "o.title, o.url, o.sku, o.image, o.price, o.currency, o.availability, o.gone, o.flag, o.last_seen",
    "observation": "x.at, x.price, x.currency, x.availability",
    "period": "x.valid_from, x.valid_to, x.price, x.currency, x.old_price, x.availability, x.flag",
    "change": "x.at, x.kind, x.previous_price, x.price, x.previous_availability, x.availability",
    "anomaly": "x.at, x.flag, x.previous_price, x.price",
}


def facts(warehouse):
    """All that a warehouse says about its offers, free of the ids that depend on the order of loading."""
    found = {}
    with warehouse._read() as connection:
        for table, columns in _FACTS.items():
            joined = "" if table == "offer" else f"JOIN {table} x ON x.offer_id = o.id"
            query = f"SELECT c.name, o.title, o.url, o.first_seen, {columns} FROM offer o {joined}"
            rows = connection.exec_driver_sql(f"{query} JOIN company c ON c.id = o.company_id")
            found[table] = sorted(str(tuple(row)) for row in rows)
        for table in ("page", "look", "block", "page_block", "page_body"):
            found[table] = connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar()
    return found
