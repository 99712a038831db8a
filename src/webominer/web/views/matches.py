"""Doubtful matches, and the user's decisions."""

from datetime import datetime

from pydantic import Field

from webominer.web.routing import Answer, Id, Input, Paged, Routes
from webominer.web.shapes import Amount, Shape
from webominer.web.site import Site

routes = Routes("Matches")


class QueueQuery(Input):
    size: int = Field(20, ge=1, le=500)


class TwoOffers(Shape):
    left_offer_id: int
    left_shop: str
    left_title: str | None
    left_price: Amount | None
    left_currency: str | None
    left_url: str | None
    left_image: str | None
    right_offer_id: int
    right_shop: str
    right_title: str | None
    right_price: Amount | None
    right_currency: str | None
    right_url: str | None
    right_image: str | None


class Pair(TwoOffers):
    score: float
    reason: str
    linked: bool = Field(description="Whether the two count as one product at present.")


class Queue(Shape):
    pairs: list[Pair]
    more: bool = Field(description="Whether others wait behind these.")


@routes.view("/matches", "matches.html", Queue)
def doubtful_matches(site: Site, query: QueueQuery) -> Answer:
    """Undecided pairs of offers that may be one product, the most likely first."""
    site.update_matches()
    pairs = site.warehouse.doubtful_matches(query.size + 1)
    return {"pairs": pairs[: query.size], "more": len(pairs) > query.size}


class Decision(TwoOffers):
    decided_at: datetime
    same: bool
    pairs: int = Field(description="Over 1 where the left offer was parted from all of a product's offers.")


class Decisions(Shape):
    decisions: list[Decision]
    more: bool


@routes.view("/decisions", "decisions.html", Decisions)
def match_decisions(site: Site, query: Paged) -> Answer:
    """Your links and unlinks, the latest first."""
    rows = site.warehouse.match_decisions(query.offset + query.size + 1)[query.offset :]
    return {"decisions": rows[: query.size], "more": len(rows) > query.size}


class Link(Input):
    offer_id: Id
    other_id: Id


class Unlink(Input):
    offer_id: Id
    other_id: Id | None = Field(None, description="Without it, the offer is parted from all of its product's offers.")


class Decided(Shape):
    product_id: int = Field(description="The product to which `offer_id` now belongs.")


@routes.action("/matches/link", Decided, "/product?id={product_id}")
def link(site: Site, given: Link) -> Answer:
    """Say for good that two offers are one product."""
    site.warehouse.link(given.offer_id, given.other_id)
    return {"product_id": site.warehouse.product_id(given.offer_id)}


@routes.action("/matches/unlink", Decided, "/product?id={product_id}")
def unlink(site: Site, given: Unlink) -> Answer:
    """Say for good that offers are different products."""
    site.warehouse.unlink(given.offer_id, given.other_id)
    return {"product_id": site.warehouse.product_id(given.offer_id)}


@routes.action("/matches/undo", Decided, "/decisions")
def undo_match_decision(site: Site, given: Link) -> Answer:
    """Forget a decision, so that the pair's score decides again."""
    was_decided = site.warehouse.undo_match_decision(given.offer_id, given.other_id)
    notice = "The decision is undone." if was_decided else "There was no such decision, so nothing changed."
    return {"product_id": site.warehouse.product_id(given.offer_id), "notice": notice}
