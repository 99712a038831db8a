"""What changed lately, and how the shops are."""

from pydantic import Field

from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Change, Shape, Shop
from webominer.web.site import Site
from webominer.web.views.changes import KINDS

LATEST = 6
SHOWN = ("drop", "rise", "new", "gone")

routes = Routes("Overview")


class Overview(Shape):
    offers: int
    shops: list[Shop]
    latest: dict[str, list[Change]] = Field(description="Under drop, rise, new and gone; newest first.")
    watches: int
    own_shop: str | None
    warnings: list[str]


@routes.view("/", "overview.html", Overview, api="/api/overview")
def overview(site: Site, query: Input) -> Answer:
    """The latest drops, rises, new and gone products, and each shop's health."""
    shops = site.shops()
    return {
        "offers": sum(shop["offers"] for shop in shops),
        "shops": list(shops),
        "latest": {name: site.warehouse._latest_changes(LATEST, **KINDS[name]) for name in SHOWN},
        "watches": len(site.warehouse.watches()),
        "own_shop": site.warehouse._own_shop(),
        "warnings": site.warehouse.changes(limit=0).warnings,
    }
