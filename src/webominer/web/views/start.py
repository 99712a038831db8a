"""The first visit: my catalogue, then my competitors, then my position."""

from pydantic import Field

from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Done, Shape
from webominer.web.site import Site
from webominer.web.views.shops import WhichShop, crawling

routes = Routes("Start")


class Steps(Shape):
    own_shop: str | None
    own_offers: int
    rivals: int = Field(description="Other shops that have offers.")
    is_crawling: bool


@routes.view("/start", "start.html", Steps)
def first_steps(site: Site, query: Input) -> Answer:
    """How far the warehouse is on the way to a position."""
    answer, shops, own = crawling(site), site.shops(), site.warehouse._own_shop()
    return {
        **answer,
        "own_shop": own,
        "own_offers": sum(shop["offers"] for shop in shops if shop["shop"] == own),
        "rivals": sum(bool(shop["offers"]) for shop in shops if shop["shop"] != own),
        "shops": [shop["shop"] for shop in shops],
        "every": site.schedule.every,
    }


@routes.action("/start/own-shop", Done, "/start")
def choose_own_shop(site: Site, given: WhichShop) -> Answer:
    """Say which shop is yours."""
    site.warehouse._choose_own_shop(given.name)
    return {}
