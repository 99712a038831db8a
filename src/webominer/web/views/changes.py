"""Changes over a period, with their totals."""

from typing import Any, Literal

from pydantic import Field

from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Input, Paged, Routes
from webominer.web.shapes import Change, Shape
from webominer.web.site import Site

KINDS: dict[str, dict[str, Any]] = {
    "drop": {"kind": "price", "direction": "down"},
    "rise": {"kind": "price", "direction": "up"},
    **{kind: {"kind": kind} for kind in ("new", "gone", "back", "stock")},
}

routes = Routes("Changes")


class Chosen(Input):
    q: str | None = Field(None, description="Words to find.")
    kind: Literal["drop", "rise", "new", "gone", "back", "stock"] | None = None
    shop: str | None = None
    since: str | None = Field(None, description="A date, or an age such as 30d.")
    until: str | None = None

    def scope(self) -> dict[str, Any]:
        return {"words": self.q, "shop": self.shop, "since": self.since, "until": self.until}

    def keywords(self) -> dict[str, Any]:
        return {**self.scope(), **KINDS.get(self.kind or "", {}), "newest_first": True}


class ChangesQuery(Paged, Chosen):
    pass


class Changes(Shape):
    changes: list[Change]
    more: bool = Field(description="Whether there is a next page.")
    counts: dict[str, int] | None = Field(description="In the period, for each `kind`.")
    warnings: list[str]


@routes.view("/changes", "changes.html", Changes)
def changes(site: Site, query: ChangesQuery) -> Answer:
    """Changes, newest first."""
    rows = site.warehouse.changes(**query.keywords(), limit=query.size + 1, offset=query.offset)
    return {
        "changes": rows[: query.size],
        "more": len(rows) > query.size,
        "counts": site.soon(("counts", repr(query.scope())), lambda: site.warehouse.change_counts(**query.scope())),
        "shops": site.shop_names(),
        "warnings": rows.warnings,
    }


class ChangesFile(Chosen):
    format: Format = "csv"


@routes.download("/changes")
def download_changes(site: Site, query: ChangesFile) -> Download:
    """All changes that fit, as a file."""
    return rows_download("changes", query.format, site.warehouse.changes(**query.keywords()))
