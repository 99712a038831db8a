"""Each shop's price level against the others, over time."""

from datetime import datetime
from itertools import groupby
from operator import itemgetter

from pydantic import Field

from webominer.web.colours import COLOURS, colours_of
from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Chart, Shape
from webominer.web.site import Site

TELLING_PRODUCTS = 5
"""A level that rests on fewer products says more about one match than about the shop."""

routes = Routes("Compare")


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
    return site.slowly(("levels", repr(query)), lambda: _levels(site, query))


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
        "currencies": site.currencies(),
        "warnings": rows.warnings,
    }
