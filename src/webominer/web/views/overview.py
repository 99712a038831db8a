"""What changed lately, and how the shops are."""

from typing import Any, Literal

from pydantic import Field

from webominer.web.routing import Answer, Input, Paged, Routes
from webominer.web.shapes import Change, Shape, Shop
from webominer.web.site import Site

LATEST = 6
KINDS: dict[str, dict[str, Any]] = {
    "drop": {"kind": "price", "direction": "down"},
    "rise": {"kind": "price", "direction": "up"},
    **{kind: {"kind": kind} for kind in ("new", "gone", "back", "stock")},
}

routes = Routes("Overview")


class Overview(Shape):
    offers: int
    shops: list[Shop]
    latest: dict[str, list[Change]] = Field(description="Under drop, rise, new and gone; newest first.")
    watches: int


@routes.view("/", "overview.html", Overview, api="/api/overview")
def overview(site: Site, query: Input) -> Answer:
    """The latest drops, rises, new and gone products, and each shop's health."""
    shops = site.shops()
    return {
        "offers": sum(shop["offers"] for shop in shops),
        "shops": list(shops),
        "latest": {
            name: list(site.warehouse.changes(**KINDS[name], newest_first=True, limit=LATEST))
            for name in ("drop", "rise", "new", "gone")
        },
        "watches": len(site.warehouse.watches()),
    }


class ChangesQuery(Paged):
    q: str | None = Field(None, description="Words to find.")
    kind: Literal["drop", "rise", "new", "gone", "back", "stock"] | None = None
    shop: str | None = None
    since: str | None = Field(None, description="A date, or an age such as 30d.")


class Changes(Shape):
    changes: list[Change]
    more: bool = Field(description="Whether there is a next page.")


@routes.view("/changes", "changes.html", Changes)
def changes(site: Site, query: ChangesQuery) -> Answer:
    """Changes, newest first."""
    rows = site.warehouse.changes(
        query.q,
        **KINDS.get(query.kind or "", {}),
        shop=query.shop,
        since=query.since,
        newest_first=True,
        limit=query.size + 1,
        offset=query.offset,
    )
    shops = [shop["shop"] for shop in site.shops()]
    return {"changes": rows[: query.size], "more": len(rows) > query.size, "shops": shops}
