"""What a load did."""

from dataclasses import dataclass, field


@dataclass(slots=True, kw_only=True)
class LoadReport:
    pages: int = 0
    """Snapshots stored."""
    known: int = 0
    """Snapshots that were already stored, and were left alone."""
    products: int = 0
    """Observations stored."""
    shops: list[str] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)
    """How many more changes of each kind the history now has."""
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Each file or page that could not be read, with the reason."""
