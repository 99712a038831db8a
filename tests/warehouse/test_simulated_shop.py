"""A shop with random real changes and random noise. Its history must hold exactly the real ones."""

import os
import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.crawl.site import Reply, Site, page, title
from tests.support.listings import day, facts
from webominer import Warehouse
from webominer.crawl import crawl, refresh
from webominer.sources.snapshot import Snapshot

SEEDS = range(int(os.environ.get("WEBOMINER_SEEDS", 3)))
CATEGORIES = ("/kitchen", "/garden")
DESIGNS = [
    (
        '<ul class="products">{}</ul>',
        '<li class="product"><a href="{url}"><img src="/img/{number}.jpg"></a><h3><a href="{url}">{title}</a></h3>'
        '<span class="price">£{price}</span>{stock}</li>',
    ),
    (
        '<div class="grid">{}</div>',
        '<article class="tile"><div class="media"><img src="/pics/{number}.webp"></div><div class="body">'
        '<h2 class="name"><a href="{url}">{title}</a></h2><p class="amount">£{price}</p>{stock}</div></article>',
    ),
]


class Shop:
    def __init__(self, seed, fails=True):
        self.chance, self.fails = random.Random(seed), fails
        self.prices = {number: self.chance.randrange(20, 90) for number in range(18)}
        self.listed, self.sold_out, self.design = set(self.prices), set(), 0
        self.told = {}

    def move_on(self):
        chance = self.chance
        self.prices[new := len(self.prices)] = chance.randrange(20, 90)
        self.listed ^= {new, *chance.sample(sorted(self.prices), 2)}
        for number in chance.sample(sorted(self.listed), 3):
            self.prices[number] += chance.choice([-3, -1, 2, 5])
        self.sold_out ^= set(chance.sample(sorted(self.listed), 2))
        self.design ^= chance.random() < 0.3

    def pages(self, may_fail):
        """Today's pages by path, and the changes that they show against what earlier pages did."""
        chance, pages, changes = self.chance, {}, []
        for position, category in enumerate(CATEGORIES):
            numbers = [number for number in sorted(self.listed) if number % 2 == position]
            chance.shuffle(numbers)
            size = chance.randint(4, 7)
            chunks = [numbers[start : start + size] for start in range(0, len(numbers), size)]
            failing = chance.randrange(len(chunks)) if may_fail and self.fails and chance.random() < 0.3 else None
            for index, chunk in enumerate(chunks):
                path = f"{category}?page={index + 1}" if index else category
                onward = f'<a rel="next" href="{category}?page={index + 2}">Next</a>' * (index + 1 < len(chunks))
                pages[path] = (
                    None if index == failing else page(f"<h1>Things</h1>{self._cards(chunk)}{onward}", CATEGORIES)
                )
                changes += [change for number in chunk if index != failing for change in self._tell(number)]
            for number in [one for one in self.told if one % 2 == position and one not in self.listed]:
                if failing is None and self.told[number][2]:
                    self.told[number] = (*self.told[number][:2], False)
                    changes.append(("gone", title(number)))
        # The carousel shows only what a list has shown today, and not always at the same price.
        shown = [
            number for number in sorted(self.listed) if any(f"/{number}." in (html or "") for html in pages.values())
        ]
        picks = self._cards(chance.sample(shown, min(4, len(shown))), discount=chance.choice([0, 2]))
        pages["/"] = page(f'<h1>Welcome</h1><div class="carousel"><h2>Our picks</h2>{picks}</div>', CATEGORIES)
        return pages, changes

    def _cards(self, numbers, discount=0):
        frame, card = DESIGNS[self.design]
        stock = {True: '<p class="stock">Out of stock</p>', False: '<p class="stock">In stock</p>'}
        visit = self.chance.choice(["", "?utm_source=mail", "?ab=b2"])
        return frame.format(
            "".join(
                card.format(
                    url=f"/item/{number}{visit}",
                    number=number,
                    title=title(number),
                    price=f"{self.prices[number] - discount}.90",
                    stock=stock[number in self.sold_out],
                )
                for number in numbers
            )
        )

    def _tell(self, number):
        was, self.told[number] = self.told.get(number), (self.prices[number], number in self.sold_out, True)
        kinds = [
            kind
            for kind, old, new in zip(("price", "stock", "back"), was or (), self.told[number], strict=False)
            if old != new
        ]
        return [(kind, title(number)) for kind in (kinds if was else ["new"])]


def snapshots(pages, root, at):
    found = [Snapshot((html or "").encode(), root + path, at) for path, html in pages.items()]
    return [replace(one, at=at + timedelta(seconds=position)) for position, one in enumerate(found)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_history_holds_exactly_the_real_changes_in_any_order(new_sqlite_db, seed):
    shop, days, real = Shop(seed), [], Counter()
    for number in range(1, 9):
        pages, changes = shop.pages(may_fail=number > 1)
        days.append(
            snapshots(dict(shop.chance.sample(list(pages.items()), len(pages))), "https://t.example", day(number))
        )
        real.update((number, *change) for change in changes)
        shop.move_on()
    results = []
    for loads in (days, days[::-1]):
        with Warehouse(new_sqlite_db()) as warehouse:
            for pages in loads:
                warehouse.load(pages)
            assert Counter((row["at"].day, row["kind"], row["title"]) for row in warehouse.changes()) == real
            results.append({table: rows for table, rows in facts(warehouse).items() if isinstance(rows, list)})
    assert results[0] == results[1]


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_load_and_crawl_give_the_same_offers_and_changes(new_sqlite_db, seed):
    def told(warehouse):
        offers = sorted((row["title"], row["price"], row["availability"]) for row in warehouse.search())
        return offers, Counter((row["kind"], row["title"], row["price"]) for row in warehouse.changes())

    shop = Shop(seed, fails=False)
    with Site() as site, Warehouse(new_sqlite_db()) as crawled, Warehouse(new_sqlite_db()) as loaded:
        for number in range(4):
            pages, _ = shop.pages(may_fail=False)
            del pages["/"]
            site.pages = {path: Reply(html) for path, html in pages.items()}
            addresses = [site.url + category for category in CATEGORIES]
            refresh(crawled, workers=1) if number else crawl(crawled, addresses, delay=0, workers=1)
            loaded.load(snapshots(pages, site.url, datetime.now(UTC) - timedelta(days=5 - number)))
            assert told(crawled) == told(loaded)
            shop.move_on()
