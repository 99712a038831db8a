"""The invented shops and the articles that they sell, read from data/."""

import csv
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from webominer.gtin import check_digit

DATA = Path(__file__).parent / "data"

OWN_SHOP, CATALOGUE = "my-shop", DATA / "demo-catalogue.csv"
"""The shop that the demo's user runs, and its catalogue with costs."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Shop:
    name: str
    host: str
    layout: str
    summary: str
    language: str
    currency: str
    street: str
    city: str
    region: str
    postcode: str
    country: str
    latitude: float
    longitude: float
    price_level: float
    cents: str
    page_size: int
    list_path: str
    page_path: str
    product_path: str
    sku_prefix: str
    omits: list[str]
    trails: dict[str, list[str]]
    titles: dict[str, str]
    refurbished: list[str] = field(default_factory=list)
    leads: bool = False
    follows: float = 0.0
    lag_days: int = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Article:
    """A product as its maker knows it, whatever each shop calls it."""

    number: int
    kind: str
    brand: str
    series: str
    mpn: str
    colour: str
    price: int
    months: range
    facts: dict[str, str]

    @property
    def gtin(self) -> str:
        digits = f"952{4100000 + self.number * 137:09}"  # GS1 keeps the prefix 952 for examples
        return digits + check_digit(digits)


def _read_articles() -> list[Article]:
    rows = csv.DictReader((DATA / "articles.csv").read_text(encoding="utf-8").splitlines())
    return [
        Article(
            number=number,
            kind=row["kind"],
            brand=row["brand"],
            series=row["series"],
            mpn=row["mpn"],
            colour=row["colour"],
            price=int(row["price"]),
            months=range(int(row["since"]), int(row["until"]) + 1),
            facts=dict(fact.split("=") for fact in row["facts"].split(";")),
        )
        for number, row in enumerate(rows, 1)
    ]


SHOPS = [Shop(**shop) for shop in tomllib.loads((DATA / "shops.toml").read_text(encoding="utf-8"))["shop"]]
ARTICLES = _read_articles()
WORDS = tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))
