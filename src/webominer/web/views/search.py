"""Search with facets, and its download."""

from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urlencode

from pydantic import Field
from starlette.responses import Response

from webominer.demo.pictures import bundled
from webominer.web.downloads import Download, Format, rows_download
from webominer.web.facets import FACET_VALUES, FacetCounting, shown_values
from webominer.web.guards import SANDBOX
from webominer.web.routing import Answer, Id, Input, NotFound, Paged, Routes
from webominer.web.shapes import Offer, Shape
from webominer.web.site import Site

FEW_OFFERS = 400
KEYWORDS = {"q": "words", "attribute": "attributes"}

routes = Routes("Search")


class Filters(Input):
    q: str | None = Field(None, description="Words to find.")
    category: list[str] = Field([], description="A category and all below it. Repeat for any of several.")
    brand: list[str] = Field([], description="Repeat for any of several.")
    shop: list[str] = Field([], description="Repeat for any of several.")
    attribute: list[str] = Field([], description="Such as screen_size=17in or capacity>=512GB.")
    min_price: str | None = Field(None, description="Such as 199.99, 199,99 or $200.")
    max_price: str | None = None
    currency: str | None = Field(None, description="Convert prices and price limits to this currency.")
    in_stock: bool | None = None
    on_sale: bool | None = None
    near: str | None = Field(None, description="Only shops around this place.")
    within: float | None = Field(None, gt=0, le=40_000, description="Kilometres from `near`.")
    as_of: str | None = Field(None, description="The offers as they were on this date.")
    product_id: Id | None = Field(None, description="Only the product of this offer, in every shop.")

    def keywords(self) -> dict[str, Any]:
        """As `Warehouse.search` takes them."""
        given = self.model_dump(include=set(Filters.model_fields), exclude_defaults=True)
        return {KEYWORDS.get(name, name): value for name, value in given.items()}


def search_address(keywords: Mapping[str, Any]) -> str | None:
    """The page for a search that was saved, unless it has a filter that only Python takes."""
    names = {KEYWORDS.get(name, name): name for name in Filters.model_fields}
    if keywords.keys() - names.keys() or isinstance(keywords.get("attributes"), Mapping):
        return None
    given = {names[name]: str(value).lower() if isinstance(value, bool) else value for name, value in keywords.items()}
    return f"/search?{urlencode(given, doseq=True)}"


class SearchQuery(Paged, Filters):
    size: int = Field(40, ge=1, le=500, description="Offers on a page.")
    sort: str | None = Field(
        None, description="relevance, price, title, shop, rating, reviews, discount or newest. A leading - reverses."
    )
    layout: Literal["table"] | None = Field(None, description="Changes only the page.")
    facet: str | None = Field(None, description="The facet whose values `facet_q` searches, such as brand.")
    facet_q: str | None = Field(
        None, description=f"A facet lists its {FACET_VALUES} commonest values with these words."
    )


class FacetValue(Shape):
    value: str | None
    count: int
    name: str | None = Field(None, description="A category's last level.")
    depth: int | None = Field(None, description="A category's, from 1.")


class Found(Shape):
    total: int
    offers: list[Offer]
    facets: dict[str, list[FacetValue]]
    warnings: list[str]


@routes.view("/search", "search.html", Found)
def search(site: Site, query: SearchQuery) -> Answer:
    """Offers that fit, with counts by category, brand, shop and attribute."""
    filters, end = query.keywords(), query.offset + query.size
    counting = FacetCounting(site, filters)
    if len(filters) > 1 and end <= FEW_OFFERS:
        # Several filters are slow to apply and tend to leave few offers, which are then counted by their ids.
        found = site.warehouse.search(**filters, sort=query.sort, limit=FEW_OFFERS)
        offers = found[query.offset : end]
        counting.start([row["offer_id"] for row in found] if len(found) == found.total else None)
    else:
        counting.start()
        found = site.warehouse.search(**filters, sort=query.sort, limit=query.size, offset=query.offset)
        offers = list(found)
    counted = counting.result()
    chosen = {*query.attribute, *(f"brand={each}" for each in query.brand), *(f"shop={each}" for each in query.shop)}
    return {
        "total": found.total,
        "offers": offers,
        "facets": {
            name: shown_values(name, values, chosen, query.facet_q if name == query.facet else None)
            for name, values in counted.items()
        },
        "long_facets": {name: len(values) for name, values in counted.items() if len(values) > FACET_VALUES},
        "warnings": found.warnings,
    }


class DownloadQuery(Filters):
    format: Format = "csv"
    what: Literal["offers", "comparison", "history"] = Field(
        "offers", description="A comparison adds product_id and who is cheapest. A history has a row for each price."
    )
    sort: str | None = Field(None, description="For offers, as on the page.")


@routes.download("/search")
def download(site: Site, query: DownloadQuery) -> Download:
    """All offers that fit, as a file."""
    if query.what == "offers":
        return rows_download("offers", query.format, site.warehouse.search(**query.keywords(), sort=query.sort))
    return f"{query.what}.{query.format}", lambda path: site.warehouse.export(path, query.what, **query.keywords())


@routes.get("/picture", include_in_schema=False)
def picture(url: str) -> Response:
    """The demo's pictures, which outlive its shops. Nothing is fetched."""
    drawing = bundled(url)
    if drawing is None:
        raise NotFound("there is no such picture")
    return Response(drawing, media_type="image/svg+xml", headers={**SANDBOX, "Cache-Control": "private, max-age=86400"})
