"""How the CPU time of matching grows with the warehouse. Each line is a ratio within this run.

python -m benchmarks.matching_growth [equal] [shops] [one]
"""

import random
import sys
import tempfile
import time
import tracemalloc
from decimal import Decimal
from itertools import cycle

from webominer import Product, Warehouse

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def invented(count):
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(3_000)]
    return [
        f"{chance.choice(words[:200])} {' '.join(chance.sample(words, 3))} XQ{number:05} {amount} ml"
        for number, amount in zip(range(count), cycle((250, 500, 750)))
    ]


def stock(warehouse, shop, titles):
    products = [
        Product(title=title, sku=str(at), price=Decimal(20 + at % 90), currency="EUR")
        for at, title in enumerate(titles)
    ]
    warehouse.load_products(products, shop=shop)


def cost(shops, *, one_more=None):
    with tempfile.TemporaryDirectory() as folder, Warehouse(f"{folder}/w.db") as warehouse:
        for number, titles in enumerate(shops):
            stock(warehouse, f"shop {number}", titles)
        if one_more:
            warehouse.match()
            stock(warehouse, "new", [one_more])
            tracemalloc.start()
        start = time.process_time()
        warehouse.match()
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        if one_more:
            print(f"  one more beside {sum(map(len, shops)):,}: {peak / 1e6:.1f} MB at most")
        return seconds


def compare(label, small, large):
    print(f"{label}: {small:.2f} s and {large:.2f} s, {large / small:.1f} times as long", flush=True)


def main(chosen):
    cost([invented(5)] * 2)  # imports
    if "equal" in chosen:
        compare(
            "400 and 4,000 equal titles in each of two shops", *(cost([invented(1) * it] * 2) for it in (400, 4_000))
        )
    if "shops" in chosen:
        compare("40 products in 5 and in 50 shops", *(cost([invented(40)] * it) for it in (5, 50)))
    if "one" in chosen:
        costs = (cost([invented(it)] * 2, one_more=invented(1)[0]) for it in (2_500, 25_000))
        compare("one new offer beside 5,000 and beside 50,000", *costs)


if __name__ == "__main__":
    main(sys.argv[1:] or ("equal", "shops", "one"))
