"""One address in a crawl, and what became of it."""

from array import array
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from webominer.addresses import page_address, product_address
from webominer.warehouse import keys


class Role(StrEnum):
    START = "start"
    LISTING = "listing"
    """A page that an earlier crawl marked with `is_listing`."""
    NEXT = "next"
    GUESS = "guess"
    """The page after one that failed, by its number."""
    LINK = "link"
    PRODUCT = "product"
    FEED = "feed"
    """The first page of a platform's product feed, which the shop may not offer."""
    SITEMAP = "sitemap"
    IMAGE = "image"


class State(StrEnum):
    QUEUED = "queued"
    DONE = "done"
    DEAD = "dead"
    FAILED = "failed"
    SKIPPED = "skipped"


class Outcome(StrEnum):
    """What a page that was read turned out to be. For one that was not, the outcome is the kind of its error."""

    NEW = "new"
    """It has products that this crawl had not seen."""
    KNOWN = "known"
    """A list of products seen elsewhere."""
    REPEAT = "repeat"
    """A later page with nothing new to its listing, or a redirect to a page that was read already."""
    BARREN = "barren"
    UNLISTED = "unlisted"
    """The page of a product that no list had shown, in a crawl without details."""
    SET_ASIDE = "set_aside"
    END = "end"
    """The empty page after a feed's last."""
    ALIAS = "alias"
    """The page was read under another address, which redirects here."""


@dataclass(slots=True)
class Entry:
    key: int
    url: str
    role: str
    state: str = State.QUEUED
    family: str = ""
    """Links of one shape from one kind of place, which are judged together."""
    parent_family: str = ""
    number: int = 0
    """The order in which addresses were found."""
    barren: int = 0
    """How far it is from the last page that brought new products."""
    listing: int | None = None
    """The key of the first page, on the later pages of a listing."""
    position: int = 0
    next_key: int | None = None
    page_id: int | None = None
    products: bytes = b""
    """Two keys for each product: of its address, and of its card."""
    is_listing: bool = False
    """A first page, or an unlisted product's, that was stored. Later crawls come back to it, to see what is gone."""
    outcome: str | None = None
    reason: str | None = None
    """Why it failed; or, on a page that was read, why it may lack products."""
    at: datetime | None = None

    @property
    def product_keys(self) -> "array[int]":
        return array("q", self.products)[::2]

    @property
    def card_keys(self) -> "array[int]":
        return array("q", self.products)[1::2]


def address_key(url: str) -> int:
    return keys.key(page_address(url))


def product_key(url: str) -> int:
    """The same from whichever list a product is linked."""
    return keys.key(product_address(url))
