"""What each shop offers in each month: the truth that its pages show."""

import math
import re
import unicodedata
import zlib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from hashlib import blake2b

from webominer.demo.shops import ARTICLES, WORDS, Article, Shop

MONTHS = 12
"""Months 0 to 11 are past snapshots; month 12 is today."""

_CUT_CHANCE = 0.16
_SALE_CHANCE = 0.1
_SALE_MONTH = 10
_STOCK_OUT_CHANCE = 0.07


@dataclass(frozen=True, kw_only=True)
class Offer:
    article: Article
    sku: str
    title: str
    path: str
    price: Decimal
    old_price: Decimal | None
    in_stock: bool
    refurbished: bool
    rating: float
    review_count: int


def snapshot_time(shop: Shop, month: int, today: date) -> datetime:
    """When the month's pages were saved. Followers are seen some days after the leader."""
    day = today - timedelta(days=30 * (MONTHS - month) - (shop.lag_days if month < MONTHS else 0))
    return datetime.combine(day, time(9), UTC)


def snapshot_times(shop: Shop, today: date) -> list[tuple[int, datetime]]:
    """Each past look with its month. The last months have two, which is often enough to judge a sale."""
    times = [snapshot_time(shop, month, today) for month in range(MONTHS + 1)]
    between = [(month, times[month] + (times[month + 1] - times[month]) * 0.45) for month in (MONTHS - 2, MONTHS - 1)]
    return sorted([*enumerate(times[:MONTHS]), *between])


@cache
def offers(shop: Shop, month: int) -> list[Offer]:
    stocked = [
        article
        for article in ARTICLES
        if article.kind in shop.trails and article.mpn not in shop.omits and month in article.months
    ]
    new = [_offer(shop, article, month, refurbished=False) for article in stocked]
    return new + [_offer(shop, each, month, refurbished=True) for each in stocked if each.mpn in shop.refurbished]


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain))


def chance(*key: object) -> float:
    """A number from 0 to 1 that depends on the key alone, the same on every machine."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=4).digest()) / 2**32


def _offer(shop: Shop, article: Article, month: int, *, refurbished: bool) -> Offer:
    key = shop.host, article.mpn, refurbished
    title = _title(shop, article) + (" (Refurbished)" if refurbished else "")
    sku = f"{shop.sku_prefix}{10000 + zlib.crc32(repr(key).encode()) % 90000}"
    regular = _regular_price(shop, article, month) * (0.68 if refurbished else 1)
    on_sale = chance("sale", key, month) < (0.55 if month == _SALE_MONTH else _SALE_CHANCE)
    discount = 0.1 + 0.12 * chance("discount", key, month) if on_sale else 0
    price, usual = _shelf_price(shop, regular * (1 - discount)), _shelf_price(shop, regular)
    months_sold = month - article.months.start
    return Offer(
        article=article,
        sku=sku,
        title=title,
        path=shop.product_path.format(sku=sku, slug=slug(title)),
        price=price,
        old_price=usual if usual > price else None,
        in_stock=chance("stock", key, month) >= _STOCK_OUT_CHANCE,
        refurbished=refurbished,
        rating=round(3.6 + 1.1 * chance("quality", article.mpn) + 0.2 * chance("rating", key, month // 4), 1),
        review_count=4 + int((1 + 7 * chance("popularity", key)) * (months_sold + 2)),
    )


def _title(shop: Shop, article: Article) -> str:
    colours = WORDS[shop.language[:2]]["colours"]
    return shop.titles.get(article.mpn, shop.titles[article.kind]).format(
        brand=article.brand,
        series=article.series,
        mpn=article.mpn,
        colour=colours.get(article.colour, article.colour),
        centimetres=f"{int(article.facts.get('size', 0)) * 2.54:.1f}".replace(".", ","),
        **article.facts,
    )


def _regular_price(shop: Shop, article: Article, month: int) -> float:
    price = article.price * shop.price_level * (0.97 + 0.06 * chance("margin", shop.host, article.mpn))
    for past in range(article.months.start + 1, month + 1):
        own = chance("own", shop.host, article.mpn, past)
        if article.kind == "coffee":
            price *= 1.06 if own < 0.25 else 1
        elif shop.leads or shop.follows:
            leader_cuts = chance("cut", article.mpn, past) < _CUT_CHANCE
            if leader_cuts and (shop.leads or own < shop.follows):
                price *= 0.97 - 0.04 * chance("depth", article.mpn, past)
        elif own < 0.2:
            price *= 0.95 if own < 0.13 else 1.04
    return price


def _shelf_price(shop: Shop, price: float) -> Decimal:
    return math.floor(price) + Decimal(shop.cents)
