"""The rows that several answers share, as the OpenAPI description states them."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Amount = Annotated[str, Field(pattern=r"^-?\d+(\.\d+)?$", examples=["199.99"])]


class Shape(BaseModel):
    """Later versions may add fields."""

    model_config = ConfigDict(extra="allow")


class Failure(Shape):
    error: str


class Done(Shape):
    pass


class Offer(Shape):
    """One shop's offer of a product. A field is null where the shop does not say."""

    offer_id: int
    shop: str
    title: str | None
    price: Amount | None
    currency: str | None
    old_price: Amount | None
    price_is_from: bool
    unit_price: Amount | None
    unit: str | None
    url: str | None
    image: str | None
    brand: str | None
    sku: str | None
    mpn: str | None
    gtin: str | None
    description: str | None
    rating: float | None
    review_count: int | None
    shipping: Amount | None
    seller: str | None
    condition: str | None
    availability: str | None
    confidence: float | None


class Change(Shape):
    at: datetime
    kind: str = Field(description="new, gone, back, price or stock.")
    offer_id: int
    shop: str
    title: str | None
    previous_price: Amount | None
    price: Amount | None
    currency: str | None
    previous_availability: str | None
    availability: str | None


class Shop(Shape):
    shop: str
    host: str | None
    offers: int
    gone: int
    pages: int
    first_look: datetime | None
    last_look: datetime | None
    health: str = Field(description="ok, flagged, drifted, failing, empty or stale.")
    note: str | None


class StoredPage(Shape):
    page_id: int
    shop: str
    url: str | None
    at: datetime
    kind: str | None
    title: str | None
    products: int
    kept: bool = Field(description="Whether its bytes are kept, so that it can be inspected.")


class Point(Shape):
    """A value that holds until the next point."""

    at: datetime
    value: Amount | float | None = Field(description="Null while the offer is gone or has no trusted price.")
    sale: bool = False
    out: bool = Field(False, description="Out of stock.")


class Series(Shape):
    name: str
    points: list[Point]


class Chart(Shape):
    currency: str | None
    start: datetime
    end: datetime
    series: list[Series]
