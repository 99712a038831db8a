"""Invented list pages, built from a card's markup."""

import webominer

URL = "https://shop.example/lamps"
NAMES = [
    "Ashgrove Desk Lamp",
    "Brindle Floor Lamp in Oak",
    "Corvane Wall Light, Brass",
    "Dunmere Reading Lamp",
    "Elstow Pendant 40 cm",
    "Farrowby Table Lantern",
]
CARD = """<li class="tile"><a href="/p/{slug}"><img src="/img/{slug}.jpg" alt="{name}"></a>
<h3><a href="/p/{slug}">{name}</a></h3>{price}{extra}</li>"""


def slug(name):
    return "-".join(name.lower().replace(",", "").split())


def page(body, lang="en", head=""):
    return f"""<!doctype html><html lang="{lang}"><head><title>Lamps</title>{head}</head><body>
<nav><a href="/">Home</a> <a href="/lamps">Lamps</a></nav><main><h1>Lamps</h1>{body}</main>
<footer>Free delivery on orders over $75</footer></body></html>"""


def cards(card=CARD, count=4, price='<p class="price">${n}9.50</p>', extra=""):
    """`{n}` in the markup is the card's number, from 1."""
    card = card.replace("{price}", price).replace("{extra}", extra)
    return "".join(card.format(name=name, slug=slug(name), n=n) for n, name in enumerate(NAMES[:count], 1))


def grid(**markup):
    return f"<ul>{cards(**markup)}</ul>"


def products(body, lang="en", url=URL, head="", **options):
    return webominer.extract(page(body, lang, head), url, **options).products


def records(body, **options):
    return [(each.title, each.price and str(each.price)) for each in products(body, **options)]


def expected(count=4):
    return [(name, f"{n}9.50") for n, name in enumerate(NAMES[:count], 1)]
