"""The rows that several answers share, as the OpenAPI description states them."""

from datetime import datetime
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field

Amount = Annotated[str, Field(pattern=r"^-?\d+(\.\d+)?$", examples=["199.99"])]


class Shape(BaseModel):
    """Later versions may add fields."""

    model_config = ConfigDict(extra="allow")


def cut_to(kind: Any, value: Any) -> Any:
    """Only what `kind` describes, at every depth. The rest of an answer serves its page, and is no promise."""
    if value is None:
        return None
    if get_origin(kind) is list:
        return [cut_to(get_args(kind)[0], item) for item in value]
    if get_origin(kind) is dict:
        return {name: cut_to(get_args(kind)[1], item) for name, item in value.items()}
    if not isinstance(value, dict):
        return value
    shapes = [each for each in get_args(kind) or [kind] if isinstance(each, type) and issubclass(each, Shape)]
    if not shapes:
        return value
    fields = max((shape.model_fields for shape in shapes), key=lambda fields: len(fields.keys() & value.keys()))
    return {name: cut_to(field.annotation, value[name]) for name, field in fields.items() if name in value}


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
    category: str | None
    last_seen: datetime
    gone: bool
    flag: str | None = Field(
        description="hundredfold or doubtful while a new price waits, audit, currency, or net for a price without tax."
    )
    converted_price: Amount | None = Field(None, description="Only where prices are converted. Null without a rate.")
    converted_currency: str | None = None
    distance_km: float | None = Field(None, description="Only with `near`.")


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
    url: str | None
    image: str | None


class Shop(Shape):
    shop: str
    host: str | None
    location: str | None
    offers: int
    gone: int
    pages: int
    first_look: datetime | None
    last_look: datetime | None
    health: str = Field(description="ok, flagged, drifted, failing, empty or stale.")
    note: str | None
    verified: bool | None = Field(description="Whether its cards agree with its product pages. Null until an audit.")


class StoredPage(Shape):
    page_id: int
    shop: str
    url: str | None
    at: datetime
    kind: str | None
    title: str | None
    products: int
    failure: str | None = Field(description="Why it could not be read.")
    kept: bool = Field(description="Whether its bytes are kept, so that it can be inspected.")


class Point(Shape):
    """A value that holds until the next point."""

    at: datetime
    value: Amount | float | None = Field(description="Null while the offer is gone or has no trusted price.")
    price: Amount | None = Field(None, description="As the shop asked it, in `currency`.")
    currency: str | None = None
    sale: bool = False
    out: bool = Field(False, description="It did not compete.")
    out_because: str | None = Field(None, description="out of stock, without tax, pre-order or from price.")


class Series(Shape):
    name: str
    offer_id: int | None = Field(None, description="Only in a product's chart.")
    until: datetime = Field(description="Where its last point ends.")
    points: list[Point]


class Chart(Shape):
    currency: str | None
    start: datetime
    end: datetime
    series: list[Series]
