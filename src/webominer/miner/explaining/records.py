"""The parts of an explanation. `start` and `end` bound a slice of the page's content objects."""

from dataclasses import dataclass, field

Evidence = list[tuple[str, float]]
"""Named features and what each adds to a score, the strongest first."""


@dataclass(slots=True)
class Field:
    role: str
    text: str
    start: int
    end: int
    score: float | None = None
    evidence: Evidence = field(default_factory=list)
    rivals: list[tuple[str, float]] = field(default_factory=list)
    """The next best candidates for the role, with their scores."""


@dataclass(slots=True)
class Block:
    id: str
    """Its anchor in the outlined page."""
    label: str
    start: int
    end: int
    path: str | None
    """The accepting path's roles, squeezed. None for a product that was not read from a card."""
    row: str | None
    """The name of the row of the pattern table that accepted it."""
    fields: list[Field]
    number: int | None = None
    """A product's place among the page's products, from 1."""
    confidence: float | None = None
    evidence: Evidence = field(default_factory=list)
    """Why the block counts as a product's card."""
    values: dict[str, str] = field(default_factory=dict)
    """A product's fields as extracted, after embedded data and corrections."""


@dataclass(slots=True)
class Region:
    type: str
    detail: str | None
    """A list's type, or where products that have no card came from."""
    zone: str
    start: int
    end: int
    blocks: list[Block]
