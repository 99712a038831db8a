"""A card is one way in which a shop has shown a product, in one place. `identity` groups cards into offers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, NamedTuple

import orjson

from webominer import addresses
from webominer.tuples import Product
from webominer.warehouse.fields import DESCRIPTORS
from webominer.warehouse.keys import key, key_or_none

LATEST = (*DESCRIPTORS, "rating", "review_count")

_WORD = re.compile(r"\w+|[+#]")


class Sign(NamedTuple):
    """All that tells one card of a shop from another."""

    role: str
    """One of "list", "detail" and "related", which is for carousels and side boxes."""
    listing_key: int | None
    url_key: int | None
    sku_key: int | None
    title_key: int | None
    slug_key: int | None
    rest_key: int


class Clue(IntEnum):
    """What two cards may have in common, strongest first. Each is a bit of `Card.crowded`."""

    SKU_AND_TITLE = 1
    SKU = 2
    URL_AND_TITLE = 4
    URL = 8
    SLUG_AND_TITLE = 16
    TITLE = 32


def clues(sign: Sign) -> dict[Clue, object]:
    _, _, url, sku, title, slug, _ = sign
    found: dict[Clue, object] = {}
    if sku is not None:
        found[Clue.SKU] = sku
        found[Clue.SKU_AND_TITLE] = (sku, title)
    if url is not None:
        found[Clue.URL] = url
    if title is not None:
        found[Clue.TITLE] = title
        found[Clue.URL_AND_TITLE] = (url, title)
        if slug is not None:
            found[Clue.SLUG_AND_TITLE] = (slug, title)
    return found


class Showing(NamedTuple):
    """A product on one page, ready to be stored."""

    sign: Sign
    crowded: int
    """The clues that it shares with another product of its page, and which therefore prove nothing."""
    description: str
    details: str | None


@dataclass(slots=True)
class Card:
    id: int
    offer_id: int | None
    sign: Sign
    crowded: int
    first_seen: datetime
    first_page_key: int
    last_seen: datetime
    last_page_key: int
    page_id: int
    description: str
    """The `LATEST` fields of its last showing, as JSON."""
    details: str | None
    """Its specifications and variants, as JSON."""

    def fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = orjson.loads(self.description)
        return fields

    def show(self, showing: Showing, at: datetime, page_key: int, page_id: int) -> None:
        """Take in one more showing. The result does not depend on their order."""
        self.crowded |= showing.crowded
        self.first_seen, self.first_page_key = min((self.first_seen, self.first_page_key), (at, page_key))
        known = (self.last_seen, self.last_page_key, self.description, self.details or "")
        if (at, page_key, showing.description, showing.details or "") >= known:
            self.last_seen, self.last_page_key, self.page_id = at, page_key, page_id
            self.description, self.details = showing.description, showing.details


def words(title: str | None) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", title or "").casefold())


def showings(products: list[Product], kind: str, listing_key: int | None, beside: Container[int] = ()) -> list[Showing]:
    """`beside` has the positions of the products in carousels and side boxes."""
    signs = []
    twins: Counter[Sign] = Counter()
    for position, product in enumerate(products):
        is_beside = position > 0 if kind == "detail" else position in beside
        role = "related" if is_beside else "detail" if kind == "detail" else "list"
        sign = _sign(product, role, None if role == "related" else listing_key)
        signs.append(sign._replace(rest_key=key(f"{sign.rest_key} {twins[sign]}")) if sign in twins else sign)
        twins[sign] += 1
    found = [clues(sign).items() for sign in signs]
    counts = Counter(clue for of_one in found for clue in of_one)
    return [
        Showing(sign, sum(clue[0] for clue in of_one if counts[clue] > 1), _description(product), _details(product))
        for product, sign, of_one in zip(products, signs, found, strict=True)
    ]


def _sign(product: Product, role: str, listing_key: int | None) -> Sign:
    url = None if addresses.is_home(product.url or "") else product.url
    image = (product.image or "").partition("?")[0].rpartition("/")[2]
    return Sign(
        role,
        listing_key,
        key(addresses.product_address(url)) if url else None,
        key_or_none(product.sku and product.sku.casefold()),
        key_or_none(" ".join(words(product.title)) or product.title),
        key(addresses.product_slug(url)) if url else None,
        key(f"{product.seller}\n{product.condition}\n{product.gtin}\n{image}\n{(url or '').partition('#')[2]}"),
    )


def _description(product: Product) -> str:
    return orjson.dumps({name: value for name in LATEST if (value := getattr(product, name)) is not None}).decode()


def _details(product: Product) -> str | None:
    if not (product.specifications or product.variants):
        return None
    variants = [asdict(variant) | {"currency": product.currency} for variant in product.variants]
    return orjson.dumps({"specifications": product.specifications, "variants": variants}, default=str).decode()
