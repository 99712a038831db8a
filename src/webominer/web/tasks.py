"""Long work that changes the warehouse, such as a load. A page follows it."""

import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Lock

from webominer.web.jobs import in_background

MOST_KEPT = 100
PATIENCE = 0.25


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
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    progress: str | None = None
    share: float | None = None
    result: Future[Result] = field(default_factory=Future)


class Tasks:
    def __init__(self) -> None:
        self._lock = Lock()
        self._tasks: dict[str, Task] = {}

    def start(self, title: str, work: Callable[[Task], Result]) -> Task:
        """It waits a moment, so that short work needs no progress page."""
        task = Task(title)
        task.result = in_background(lambda: work(task))
        with self._lock:
            for old in [each.id for each in self._tasks.values() if each.result.done()][:-MOST_KEPT]:
                del self._tasks[old]
            self._tasks[task.id] = task
        wait([task.result], PATIENCE)
        return task

    def get(self, id: str) -> Task | None:
        return self._tasks.get(id)

    def running(self) -> list[Task]:
        with self._lock:
            return [task for task in self._tasks.values() if not task.result.done()]
