"""One product: its price over time in each shop, its offers, and why they were matched."""

from operator import itemgetter

from pydantic import Field
from sqlalchemy import select

from webominer.output.rows import Row
from webominer.warehouse.schema import core
from webominer.web.colours import colours_of
from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Id, Input, NotFound, Routes
from webominer.web.shapes import Amount, Chart, Offer, Point, Shape
from webominer.web.site import Site

CANDIDATES = 8
_DESCRIPTORS = ("title", "image", "brand", "category", "description")

routes = Routes("Products")


class ProductQuery(Input):
    id: Id = Field(description="The id of the product, or of any of its offers.")
    since: str | None = Field(None, description="Where the chart starts: a date, or an age such as 90d.")
    currency: str | None = Field(None, description="By default, that of most of its offers.")
    link: str | None = Field(None, description="Words to find offers that might be linked to it.")


class MatchedOffer(Offer):
    competes: bool
    excluded_because: str | None = Field(description="Why it does not compete.")
    score: float | None = Field(description="Of its best link in this product; null when it stands alone.")
    reason: str | None
    page_id: int | None = Field(description="The page on which it was last seen, if that can be inspected.")


class Extreme(Point):
    name: str = Field(description="Its series.")


class Product(Shape):
    product_id: int
    title: str | None
    image: str | None
    brand: str | None
    category: str | None
    description: str | None
    attributes: dict[str, list[str]]
    currency: str | None
    offers: list[MatchedOffer] = Field(description="The cheapest first, with shipping where that is known.")
    cheapest: MatchedOffer | None = Field(description="The first offer, if it can be bought now.")
    no_winner_because: str | None
    now: Amount | None = Field(description="The cheapest offer's price, as the chart shows it.")
    conversion: str | None = Field(description="How other currencies are shown.")
    chart: Chart | None
    lowest: Extreme | None = Field(description="Within the chart, among prices that could be paid.")
    highest: Extreme | None
    usual: Amount | None = Field(description="The lowest price that could be paid, averaged over the chart's time.")
    candidates: list[Offer] = Field(description="What `link` found.")
    warnings: list[str]


@routes.view("/product", "product.html", Product)
def product(site: Site, query: ProductQuery) -> Answer:
    """A product's offers, the reasons for their matches, and each one's price over time."""
    warehouse = site.warehouse
    site.update_matches()
    own = warehouse.search(offer_ids=[query.id], include_gone=True)
    if not own:
        raise NotFound(f"there is no offer {query.id}: its shop may have been removed")
    links = {row["offer_id"]: row for row in warehouse.matches(query.id)}
    prices = warehouse.product_prices(query.id, since=query.since, currency=query.currency)
    pages = _kept_pages(site, list(links))
    offers = [row | _provenance(links[row["offer_id"]], pages) for row in prices["offers"]]
    by_shop = sorted(offers, key=itemgetter("shop", "offer_id"))
    colours = colours_of({row["offer_id"]: row["shop"] for row in by_shop}, site.shops())
    candidates = warehouse.search(query.link, limit=CANDIDATES + len(links)) if query.link else []
    return {
        **prices,
        **{name: next((row[name] for row in (*own, *offers) if row[name]), None) for name in _DESCRIPTORS},
        "attributes": warehouse.attributes(query.id),
        "offers": offers,
        "cheapest": next((row for row in offers if row["cheapest"]), None),
        "colours": colours,
        "chart": _chart(prices["series"], prices["currency"]),
        "candidates": [row for row in candidates if row["offer_id"] not in links][:CANDIDATES],
    }


class HistoryFile(Input):
    id: Id
    since: str | None = None
    currency: str | None = None
    format: Format = "csv"


@routes.download("/product")
def download_chart(site: Site, query: HistoryFile) -> Download:
    """The points of a product's chart, as a file."""
    prices = site.warehouse.product_prices(query.id, since=query.since, currency=query.currency)
    shops = {row["offer_id"]: {"shop": row["shop"], "title": row["title"]} for row in prices["offers"]}
    rows = [
        {"offer_id": line["offer_id"], **shops[line["offer_id"]], "at": point["at"], "gone": "price" not in point}
        | {"price": point.get("price"), "currency": point.get("currency"), "on_sale": point.get("sale")}
        | {"converted_price": point["value"], "converted_currency": prices["currency"]}
        for line in prices["series"]
        for point in line["points"]
    ]
    return rows_download("history", query.format, rows)


def _kept_pages(site: Site, offer_ids: list[int]) -> dict[int, int]:
    """The page on which each offer was last seen, where its bytes are kept."""
    kept = select(*core.offer.c["id", "page_id"]).join(core.page_body, core.page_body.c.page_id == core.offer.c.page_id)
    with site.warehouse._read() as connection:
        return dict(connection.execute(kept.where(core.offer.c.id.in_(offer_ids))).all())


def _provenance(link: Row, pages: dict[int, int]) -> Row:
    return {"score": link["score"], "reason": link["reason"], "page_id": pages.get(link["offer_id"])}


def _chart(series: list[Row], currency: str | None) -> Answer | None:
    if not series:
        return None
    first, last = min(each["points"][0]["at"] for each in series), max(each["until"] for each in series)
    return {"currency": currency, "start": first, "end": last, "series": series}
