"""What every request works with."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import select

from webominer.analysis.rates.currencies import by_frequency
from webominer.api.warehouse import Warehouse
from webominer.warehouse.schema.core import page_body
from webominer.web.answers import Answers
from webominer.web.jobs import Jobs, in_background
from webominer.web.outcomes import LatestAction, Outcome
from webominer.web.preferences import Preferences
from webominer.web.recent import Recent
from webominer.web.schedule import Schedule
from webominer.web.tasks import Result, Task
from webominer.web.uploads import MOST_WAITING, Upload

T = TypeVar("T")
PATIENCE = 0.1
MORE_PATIENCE = 0.2
"""For work that is usually done by then, so that a waiting page would only flicker."""
MATCHING_PATIENCE = 1.0
"""Longer, since a few new offers are matched sooner than a page could ask again."""


class StillWorking(Exception):
    """The page is to say that its answer is under way, and to ask again. `known` is what it can show already."""

    def __init__(self, known: dict[str, Any]) -> None:
        self.known = known


@dataclass(frozen=True)
class Site:
    warehouse: Warehouse
    answers: Answers
    preferences: Preferences
    schedule: Schedule
    jobs: Jobs = field(default_factory=Jobs)
    tasks: Recent[Task] = field(default_factory=lambda: Recent(100))
    outcomes: Recent[Outcome] = field(default_factory=lambda: Recent(200))
    uploads: Recent[Upload] = field(default_factory=lambda: Recent(MOST_WAITING))
    inspected: Recent[tuple[bytes, str | None]] = field(default_factory=lambda: Recent(MOST_WAITING))
    """The bytes and address of pages that were handed in to be inspected."""
    latest_action: LatestAction = field(default_factory=LatestAction)
    is_page: bool = False

    def kept(self, key: Hashable, work: Callable[[], T]) -> T:
        """The work's result, which is kept until the warehouse changes."""
        return self.answers.current(key, work).result()

    def soon(self, key: Hashable, work: Callable[[], T], patience: float = PATIENCE) -> T | None:
        """As `kept`, but a page gets None while the work is under way. The API waits."""
        return self.answers.soon(key, work, patience) if self.is_page else self.kept(key, work)

    def slowly(self, key: Hashable, work: Callable[[], T], patience: float = PATIENCE, **known: Any) -> T:
        """As `soon`, for a page that has little to show without the result."""
        if (result := self.soon(key, work, patience)) is None:
            raise StillWorking(known)
        return result

    def update_matches(self) -> None:
        if self.soon("match", self.warehouse.match, MATCHING_PATIENCE) is None:
            raise StillWorking({})

    def start_task(self, title: str, work: Callable[[Task], Result]) -> str:
        """Gives the task's id. It waits a moment, so that short work needs no progress page."""
        task = Task(title)
        task.result = in_background(lambda: work(task))
        wait([task.result], MORE_PATIENCE)
        return self.tasks.add(task)

    def shops(self) -> list[dict[str, Any]]:
        return self.kept("shops", self.warehouse.shops)

    def shop_names(self) -> list[str]:
        return [shop["shop"] for shop in self.shops()]

    def kept_pages(self, page_ids: Iterable[int | None]) -> set[int]:
        """Those of the pages whose bytes are kept, so that they can be inspected."""
        with self.warehouse._read() as connection:
            return set(connection.scalars(select(page_body.c.page_id).where(page_body.c.page_id.in_(set(page_ids)))))

    def currencies(self) -> list[str]:
        """Of the current prices, the commonest first."""

        def count() -> list[str]:
            with self.warehouse._read() as connection:
                return by_frequency(connection)

        return self.kept("currencies", count)
