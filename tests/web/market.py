"""A small market with a known history, and a shop whose every text is markup."""

import time
from html import escape

from tests.support.web import START, look, product
from webominer import Snapshot
from webominer.web.tasks import Result

MONITOR = 'Orvane V17 17" LCD Monitor'
KETTLE = "Tolle Steel Kettle 1.7 l"
MARKUP = """</title></textarea>"'><img src=x onerror=window.ran=1><script>window.ran=1</script>{{7*7}}"""
MARKED_TITLE = f"Brass lamp {MARKUP}"
MARKED_SHOP = "<b onclick=ran>odd/shop?#&"

CARDS = "".join(
    f'<li><a href="javascript:window.ran={n}"><img src="/{n}.jpg" onerror="window.ran=1" alt=""></a>'
    f'<h3><a href="/lamp-{n}">Garden torch {n} &lt;svg/onload=f()&gt;</a></h3><span class="price">${n}9.00</span></li>'
    for n in range(1, 5)
)
SCRIPTED_PAGE = (
    f"<html><head><title>{escape(MARKUP)}</title><script>window.ran=1;top.ran=1</script>"
    '<meta http-equiv="refresh" content="0;url=/moved"><style>body{background:url(/style.png)}</style></head>'
    f'<body onload="window.ran=1"><iframe src="/frame"></iframe><ul>{CARDS}</ul></body></html>'
).encode()


def monitor(price, **fields):
    return product(MONITOR, price, brand="Orvane", gtin="4006381333931", **fields)


def kettle(price, **fields):
    return product(KETTLE, price, brand="Tolle", gtin="5901234123457", **fields)


def fill(warehouse):
    look(warehouse, "north", 0, monitor("200"), kettle("40"), product("Oak stool", "25"))
    look(warehouse, "north", 10, monitor("160", old_price="200"), kettle("40"))
    look(warehouse, "north", 20, monitor("180"), kettle("45"))
    look(warehouse, "south", 0, monitor("250", availability="InStock"), kettle("50"))
    look(warehouse, "south", 10, monitor("150", availability="OutOfStock"), kettle("50"))
    look(warehouse, "south", 20, monitor("200", availability="InStock"), kettle("50"))
    marked = {
        "url": "javascript:window.ran=1",
        "image": "javascript:window.ran=1",
        "brand": MARKUP,
        "description": MARKUP,
    }
    look(warehouse, MARKED_SHOP, 0, product(MARKED_TITLE, "30", **marked))
    look(warehouse, MARKED_SHOP, 20, product(MARKED_TITLE, "20", **marked))
    warehouse.load(Snapshot(SCRIPTED_PAGE, "https://lamps.example/", START), workers=1)


def see_today(warehouse):
    """Only a price that was seen lately causes an alert."""
    warehouse.load_products([monitor("180"), kettle("45")], shop="north")
    warehouse.load_products([product(MARKED_TITLE, "20")], shop=MARKED_SHOP)


def until(find):
    """Wait for work in the background, and give what `find` finds once it does."""
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def offer_id(client, shop, words):
    return client.api("/search", shop=shop, q=words)["offers"][0]["offer_id"]


def addresses(client):
    """One address of every view."""
    lamp, screen = offer_id(client, MARKED_SHOP, "lamp"), offer_id(client, "north", "monitor")
    [page] = client.api("/inspector", shop="lamps.example")["pages"]
    quoted = MARKUP.replace('"', '""')
    sheet = f'sku,title,price,rival,"{quoted}"\n"{quoted}","{quoted}",5,https://lamps.example/a,1\n'
    upload = client.post("/api/upload", files={"files": ("<i>.csv", sheet)}).json()
    task = client.site.start_task(MARKUP, lambda _: Result(MARKUP, [MARKUP], [MARKUP]))
    return [
        *((path, {}) for path in ("/start", "/upload", "/settings", "/audit", "/decisions", "/sales", "/report")),
        ("/preview", upload),
        ("/addresses", upload),
        ("/task", {"id": task}),
        ("/correct", {"page_id": page["page_id"], "price_example": "29.00"}),
        ("/position", {"shop": "north", "max_age": "9y"}),
        ("/position", {"shop": MARKED_SHOP}),
        *(("/rivals", {"shop": "north", "question": name}) for name in ("index", "minimum", "missing", "movers")),
        ("/compare", {"min_shops": 1, "since": "9y"}),
        *((path, {}) for path in ("/search", "/changes", "/matches", "/levels", "/shops", "/alerts", "/inspector")),
        ("/search", {"q": MARKUP, "layout": "table"}),
        ("/search", {"brand": MARKUP, "shop": MARKED_SHOP}),
        ("/compare", {"min_shops": 1}),
        ("/product", {"id": lamp}),
        ("/product", {"id": screen, "link": "lamp"}),
        ("/shop", {"name": MARKED_SHOP}),
        ("/shop", {"name": "lamps.example"}),
        ("/inspect", {"page_id": page["page_id"]}),
        ("/patterns", {"min_support": 1}),
        ("/patterns", {"kind": "leaders", "min_support": 1}),
        ("/patterns", {"kind": "schemas", "values": "true", "min_support": 1}),
        ("/sql", {"query": "SELECT title, price, url, 'a' AS \"<i>\" FROM product"}),
    ]
