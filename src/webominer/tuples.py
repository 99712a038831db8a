"""The product tuple: what extraction yields and the warehouse stores. `None` means the page does not say."""

from dataclasses import dataclass, field
from decimal import Decimal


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
