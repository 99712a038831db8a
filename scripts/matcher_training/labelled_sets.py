"""The labelled catalogues, as records."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from webominer.analysis.matching.catalogues import read_records
from webominer.analysis.matching.pairs.records import Record
from webominer.analysis.words import key

SPLIT_LOOK_ALIKES = ("microwaves-uk", "tvs-us", "tvs-uk")
"""Their answers part some offers that have one model code."""


@dataclass
class ShopSet:
    """Several shops' offers, each with its product."""

    name: str
    records: list
    products: list

    def true_pairs(self):
        return pairs_within(dict(enumerate(self.products)), self.records)


@dataclass
class PairSet:
    """Two tables, and labels for some of their pairs."""

    name: str
    records: list
    train: dict
    valid: dict


def family(name):
    """Sets from one source are left out together."""
    return name[-2:] if name.endswith(("-pl", "-uk")) else name


def pairs_within(product_of, records):
    members = defaultdict(list)
    for at, product in sorted(product_of.items()):
        members[product].append(at)
    pairs = (pair for group in members.values() for pair in combinations(group, 2))
    return {(a, b) for a, b in pairs if records[a].shop != records[b].shop}


def _rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(keepends=True)))


def shop_sets(shared):
    for path in sorted((shared / "data" / "shops").glob("*.csv")):
        rows, shops = _rows(path), {}
        records = [
            Record(
                shop=shops.setdefault(row["shop"], len(shops)),
                title=row["title"],
                price=float(row["price"] or 0),
                currency=row["currency"],
            )
            for row in rows
        ]
        yield ShopSet(path.stem, records, [int(row["product"]) for row in rows])


def pair_sets(shared):
    for folder in sorted(path.parent for path in (shared / "data" / "matching").glob("*/train.csv")):
        left, right = read_records(folder / "left.csv", 0), read_records(folder / "right.csv", 1)
        left_at = {name: at for at, name in enumerate(left)}
        right_at = {name: at for at, name in enumerate(right, len(left))}
        train, valid = (
            {(left_at[row["left_id"]], right_at[row["right_id"]]): row["label"] == "1" for row in _rows(folder / name)}
            for name in ("train.csv", "valid.csv")
        )
        yield PairSet(folder.name, [*left.values(), *right.values()], train, valid)


def dealt_listings(shared):
    """Each real listing's products, dealt in turn to two shops: near misses, and nothing in common."""
    for path in sorted((shared / "pages" / "list").glob("*.json")):
        labelled = json.loads(path.read_text(encoding="utf-8")).get("products", [])
        products = {key(product["title"][0]): product for product in labelled}.values()
        yield [
            Record(shop=place % 2, title=product["title"][0], price=float(product.get("price") or 0))
            for place, product in enumerate(products)
        ]
