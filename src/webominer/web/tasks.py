"""Long work that changes the warehouse, such as a load. A page follows it."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Result:
    summary: str
    warnings: Sequence[str] = ()
    failures: Sequence[str] = ()
    links: Sequence[tuple[str, str]] = ()
    """Where to go next, as addresses with their labels."""


@dataclass
class Task:
    title: str
    progress: str | None = None
    share: float | None = None
    result: Future[Result] = field(default_factory=Future)
