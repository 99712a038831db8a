"""`position` beside `compare`, on one shop's offers and ten rivals.

    python benchmarks/position.py [OWN_OFFERS]

Each rival sells 40% of the shop's 50,000 products. Times are seconds of CPU. It fails if `position` takes more than
twice as long as `compare`.
"""

import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from webominer import Warehouse

RIVALS, SHARE = 10, 0.4


def build(path, products):
    """The offers and their true matches are written directly."""
    Warehouse(path).close()
    chance, now = random.Random(1), f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
    usual = {number: chance.uniform(5, 900) for number in range(1, products + 1)}
    sold = [(1, number) for number in usual]
    for shop in range(2, RIVALS + 2):
        sold += [(shop, number) for number in chance.sample(list(usual), int(SHARE * products))]
    offers = [
        (
            *(id, shop, f"Article {number}", f"S{id}", f"https://shop{shop}.example/p/{id}"),
            round(usual[number] * chance.uniform(0.85, 1.15), 2),
            *(chance.choice([None, 0, 4.95]), "OutOfStock" if chance.random() < 0.05 else "InStock", now),
        )
        for id, (shop, number) in enumerate(sold, 1)
    ]
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO company (id, name) VALUES (?, ?)", enumerate(["mine", *"ABCDEFGHIJ"], 1))
        db.executemany(
            "INSERT INTO offer (id, company_id, title, sku, url, price, shipping, availability, last_seen, currency) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'USD')",
            offers,
        )
        matches = [(id, number) for id, (_, number) in enumerate(sold, 1)]
        db.executemany("INSERT INTO offer_match (offer_id, product_id, score) VALUES (?, ?, 1)", matches)
        costs = [(number, now, round(price * 0.7, 2)) for number, price in usual.items()]
        db.executemany("INSERT INTO own_offer (offer_id, at, cost) VALUES (?, ?, ?)", costs)
    return len(offers)


class Prepared(Warehouse):
    """Matching and indexing belong to loading, and would be the same for both questions."""

    def match(self, **_):
        return 0

    def _update(self, **_):
        return None


def timed(name, question):
    start = time.process_time()
    rows = len(question())
    seconds = time.process_time() - start
    print(f"{name:10} {seconds:6.1f} s {rows:9,} rows", flush=True)
    return seconds


def main(products=50_000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "position.db")
        print(f"{build(path, products):,} offers")
        with Prepared(path) as warehouse:
            rules = {"below": "1%", "min_margin": "15%", "endings": ".99"}
            ratio = timed("position", lambda: warehouse.position("mine", **rules)) / timed("compare", warehouse.compare)
    print(f"position takes {ratio:.2f} times as long as compare")
    return ratio > 2


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
