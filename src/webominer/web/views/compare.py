"""The product-by-shop matrix: now, or over a period."""

from collections import Counter
from typing import Literal

from pydantic import Field

from webominer.output.rows import Row, Rows
from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Paged, Routes
from webominer.web.shapes import Amount, Offer, Shape
from webominer.web.site import MORE_PATIENCE, Site
from webominer.web.views.search import Filters

FITTING_COLUMNS, MOST_COLUMNS = 5, 8

routes = Routes("Compare")


class Compared(Filters):
    since: str | None = Field(None, description="A date, or an age such as 1y. It adds the figures of that period.")
    until: str | None = None
    min_shops: int = Field(2, ge=1, le=1000, description="Only products that this many shops sell.")
    convert: bool = Field(True, description="Where a product has prices in several currencies, use the commonest.")


class CompareQuery(Paged, Compared):
    pass


class ComparedOffer(Offer):
    total_price: Amount | None = Field(description="With shipping where that is known, in its own currency.")
    converted_total: Amount | None = Field(None, description="The same in the currency of the matrix, if it has one.")
    cheapest: bool
    competes: bool
    excluded_because: str | None
    low: Amount | None = Field(None, description="This and the following are only there with `since`.")
    mean: Amount | None = None
    high: Amount | None = None
    converted_low: Amount | None = None
    converted_mean: Amount | None = None
    converted_high: Amount | None = None
    sale_share: float | None = Field(None, description="Of the time for which it was listed.")
    review_growth: int | None = None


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
    no_winner_because: str | None
    offers: dict[str, ComparedOffer] = Field(description="Each shop's best offer.")


class Totals(Shape):
    currency: str | None
    offers: int
    low: Amount
    mean: Amount
    high: Amount
    sale_share: float
    rating: float | None
    reviews: int | None
    review_growth: int | None


class ShopTotals(Totals):
    shop: str
    products: int
    cheapest: int = Field(description="How many of them it has at the lowest price.")


class ProductTotals(Totals):
    product_id: int


class Matrix(Shape):
    total: int
    currency: str | None = Field(description="What the prices were converted to, if they were.")
    shops: list[str] = Field(description="Those on this page, the one with most products first.")
    products: list[ComparedProduct]
    by_shop: list[ShopTotals] = Field(description="With `since`: over all products that fit.")
    by_product: list[ProductTotals] = Field(description="With `since`: for the products on this page.")
    warnings: list[str]


@routes.view("/compare", "compare.html", Matrix)
def compare(site: Site, query: CompareQuery) -> Answer:
    """The product-by-shop matrix."""
    site.update_matches()
    return site.slowly(("compare", repr(query)), lambda: _matrix(site, query), MORE_PATIENCE)


def _matrix(site: Site, query: CompareQuery) -> Answer:
    filters = _keywords(site, query)
    page: Row = {"limit": query.size, "offset": query.offset}
    rows = site.warehouse.matrix(**filters, **page)
    by_shop = by_product = Rows([], ())
    if query.since:
        by_shop = site.kept(("totals", repr(filters)), lambda: site.warehouse.compare_totals(**filters))
        by_product = site.warehouse.compare_totals(**filters, **page, by="product")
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
        "by_shop": list(by_shop),
        "by_product": list(by_product),
        "warnings": list(dict.fromkeys([*rows.warnings, *by_shop.warnings])),
    }


class CompareFile(Compared):
    format: Format = "csv"
    by: Literal["shop", "product"] | None = Field(None, description="The totals, in place of the offers.")


@routes.download("/compare")
def download_comparison(site: Site, query: CompareFile) -> Download:
    """A row for each cell of the matrix, or its totals."""
    filters = _keywords(site, query)
    if query.by:
        return rows_download(
            f"totals-by-{query.by}", query.format, site.warehouse.compare_totals(**filters, by=query.by)
        )
    cells = (offer for row in site.warehouse.matrix(**filters) for offer in row["offers"].values())
    return rows_download("comparison", query.format, cells)


def _keywords(site: Site, query: Compared) -> Row:
    filters = query.keywords()
    # Converting would change what a price limit means, so then it is left to the user.
    if query.convert and not filters.keys() & {"currency", "min_price", "max_price"}:
        filters["currency"] = site.warehouse._common_currency(**filters)
    return filters | {"since": query.since, "until": query.until, "min_shops": query.min_shops}


def _columns(shops: list[str], counts: Counter[str], products: int) -> list[str]:
    """The shops that get a column. Among many, one that sells few of the products would leave its column empty."""
    filled = [shop for shop in shops if counts[shop] >= products / 2]
    if len(shops) <= (MOST_COLUMNS if filled == shops else FITTING_COLUMNS):
        return shops
    return filled[: FITTING_COLUMNS // 2]


def _best_first(entry: tuple[str, Row]) -> tuple[object, ...]:
    _, offer = entry
    cost = offer.get("converted_total") or offer["total_price"]
    return not offer["cheapest"], not offer["competes"], cost is None, cost or 0
