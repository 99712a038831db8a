"""A page on its way from a worker to the warehouse."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from webominer import addresses
from webominer.formats.compression import zstd
from webominer.sources.snapshot import Snapshot
from webominer.tuples import Product, Provenance
from webominer.warehouse.identity.cards import Showing
from webominer.warehouse.keys import key


class ShopSettings(NamedTuple):
    """What the warehouse knows about reading a shop's pages."""

    wrapper: dict[str, Any] | None = None
    corrections: str | None = None


class Role(NamedTuple):
    """A column of a user's tuple type."""

    name: str
    type: str
    repeatable: bool


class Block(NamedTuple):
    """A tuple other than a product."""

    key: int
    type: str
    content: bytes
    """Its fields as JSON. Most blocks are already stored, and are never decoded."""


@dataclass(slots=True, kw_only=True)
class PageRecord:
    shop: str
    at: datetime
    digest: str
    kind: str
    address_key: int
    company_id: int | None = None
    """Where the shop is known, so that a rename meanwhile changes nothing."""
    url: str | None = None
    source: str = ""
    title: str | None = None
    language: str | None = None
    next_url: str | None = None
    stated_total: int | None = None
    failure: str | None = None
    """Why the page is no evidence of what the shop lacks, such as "bot_check", "cut_short" or "loads_more"."""
    drifted: bool = False
    warnings: list[str] = field(default_factory=list)
    next_key: int | None = None
    listing_key: int | None = None
    is_first: bool = True
    products: list[Product] = field(default_factory=list)
    showings: list[Showing] = field(default_factory=list)
    """One for each product."""
    provenances: list[Provenance] = field(default_factory=list)
    """One for each product."""
    reader: str | None = None
    """The extractor's version and a key of the shop's corrections, as "version|key"."""
    not_found: bool = False
    spare_parameters: list[str] = field(default_factory=list)
    """Those of a product page's address that its canonical link leaves out."""
    blocks: list[Block] = field(default_factory=list)
    tuple_types: dict[str, list[Role]] = field(default_factory=dict)
    """The user's types that were looked for, by the name of their table."""
    wrapper: dict[str, Any] | None = None
    paths: dict[str, int] = field(default_factory=dict)
    """How many of this page's cards took each accepting path."""
    is_loose: bool = False
    """Whether the address is the page's own claim or the user's, and so may be shared by different pages."""
    charset: str | None = None
    deflated: bytes | None = field(default=None, repr=False)
    """The page's bytes, compressed with Zstandard."""

    @property
    def name(self) -> str:
        if self.source and self.url and not self.is_loose:
            return f"{self.source}: {self.url}"
        return self.source or self.url or "a page"

    def set_next(self, url: str | None) -> None:
        self.next_url, self.next_key = url, key(addresses.page_address(url)) if url else None

    def snapshot(self) -> Snapshot:
        body = zstd.decompress(self.deflated or b"")
        return Snapshot(body, None if self.is_loose else self.url, self.at, self.source, self.charset)
