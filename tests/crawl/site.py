"""A real HTTP server on loopback whose pages and faults a test scripts, and invented shop pages to put on it."""

import contextlib
import tarfile
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sqlalchemy import select

from webominer.warehouse.schema.core import offer

ADJECTIVES = ["Amber", "Brisk", "Cosy", "Deft", "Even", "Fleet", "Grand", "Hardy", "Ivory", "Jolly", "Keen"]
NOUNS = ["Kettle", "Lantern", "Mallet", "Nutcracker", "Oilcan", "Planter", "Quilt"]


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def in_turn(*replies):
    """Gives each reply once, and the last for ever."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.time = time.monotonic()
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.log.append(Asked(self.path, self.time, {name.lower(): text for name, text in self.headers.items()}))
        reply = self.server.pages.get(self.path) or self.server.fallback
        while callable(reply):
            reply = reply(self)
        if reply is None:  # the page wrote to the socket itself
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, text in {"Content-Type": "text/html", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@dataclass
class Asked:
    path: str
    time: float
    headers: dict


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a text, a `Reply`, or a function of the request that gives one."""

    request_queue_size = 64

    def __init__(self, pages=(), host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.pages = dict(pages)
        self.fallback = Reply("Not here", 404)
        self.log = []
        self.closing = threading.Event()
        self.url = f"http://{host}:{self.server_port}"
        self.name = f"{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [asked.path for asked in self.log]

    def stall(self, request):
        self.closing.wait(60)


def title(number):
    return f"{ADJECTIVES[number % 11]} {NOUNS[number % 7]} Mark {number}"


def price(number):
    return f"{10 + number * 7 % 90}.{number * 13 % 100:02}"


def page(body, menu=(), head="", language="en"):
    items = "".join(f'<li><a href="{href}">{href.strip("/").title() or "Home"}</a></li>' for href in menu)
    return (
        f'<!DOCTYPE html><html lang="{language}"><head><title>Tinker and Thimble</title>{head}</head><body>'
        f"<header><nav><ul>{items}</ul></nav></header><main>{body}</main>"
        "<footer><p>Tinker and Thimble has sold things for the house and the garden since long ago.</p></footer>"
        "</body></html>"
    )


def links(*hrefs):
    return "".join(f'<p>There is more to read, <a href="{href}">over on this page</a>.</p>' for href in hrefs)


def card(number, amount=None, sign="£"):
    return (
        f'<li class="product"><a href="/item/{number}"><img src="/img/{number}.jpg" alt="{title(number)}"></a>'
        f'<h3><a href="/item/{number}">{title(number)}</a></h3>'
        f'<span class="price">{sign}{amount or price(number)}</span>'
        "<button>Add to basket</button></li>"
    )


def listing(numbers, next=None, extra="", prices=None, sign="£", **options):
    cards = "".join(card(number, (prices or {}).get(number), sign) for number in numbers)
    pager = f'<div class="pagination"><a rel="next" href="{next}">Next</a></div>' if next else ""
    return page(f'<h1>Things</h1>{extra}<ul class="products">{cards}</ul>{pager}', **options)


def paged(path, numbers, size=6, **options):
    """A listing's pages, by their paths."""
    chunks = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    paths = [path, *(f"{path}?page={number}" for number in range(2, len(chunks) + 1))]
    return {
        at: listing(chunk, after, **options) for at, chunk, after in zip(paths, chunks, [*paths[1:], None], strict=True)
    }


def detail(number, amount=None):
    amount = amount or price(number)
    data = (
        f'{{"@context": "https://schema.org", "@type": "Product", "name": "{title(number)}", "sku": "TT-{number}",'
        f' "offers": {{"@type": "Offer", "price": "{amount}", "priceCurrency": "GBP"}}}}'
    )
    body = (
        f'<h1>{title(number)}</h1><img src="/img/{number}.jpg" alt="{title(number)}"><p class="price">£{amount}</p>'
        "<button>Add to basket</button><p>Made to last for many years, and easy to mend when at last it does not.</p>"
    )
    return page(body, ["/", "/c/kitchen"], f'<script type="application/ld+json">{data}</script>')


MENU = ["/", "/c/kitchen", "/c/garden", "/cart", "/account/login"]


def small_shop():
    """Products 0 to 15 on three pages and 20 to 29 on two, each with a page of its own."""
    return {
        "/": page("<h1>Welcome</h1><p>We open at nine and close when the last visitor has gone home.</p>", MENU),
        **paged("/c/kitchen", range(16), menu=MENU),
        **paged("/c/garden", range(20, 30), menu=MENU),
        **{f"/item/{number}": detail(number) for number in SMALL_SHOP},
    }


def books_pages(shared):
    """The mirror of books.toscrape.com."""
    with tarfile.open(shared / "data/sites/books.toscrape.com.tar.gz") as archive:
        files = (member for member in archive if member.isfile())
        pages = {"/" + member.name.partition("/")[2]: archive.extractfile(member).read() for member in files}
    return pages | {"/": pages["/index.html"]}


SMALL_SHOP = [*range(16), *range(20, 30)]
BOT_CHECK_PAGE = (
    "<html><head><title>Just a moment...</title></head><body><h1>Checking your browser before accessing the shop</h1>"
    "<p>Verify you are human by completing the action below.</p></body></html>"
)


def offers(warehouse):
    """The current offers, as title and price. A question would first work out attributes, which no crawl needs."""
    with warehouse._read() as connection:
        current = connection.execute(select(offer.c.title, offer.c.price).where(~offer.c.gone))
        return sorted((title, f"{price:.2f}") for title, price in current)


def expected(numbers, prices=None):
    return sorted((title(number), (prices or {}).get(number) or price(number)) for number in numbers)


def changes(warehouse):
    """Every change but the first sightings."""
    return sorted((row["kind"], row["title"]) for row in warehouse.changes() if row["kind"] != "new")
