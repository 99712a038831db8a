"""Advertised reductions, against the lowest price of the 30 days before."""

from collections import Counter
from datetime import datetime
from typing import Literal

from pydantic import Field

from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Paged, Routes
from webominer.web.shapes import Amount, Shape
from webominer.web.site import Site
from webominer.web.views.search import Filters

routes = Routes("Pricing")


class Chosen(Filters):
    verdict: Literal["false", "overstated", "real", "unknown"] | None = None


class SalesQuery(Paged, Chosen):
    pass


class Sale(Shape):
    offer_id: int
    shop: str
    title: str | None
    price: Amount | None
    currency: str | None
    old_price: Amount
    prior_lowest: Amount | None = Field(description="In the 30 days before the reduction began.")
    verdict: str = Field(description="real, overstated, false or unknown.")
    reason: str
    claimed_discount: float | None
    real_discount: float | None
    last_seen: datetime
    url: str | None


class Sales(Shape):
    total: int
    counts: dict[str, int] = Field(description="By verdict.")
    sales: list[Sale]
    warnings: list[str]


@routes.view("/sales", "sales.html", Sales)
def sales(site: Site, query: SalesQuery) -> Answer:
    """Each offer with an old price, and whether its reduction is real."""
    filters = query.keywords()
    rows = site.slowly(("sales", repr(filters)), lambda: site.warehouse.sales(**filters))
    shown = [row for row in rows if query.verdict in (None, row["verdict"])]
    return {
        "total": len(shown),
        "counts": Counter(row["verdict"] for row in rows),
        "sales": shown[query.rows],
        "shops": sorted({row["shop"] for row in rows}),
        "warnings": rows.warnings,
    }


class SalesFile(Chosen):
    format: Format = "csv"


@routes.download("/sales")
def download_sales(site: Site, query: SalesFile) -> Download:
    """All sales that fit, as a file."""
    return rows_download("sales", query.format, site.warehouse.sales(**query.keywords(), verdict=query.verdict))
