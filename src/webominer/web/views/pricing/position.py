"""The user's shop against its rivals, with suggested prices."""

from collections import Counter
from datetime import datetime
from statistics import median
from typing import Any, Literal

from pydantic import Field

from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.web.downloads import Download, Format, rows_download
from webominer.web.routing import Answer, Input, Paged, Routes
from webominer.web.shapes import Amount, Done, Shape
from webominer.web.site import MORE_PATIENCE, Site

Action = Literal["cut", "raise", "keep", "check", "alone"]

routes = Routes("Pricing")


class Rules(Input):
    shop: str | None = Field(None, description="Your shop. Without it, the saved shop and the saved rules apply.")
    follow: Literal["lowest", "median"] = "lowest"
    below: str | None = Field(None, description="The step under that price: an amount, or a share with %.")
    min_margin: str | None = Field(None, description="Such as 15%.")
    max_age: str = Field("7d", description="A rival's price that is older does not count.")
    endings: str | None = Field(None, description="Such as .99")
    tax: str | None = Field(None, description="The tax that your prices include and your costs do not, such as 19%.")
    shipping: bool = Field(True, description="Compare prices with their shipping.")
    own_shipping: str | None = Field(None, description="What you charge, where your catalogue does not say.")
    currency: str | None = Field(None, description="By default, each of your offers' own.")


class Chosen(Rules):
    q: str | None = Field(None, description="Only offers with these words.")
    category: str | None = None
    brand: str | None = None
    rival: list[str] = Field([], description="Only these shops are rivals.")
    action: Action | None = Field(None, description="check is a rival far from your price; alone has no rival.")


class PositionQuery(Paged, Chosen):
    pass


class Standing(Shape):
    offer_id: int
    product_id: int
    sku: str | None
    title: str | None
    price: Amount | None
    currency: str | None
    cost: Amount | None
    margin: float | None
    rivals: int
    rank: int | None
    lowest: Amount | None
    median: Amount | None
    index: float | None = Field(description="100 is the median of the rivals.")
    lowest_shop: str | None
    suggested: Amount | None
    suggested_margin: float | None
    change: Amount | None
    action: str | None = Field(description="cut, raise or keep.")
    reason: str
    needs_check: bool
    rival_offer_id: int | None
    rival_title: str | None
    rival_url: str | None
    rival_last_seen: datetime | None
    score: float | None = Field(description="Of the match with the lowest rival.")


class Position(Shape):
    shop: str | None = Field(description="Null until you have a shop of your own.")
    total: int
    counts: dict[str, int] = Field(description="How many offers have each `action`.")
    offers: list[Standing]
    warnings: list[str]


@routes.view("/position", "position.html", Position)
def position(site: Site, query: PositionQuery) -> Answer:
    """Each of your offers among its rivals, with a suggested price and its reason."""
    chosen = _with_saved_rules(site, query)
    answer: Answer = {"shop": chosen.shop, "rules": chosen, "shops": site.shop_names()}
    answer["currencies"] = sorted({*site.currencies(), *filter(None, [chosen.currency])})
    if chosen.shop is None:
        return {**answer, "total": 0, "counts": {}, "offers": [], "warnings": []}
    key = ("position", repr(chosen.model_copy(update={"action": None})))
    rows = site.slowly(key, lambda: _position(site, chosen), MORE_PATIENCE, **answer)
    shown, indexes = _with_action(rows, chosen.action), [row["index"] for row in rows if row["index"]]
    return {
        **answer,
        "total": len(shown),
        "counts": Counter(action for row in rows for action in _actions(row)),
        "offers": shown[query.rows],
        "warnings": rows.warnings,
        "figures": {
            "offers": len(rows),
            "compared": len(indexes),
            "cheapest": sum(row["rank"] == 1 for row in rows),
            "index": median(indexes) if indexes else None,
        },
    }


class PositionFile(Chosen):
    format: Format = "csv"
    platform: Literal["shopify", "woocommerce"] | None = Field(None, description="The changed prices, for its import.")


@routes.download("/position")
def download_position(site: Site, query: PositionFile) -> Download:
    """The rows of the position, or the suggested prices as a file for a shop system."""
    chosen = _with_saved_rules(site, query)
    if chosen.shop is None:
        raise UsageError("name your shop")
    if not query.platform:
        return rows_download("position", query.format, _with_action(_position(site, chosen), chosen.action))
    ids = [row["offer_id"] for row in _with_action(_position(site, chosen), chosen.action)] if chosen.action else None
    rows = _position(site, chosen, platform=query.platform, offer_ids=ids)
    return rows_download(query.platform, query.format, rows, for_excel=False)


@routes.action("/position/save", Done, "/position")
def save_rules(site: Site, given: Rules) -> Answer:
    """Keep a shop and its rules, for whenever no shop is named."""
    if given.shop is None:
        raise UsageError("name your shop")
    _position(site, Chosen(**given.model_dump()), offer_ids=[])  # refuses wrong rules
    site.warehouse._choose_own_shop(given.shop)
    site.preferences.put("rules", given.model_dump(exclude={"shop"}, exclude_defaults=True))
    return {"notice": "These are now your shop and your rules."}


def _with_saved_rules(site: Site, query: Chosen) -> Chosen:
    given = query.model_dump(include=set(Chosen.model_fields), exclude_defaults=True)
    saved = {} if query.shop else {"shop": site.warehouse._own_shop(), **(site.preferences.get("rules") or {})}
    return Chosen(**saved | given)


def _position(site: Site, chosen: Chosen, **more: Any) -> Rows:
    assert chosen.shop
    options = chosen.model_dump(exclude={"shop", "q", "rival", "action"}, exclude_none=True)
    return site.warehouse.position(chosen.shop, chosen.q, rivals=chosen.rival or None, **options, **more)


def _actions(row: Row) -> list[str]:
    return [name for name in (row["action"], row["needs_check"] and "check", not row["rivals"] and "alone") if name]


def _with_action(rows: Rows, action: str | None) -> Rows:
    return Rows([row for row in rows if action in _actions(row)], rows.columns) if action else rows
