"""The product tuple: what extraction yields and the warehouse stores. `None` means the page does not say."""

from dataclasses import dataclass, field
from decimal import Decimal

EXTRACTOR_VERSION = 2
"""Raised by each release that may read an unchanged page differently. The first release was 1."""


@dataclass(slots=True, kw_only=True)
class Variant:
    """One buyable form of a product, such as a size or a colour."""

    title: str | None = None
    price: Decimal | None = None
    sku: str | None = None
    gtin: str | None = None
    url: str | None = None
    availability: str | None = None


@dataclass(slots=True, kw_only=True)
class Review:
    text: str
    rating: float | None = None
    """Out of 5."""
    author: str | None = None
    date: str | None = None
    """ISO 8601, the day alone."""


@dataclass(slots=True, kw_only=True)
class Product:
    title: str | None = None
    """The name as a shopper reads it, untruncated if the card holds the whole name anywhere."""
    price: Decimal | None = None
    """What anyone pays now for one, with no code, card or membership; with tax; of a range, the low end."""
    currency: str | None = None
    """ISO 4217."""
    old_price: Decimal | None = None
    """The struck or reference price."""
    price_is_from: bool = False
    """Whether `price` is the low end of a range."""
    unit_price: Decimal | None = None
    unit: str | None = None
    """What `unit_price` buys, such as "kg" or "100 ml"."""
    url: str | None = None
    image: str | None = None
    """Never a placeholder."""
    brand: str | None = None
    sku: str | None = None
    """The shop's own id."""
    mpn: str | None = None
    gtin: str | None = None
    description: str | None = None
    rating: float | None = None
    """Out of 5."""
    review_count: int | None = None
    shipping: Decimal | None = None
    """The cost of delivery; 0 when free."""
    seller: str | None = None
    """A marketplace's seller."""
    condition: str | None = None
    """One of "new", "used" and "refurbished"."""
    availability: str | None = None
    """One of "InStock", "OutOfStock" and "PreOrder"."""
    confidence: float = 0.0
    """From 0 to 1: how likely it is that this is a product with this title and this price."""
    variants: list[Variant] = field(default_factory=list, repr=False)
    specifications: dict[str, str] = field(default_factory=dict, repr=False)
    reviews: list[Review] = field(default_factory=list, repr=False)


PRODUCT_FIELDS = tuple(name for name, spec in Product.__dataclass_fields__.items() if spec.repr)
"""The fields with a single value, which make a row."""


@dataclass(slots=True, kw_only=True)
class Provenance:
    """How one product was read. A slot names a place in a template, and is the same on all of a shop's pages."""

    source: str
    """One of "card", "product_page", "embedded" and "feed"."""
    template: str = ""
    """The key of the card's template; empty for the other sources."""
    price_slot: str | None = None
    title_slot: str | None = None
    amounts: dict[str, Decimal] = field(default_factory=dict)
    """Every amount of the card by its slot, the price among them."""
    is_main: bool = True
    """False for a card in a carousel or a side box, or beside a product page's own product."""
    is_net: bool = False
    """Whether the page says that the price is without tax."""
    stock_slot: str | None = None
    """The slot whose words say that a card is sold out, or only to be ordered ahead."""
    text_slots: frozenset[str] = frozenset()
    """For a card that says nothing known about its stock, the slots that hold a text other than a badge."""
    rule: str = ""
    """What overrides the model for the price: a pinned slot, or the selector of a user's correction."""
    version: int = EXTRACTOR_VERSION

    @property
    def way(self) -> str:
        """Equal for prices that can be compared. A sale moves the price to another slot and keeps the way."""
        return f"{self.version}|{self.source}|{self.template}|{'net' * self.is_net}|{self.rule}"
