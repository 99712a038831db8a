"""How a catalogue was read, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


@dataclass(slots=True)
class ColumnReport:
    heading: str
    field: str | None
    """None for a column that was ignored."""
    examples: list[str]


@dataclass(slots=True)
class SheetReport:
    name: str
    """Empty for a file that has no sheets."""
    columns: list[ColumnReport] = field(default_factory=list)
    ignored: str | None = None
    """Why the sheet was not used."""


@dataclass(slots=True, kw_only=True)
class ShopReport:
    name: str
    rows: int
    first: datetime
    last: datetime
    current: int = 0
    """The offers that the shop's earlier catalogues left."""
    missing: int = 0
    """How many of those this file lacks. They are gone if it is complete."""
    is_complete: bool = False
    is_doubtful: bool = False
    """Whether it was taken for a part only because it lacks most of the shop's offers."""


@dataclass(slots=True, kw_only=True)
class CatalogueReport:
    source: str
    format: str = "table"
    """Such as "Shopify export"."""
    error: str | None = None
    """Why the file was refused. Its sheets and columns are still listed."""
    sheets: list[SheetReport] = field(default_factory=list)
    sample: list[dict[str, Any]] = field(default_factory=list)
    """The first rows, as they were understood."""
    problems: list[str] = field(default_factory=list)
    """The cells that were not understood, and what else needs a look."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many rows are no offers, by reason."""
    shops: list[ShopReport] = field(default_factory=list)
