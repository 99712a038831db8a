"""Questions about the user's rivals, as `webominer levels` answers them."""

from typing import Any, Literal

from pydantic import Field

from webominer.errors import UsageError
from webominer.output.rows import Rows
from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Input, Paged, Routes
from webominer.web.shapes import Shape
from webominer.web.site import Site

routes = Routes("Pricing")


class Question(Input):
    question: Literal["index", "minimum", "missing", "movers"] = Field(
        "index", description="The price index, rivals under your minimum price, what you lack, or who moves first."
    )
    shop: str | None = Field(None, description="Your shop. By default, the saved one.")
    q: str | None = Field(None, description="Only products with these words.")
    currency: str | None = Field(None, description="Convert to this, so that rivals abroad count too.")
    by: Literal["category", "month"] | None = Field(None, description="Splits the index.")


class RivalsQuery(Paged, Question):
    pass


class RivalAnswer(Shape):
    shop: str | None
    total: int
    rows: list[dict[str, Any]] = Field(description="With the columns of `webominer levels`.")
    warnings: list[str]


@routes.view("/rivals", "rivals.html", RivalAnswer)
def rivals(site: Site, query: RivalsQuery) -> Answer:
    """Your shop against each rival."""
    shop = query.shop or site.warehouse._own_shop()
    key = ("rivals", shop, query.question, query.q, query.by, query.currency)
    rows = site.slowly(key, lambda: _answer(site, shop, query), shop=shop) if shop else Rows([])
    shown = rows[query.rows]
    return {"shop": shop, "total": len(rows), "rows": shown, "warnings": rows.warnings, "currencies": site.currencies()}


class RivalsFile(Question):
    format: Format = "csv"


@routes.download("/rivals")
def download_rivals(site: Site, query: RivalsFile) -> Download:
    """The whole answer, as a file."""
    if not (shop := query.shop or site.warehouse._own_shop()):
        raise UsageError("name your shop")
    return rows_download(query.question, query.format, _answer(site, shop, query))


def _answer(site: Site, shop: str, query: Question) -> Rows:
    warehouse = site.warehouse
    if query.question == "index":
        return warehouse.price_index(shop, query.q, by=query.by or (), currency=query.currency)
    if query.question == "movers":
        return warehouse.first_movers(query.q, involving=shop)
    ask = warehouse.under_minimum if query.question == "minimum" else warehouse.missing_products
    return ask(shop, query.q, currency=query.currency)
