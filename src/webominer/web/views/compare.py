"""Shops against each other: by product, and as price levels over time."""

from collections import Counter
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from pydantic import Field

from webominer.analysis.rows import Row
from webominer.web.colours import COLOURS, colours_of
from webominer.web.routing import WORKING, Answer, Input, Paged, Routes
from webominer.web.shapes import Amount, Chart, Offer, Shape
from webominer.web.site import Site
from webominer.web.views.search import Filters

TELLING_PRODUCTS = 5
"""A level that rests on fewer products says more about one match than about the shop."""
FITTING_COLUMNS, MOST_COLUMNS = 5, 8

routes = Routes("Compare")


class CompareQuery(Paged, Filters):
    min_shops: int = Field(2, ge=1, le=1000, description="Only products that this many shops sell.")
    convert: bool = Field(True, description="Where a product has prices in several currencies, use the commonest.")


class ComparedOffer(Offer):
    total_price: Amount | None = Field(description="With shipping where that is known, in its own currency.")
    converted_total: Amount | None = Field(None, description="The same in the currency of the matrix, if it has one.")
    cheapest: bool


class ComparedProduct(Shape):
    product_id: int
    title: str | None
    brand: str | None
    category: str | None
    image: str | None
    cheapest_shop: str | None
    cheapest_price: Amount | None
    currency: str | None
    spread: Amount | None = Field(description="The dearest offer in stock less the cheapest, both with shipping.")
    spread_percent: float | None
    offers: dict[str, ComparedOffer] = Field(description="Each shop's best offer.")


class Matrix(Shape):
    total: int
    currency: str | None = Field(description="What the prices were converted to, if they were.")
    shops: list[str] = Field(description="Those on this page, the one with most products first.")
    products: list[ComparedProduct]
    warnings: list[str]


@routes.view("/compare", "compare.html", Matrix)
def compare(site: Site, query: CompareQuery) -> Answer:
    """The product-by-shop matrix."""
    if site.is_matching():
        return WORKING
    filters = query.keywords()
    # Converting would change what a price limit means, so then it is left to the user.
    if query.convert and not filters.keys() & {"currency", "min_price", "max_price"}:
        filters["currency"] = site.warehouse._common_currency(**filters)
    rows = site.warehouse.matrix(**filters, min_shops=query.min_shops, limit=query.size, offset=query.offset)
    counts = Counter(shop for row in rows for shop in row["offers"])
    shops = sorted(counts, key=lambda shop: (-counts[shop], shop))
    currency = (filters.get("currency") or "").upper() or None
    return {
        "total": rows.total,
        "shops": shops,
        "columns": _columns(shops, counts, len(rows)),
        "currency": currency,
        "currencies": sorted({offer["currency"] for row in rows for offer in row["offers"].values()} - {None}),
        "products": [row | {"offers": dict(sorted(row["offers"].items(), key=_best_first))} for row in rows],
        "warnings": rows.warnings,
    }


def _columns(shops: list[str], counts: Counter[str], products: int) -> list[str]:
    """The shops that get a column. Among many, one that sells few of the products would leave its column empty."""
    filled = [shop for shop in shops if counts[shop] >= products / 2]
    if len(shops) <= (MOST_COLUMNS if filled == shops else FITTING_COLUMNS):
        return shops
    return filled[: FITTING_COLUMNS // 2]


def _best_first(entry: tuple[str, Row]) -> tuple[object, ...]:
    _, offer = entry
    cost = offer.get("converted_total") or offer["total_price"]
    return not offer["cheapest"], offer["availability"] == "OutOfStock", cost is None, cost or 0


class LevelsQuery(Input):
    q: str | None = Field(None, description="Only products with these words.")
    category: str | None = None
    since: str | None = Field(None, description="A date, or an age such as 90d.")
    currency: str | None = Field(None, description="Convert to this, so that shops with other currencies are compared.")


class Level(Shape):
    shop: str
    level: float = Field(description="95 is 5% below other shops' prices for the same products.")
    products: int
    at: datetime
    first_level: float = Field(description="At the shop's first point in the chart.")


class Levels(Shape):
    latest: list[Level]
    chart: Chart | None
    warnings: list[str]


@routes.view("/levels", "levels.html", Levels)
def price_levels(site: Site, query: LevelsQuery) -> Answer:
    """Each shop's price level against the others, over time."""
    return site.slowly(("levels", repr(query)), lambda: _levels(site, query)) or WORKING


def _levels(site: Site, query: LevelsQuery) -> Answer:
    given = query.model_dump(exclude_none=True, exclude={"q"})
    rows = site.warehouse.price_levels(query.q, **given)
    by_shop = [list(points) for _, points in groupby(rows, itemgetter("shop"))]
    if len(by_shop) > COLOURS:  # the chart starts with the first few shown
        by_shop.sort(key=lambda points: -points[-1]["products"])
    series = [
        {
            "name": points[0]["shop"],
            "until": points[-1]["at"],
            "points": [{"at": point["at"], "value": point["level"]} for point in points],
        }
        for points in by_shop
    ]
    latest = [points[-1] | {"first_level": points[0]["level"]} for points in by_shop]
    span = {"start": min(row["at"] for row in rows), "end": max(row["at"] for row in rows)} if rows else {}
    return {
        "latest": sorted(latest, key=lambda row: (row["products"] < TELLING_PRODUCTS, row["level"])),
        "colours": colours_of({each["name"]: each["name"] for each in series}, site.shops()),
        "telling_products": TELLING_PRODUCTS,
        "chart": {"currency": None, **span, "series": series} if rows else None,
        "categories": [row["path"] for row in site.warehouse.categories() if row["shops"] > 1],
        "common_currency": site.warehouse._common_currency(),
        "warnings": rows.warnings,
    }
