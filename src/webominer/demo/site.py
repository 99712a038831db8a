"""A shop's pages in a given month, by path."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from webominer.demo.market import MONTHS, Offer, chance, offers, slug, snapshot_time
from webominer.demo.pictures import picture_path
from webominer.demo.shops import DATA, WORDS, Shop
from webominer.tuples import Review

_REVIEWERS = ["northbound", "pixelfox", "deskhopper", "mira_k", "slowbrew", "tinkerer42", "lakeview"]


@dataclass(frozen=True)
class Link:
    title: str
    path: str


class Site:
    """Renders one shop as it was in one month. `origin` is where it is served, with no closing slash."""

    def __init__(self, shop: Shop, month: int = MONTHS, origin: str | None = None, today: date | None = None) -> None:
        self.shop = shop
        self.month = month
        self.origin = origin or f"https://{shop.host}"
        self.today = today or date.today()
        self.menu = {
            kind: Link(trail[-1], shop.list_path.format(category=slug(trail[-1])))
            for kind, trail in shop.trails.items()
        }

    def pages(self) -> dict[str, bytes]:
        html = {"/": self._render("home"), "/contact": self._render("contact"), "/cart": self._render("cart")}
        html |= self.listings()
        html |= {offer.path: self._product(offer) for offer in offers(self.shop, self.month)}
        sitemap = _templates().get_template("sitemap.xml").render(origin=self.origin, menu=self.menu.values())
        robots = f"User-agent: *\nDisallow: /cart\n\nSitemap: {self.origin}/sitemap.xml\n"
        return html | {"/sitemap.xml": sitemap.encode(), "/robots.txt": robots.encode()}

    def listings(self) -> dict[str, bytes]:
        return dict(page for kind in self.menu for page in self._listing(kind))

    def _listing(self, kind: str) -> Iterator[tuple[str, bytes]]:
        listed = [offer for offer in offers(self.shop, self.month) if offer.article.kind == kind]
        count = math.ceil(len(listed) / self.shop.page_size)
        first = self.menu[kind].path
        paths = [first] + [self.shop.page_path.format(list=first, page=page) for page in range(2, count + 1)]
        for index, path in enumerate(paths):
            shown = listed[index * len(listed) // count : (index + 1) * len(listed) // count]
            context = {"offers": shown, "total": len(listed), "page": index + 1, "page_paths": paths}
            next_path = paths[index + 1] if index + 1 < count else None
            yield path, self._render("list", path=path, trail=self._trail(kind), next_path=next_path, **context)

    def _product(self, offer: Offer) -> bytes:
        return self._render(
            "product",
            path=offer.path,
            offer=offer,
            trail=self._trail(offer.article.kind),
            specifications=self.specifications(offer),
            reviews=self.reviews(offer),
        )

    def specifications(self, offer: Offer) -> dict[str, str]:
        words = WORDS[self.shop.language[:2]]
        article = offer.article
        facts = dict(article.facts)
        if article.kind != "coffee":
            facts["colour"] = words["colours"].get(article.colour, article.colour)
        rows = ((words["specifications"][name], value) for name, value in facts.items())
        return {label: template.format(value) for (label, template), value in rows}

    def reviews(self, offer: Offer) -> list[Review]:
        written = []
        for stars, text in WORDS[self.shop.language[:2]]["reviews"][offer.article.kind]:
            month = max(offer.article.months.start, int(chance("month", offer.sku, text) * MONTHS))
            if month <= self.month and chance("written", offer.sku, text) < 0.75:
                author = _REVIEWERS[int(chance("author", offer.sku, text) * len(_REVIEWERS))]
                day = snapshot_time(self.shop, month, self.today).date().isoformat()
                written.append(Review(text=text, rating=stars, author=author, date=day))
        return written

    def _trail(self, kind: str) -> list[Link]:
        *departments, _ = self.shop.trails[kind]
        return [Link(name, f"/#{slug(name)}") for name in departments] + [self.menu[kind]]

    def _render(self, view: str, **context: Any) -> bytes:
        template = _templates().get_template(f"{self.shop.layout}.html")
        return template.render(
            view=view, shop=self.shop, origin=self.origin, menu=self.menu.values(), **context
        ).encode()


def _german(number: Decimal | float, places: int = 2) -> str:
    return f"{number:,.{places}f}".translate(str.maketrans(",.", ".,"))


def _per_kilogram(offer: Offer) -> Decimal:
    amount, unit = offer.article.facts["weight"].split()
    return round(offer.price / int(amount) * (1000 if unit == "g" else 1), 2)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(DATA / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "dollars": "${:,.2f}".format,
        "german": _german,
        "per_kilogram": _per_kilogram,
        "picture": lambda offer: picture_path(offer.article),
    }
    return environment
