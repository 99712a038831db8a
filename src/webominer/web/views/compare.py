"""Shops against each other: by product, and as price levels over time."""

from collections import Counter
from itertools import groupby
from operator import itemgetter

from pydantic import Field

from webominer.web.routing import Answer, Input, Paged, Routes
from webominer.web.shapes import Amount, Chart, Offer, Shape
from webominer.web.site import Site
from webominer.web.views.product import COLOURS
from webominer.web.views.search import Filters

TELLING_PRODUCTS = 5
"""A level that rests on fewer products says more about one match than about the shop."""

routes = Routes("Compare")


class CompareQuery(Paged, Filters):
    min_shops: int = Field(2, ge=1, le=1000, description="Only products that this many shops sell.")
    convert: bool = Field(True, description="Where a product has prices in several currencies, use the commonest.")


class ComparedProduct(Shape):
    product_id: int
    title: str | None
    cheapest_shop: str | None
    cheapest_price: Amount | None
    currency: str | None
    spread: Amount | None
    offers: dict[str, Offer] = Field(description="Each shop's best offer.")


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
        return {"is_matching": True, "total": None, "currency": None, "currencies": [], "warnings": []}
    filters = query.keywords()
    # Converting would change what a price limit means, so then it is left to the user.
    if query.convert and not filters.keys() & {"currency", "min_price", "max_price"}:
        filters["currency"] = site.warehouse._common_currency(**filters)
    rows = site.warehouse.matrix(**filters, min_shops=query.min_shops, limit=query.size, offset=query.offset)
    counts = Counter(shop for row in rows for shop in row["offers"])
    return {
        "total": rows.total,
        "shops": sorted(counts, key=lambda shop: (-counts[shop], shop)),
        "currency": filters.get("currency"),
        "currencies": sorted({offer["currency"] for row in rows for offer in row["offers"].values()} - {None}),
        "products": list(rows),
        "warnings": rows.warnings,
        "is_matching": False,
    }


class LevelsQuery(Input):
    q: str | None = Field(None, description="Only products with these words.")
    category: str | None = None
    since: str | None = Field(None, description="A date, or an age such as 90d.")
    currency: str | None = Field(None, description="Convert to this, so that shops with other currencies are compared.")


class Level(Shape):
    shop: str
    level: float = Field(description="95 is 5% below other shops' prices for the same products.")
    products: int


class Levels(Shape):
    latest: list[Level]
    chart: Chart | None
    warnings: list[str]


@routes.view("/levels", "levels.html", Levels)
def price_levels(site: Site, query: LevelsQuery) -> Answer:
    """Each shop's price level against the others, over time."""
    return site.slowly(("levels", repr(query)), lambda: _levels(site, query)) or {"is_working": True}


def _levels(site: Site, query: LevelsQuery) -> Answer:
    given = query.model_dump(exclude_none=True, exclude={"q"})
    rows = site.warehouse.price_levels(query.q, **given)
    by_shop = [list(points) for _, points in groupby(rows, itemgetter("shop"))]
    if len(by_shop) > COLOURS:  # the chart starts with the first few shown
        by_shop.sort(key=lambda points: -points[-1]["products"])
    series = [
        {
            "name": points[0]["shop"],
            "colour": position % COLOURS,
            "until": points[-1]["at"],
            "points": [{"at": point["at"], "value": point["level"]} for point in points],
        }
        for position, points in enumerate(by_shop)
    ]
    latest = [points[-1] | {"colour": n % COLOURS, "first": points[0]} for n, points in enumerate(by_shop)]
    span = {"start": min(row["at"] for row in rows), "end": max(row["at"] for row in rows)} if rows else {}
    return {
        "latest": sorted(latest, key=lambda row: (row["products"] < TELLING_PRODUCTS, row["level"])),
        "telling_products": TELLING_PRODUCTS,
        "chart": {"currency": None, "level": True, "series": series, **span} if rows else None,
        "categories": [row["path"] for row in site.warehouse.categories() if row["shops"] > 1],
        "common_currency": site.warehouse._common_currency(),
        "warnings": rows.warnings,
    }
