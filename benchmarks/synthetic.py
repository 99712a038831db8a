"""A large invented SQLite warehouse for the benchmarks.

    python benchmarks/synthetic.py PATH [OFFERS [LOOKS]]

Twenty shops are each looked at 100 times over the past year. At each look 3% of the offers change their price and 1%
their stock. The core tables and the true matches are written directly; attributes, categories and full text are then
made by the product.
"""

import random
import sqlite3
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

from webominer import Warehouse
from webominer.analysis import settings
from webominer.analysis.matching.offers import fingerprint, read_offers
from webominer.warehouse.schema.matching import offer_match

SHOPS = 20
PAGE_SIZE = 50
TOWNS = ["Toronto", "Mississauga", "Ottawa", "Buffalo", "Berlin"]
CURRENCIES = ["CAD", "CAD", "CAD", "USD", "EUR"]
BRANDS = [
    "Samsung",
    "LG",
    "Dell",
    "Acer",
    *(a + b for a in ("Vel", "Or", "Kin", "Zu", "Mar") for b in ("tra", "lo", "ex")),
]
SERIES = ["Aero", "Prime", "Studio Line", "Nova", "Edge", "Classic", "Ultra", "Flex", "Core", "Vista", "Pulse", "Terra"]
COLOURS = ["black", "white", "silver", "blue", "red", "grey"]
KINDS = {
    "monitor": (180, [f'{size}" {panel}' for size in (17, 19, 22, 24, 27, 32) for panel in ("LCD", "IPS", "OLED")]),
    "laptop": (900, [f'{size}" {ram}GB 512GB' for size in (13.3, 14, 15.6, 17.3) for ram in (8, 16, 32)]),
    "smartphone": (500, [f"{size} GB 5G" for size in (64, 128, 256, 512)]),
    "headphones": (90, ["wireless", "noise cancelling", "wired"]),
    "keyboard": (60, ["mechanical", "wireless", "compact"]),
    "hard drive": (110, ["1TB", "2TB", "4TB", "8TB"]),
    "refrigerator": (700, ["120 l", "250 l", "380 l"]),
    "office chair": (200, ["mesh", "leather", "with headrest"]),
    "running shoes": (100, ["trail", "road", "waterproof"]),
    "coffee beans": (15, ["250 g", "500 g", "1 kg", "6 x 250 g"]),
}
OFFER_COLUMNS = (
    "id, company_id, title, url, brand, sku, mpn, gtin, description, price, currency, old_price, shipping, "
    "availability, rating, review_count, confidence, gone, first_seen, last_seen, revision"
)


def build(path, offers=100_000, looks=100):
    with Warehouse(path) as empty:
        empty.match()  # notes the matcher's version, so that the true matches are not scored again
    chance = random.Random(1)
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
    times = [str(today - timedelta(days=round(364 * back / (looks - 1)))) for back in reversed(range(looks))]
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
        articles = _add_offers(db, chance, offers, times)
        _add_observations(db, offers, times)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    with Warehouse(path) as warehouse:
        start = time.process_time()
        warehouse.categories()
        print(f"Attributes, categories and full text took {time.process_time() - start:.1f} s of CPU.", file=sys.stderr)
        _add_matches(warehouse, articles)
        for shop in range(SHOPS):
            warehouse.locate_shop(f"shop{shop + 1:02}.example", TOWNS[shop % len(TOWNS)])


def _article(number):
    chance = random.Random(number)
    kind = chance.choice(list(KINDS))
    price, details = KINDS[kind]
    digits = f"952{number:09}"
    check = -sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10
    brand, mpn = chance.choice(BRANDS), f"{chance.choice('ABCDEFGH')}{chance.choice('KMNPX')}{number:05}"
    title = f"{brand} {chance.choice(SERIES)} {mpn} {chance.choice(details)} {kind}, {chance.choice(COLOURS)}"
    return title, brand, mpn, f"{digits}{check}", price * chance.uniform(0.5, 2)


def _add_offers(db, chance, count, times):
    names = [(shop + 1, f"shop{shop + 1:02}.example") for shop in range(SHOPS)]
    db.executemany("INSERT INTO company (id, name, host) VALUES (?1, ?2, ?2)", names)
    each = count // SHOPS
    offers, periods, changes, articles = [], [], [], {}
    for shop, name in names:
        currency = CURRENCIES[(shop - 1) % len(CURRENCIES)]
        for number in chance.sample(range(count * 2 // 5), each):
            id = len(offers) + 1
            articles[id] = number
            title, brand, mpn, gtin, usual = _article(number)
            price, old_price, stock = _add_history(chance, (id, shop, currency), usual, times, periods, changes)
            described = (title, f"https://{name}/p/{id}", brand if shop % 2 else None, f"S{id}")
            identified = (mpn, gtin, f"{title}. Two years' warranty.") if shop % 3 == 0 else (None, None, None)
            terms = (price, currency, old_price, chance.choice([None, 0, 4.95]), stock)
            state = (
                3 + id % 21 / 10,
                id % 50 + (len(times) - 1) // 4,
                0.95,
                False,
                times[0],
                times[-1],
                id // 1000 + 1,
            )
            offers.append((id, shop, *described, *identified, *terms, *state))
    db.executemany(f"INSERT INTO offer ({OFFER_COLUMNS}) VALUES ({', '.join('?' * len(offers[0]))})", offers)
    db.executemany(
        "INSERT INTO period (offer_id, valid_from, valid_to, price, currency, old_price, availability) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        periods,
    )
    db.executemany(
        "INSERT INTO change (at, offer_id, company_id, kind, previous_price, price, currency, previous_availability, "
        "availability) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        sorted(changes, key=lambda change: change[:2]),
    )
    db.executemany("INSERT OR REPLACE INTO counter VALUES (?, ?)", [("offer", count), ("revision", count // 1000 + 1)])
    return articles


def _add_matches(warehouse, articles):
    first = {number: id for id, number in reversed(articles.items())}
    with warehouse._write() as connection:
        rows = [
            {"offer_id": id, "product_id": first[articles[id]], "fingerprint": fingerprint(record)}
            for id, record in read_offers(connection).items()
        ]
        connection.execute(offer_match.insert(), rows)
        settings.put(connection, settings.MATCHED, "")
    warehouse.match()


def _add_history(chance, offer, usual, times, periods, changes):
    id, shop, currency = offer
    price, old_price, stock, start = round(usual * chance.uniform(0.9, 1.1), 2), None, "InStock", times[0]
    changes.append((start, id, shop, "new", None, price, currency, None, stock))
    for at in times[1:]:
        if (luck := chance.random()) >= 0.04:
            continue
        periods.append((id, start, at, price, currency, old_price, stock))
        start, last_price, last_stock = at, price, stock
        if luck < 0.03:
            price = round(usual * chance.uniform(0.75, 1.15), 2)
            old_price = round(usual, 2) if price < 0.85 * usual else None
        else:
            stock = "OutOfStock" if stock == "InStock" else "InStock"
        changes.append(
            (at, id, shop, "price" if luck < 0.03 else "stock", last_price, price, currency, last_stock, stock)
        )
    periods.append((id, start, None, price, currency, old_price, stock))
    return price, old_price, stock


def _add_observations(db, count, times):
    pages = -(-count // PAGE_SIZE)
    (index,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'ix_observation_offer_id_at'").fetchone()
    db.execute("DROP INDEX ix_observation_offer_id_at")
    for look, at in enumerate(times):
        day = datetime.fromisoformat(at)
        values = {"at": at, "first": look * pages + 1, "day": int(f"{day:%Y%m%d}"), "reviews": look // 4}
        parts = (day.year, (day.month + 2) // 3, day.month, day.day, *day.isocalendar()[1:])
        db.execute("INSERT OR IGNORE INTO calendar VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (values["day"], at[:10], *parts))
        db.execute(
            f"""INSERT INTO page (id, company_id, at, url, kind, products)
            SELECT :first + (o.id - 1) / {PAGE_SIZE}, company_id, :at, 'https://' || c.host || '/list/' || o.id, 'list',
                {PAGE_SIZE}
            FROM offer o JOIN company c ON c.id = company_id WHERE o.id % {PAGE_SIZE} = 1""",
            values,
        )
        db.execute(
            f"""INSERT INTO observation (page_id, position, offer_id, company_id, date_id, at, price, currency,
                old_price, availability, rating, review_count, confidence)
            SELECT :first + (id - 1) / {PAGE_SIZE}, (id - 1) % {PAGE_SIZE}, id, company_id, :day, :at, p.price,
                p.currency, p.old_price, p.availability, rating, id % 50 + :reviews, confidence
            FROM period p CROSS JOIN offer ON id = p.offer_id
            WHERE valid_from <= :at AND (valid_to IS NULL OR valid_to > :at)""",
            values,
        )
    db.execute(f"UPDATE offer SET page_id = :first + (id - 1) / {PAGE_SIZE}", values)
    db.execute(index)


if __name__ == "__main__":
    build(sys.argv[1], *map(int, sys.argv[2:]))
