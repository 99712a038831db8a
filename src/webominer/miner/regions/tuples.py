"""The tuples of the six other types, and of a user's own. A `zone` is "header", "body" or "foot"."""

from dataclasses import dataclass, field
from decimal import Decimal

Value = str | int | Decimal


@dataclass(slots=True, kw_only=True)
class ListItem:
    title: str
    url: str | None = None
    """None for an item that leads nowhere, such as the current page or a tick box."""
    count: int | None = None
    """The number of products that a facet states."""


@dataclass(slots=True, kw_only=True)
class List:
    list_type: str
    """One of "navigation", "breadcrumb", "pagination" and "facet". A breadcrumb runs from the top down."""
    items: list[ListItem]
    caption: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class FormField:
    name: str | None = None
    type: str = "text"
    """An input's type, or "select" or "textarea"."""
    label: str | None = None
    options: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Form:
    action: str | None = None
    method: str = "get"
    fields: list[FormField] = field(default_factory=list)
    """Those that a visitor sees. Hidden ones hold tokens that differ on every visit."""
    text: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class Text:
    text: str
    """Paragraphs, one a line."""
    heading: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class Noise:
    """One advert."""

    url: str | None = None
    image: str | None = None
    caption: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class Singleton:
    """A picture that stands alone, such as a logo or a banner."""

    image: str
    url: str | None = None
    caption: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class Structure:
    """A table or a specification list."""

    rows: list[list[str]]
    """Each is a name, then one value or more."""
    columns: list[str] = field(default_factory=list)
    """The heads of the columns, if it has any."""
    caption: str | None = None
    zone: str = "body"


@dataclass(slots=True, kw_only=True)
class CustomTuple:
    """A tuple of a type that a user's pattern table defines."""

    type: str
    fields: dict[str, Value | list[Value] | None]
    """Every role of the table. A repeatable one holds a list."""
