"""What every request works with."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import select

from webominer.analysis.rates.currencies import by_frequency
from webominer.api.warehouse import Warehouse
from webominer.warehouse.schema.core import page_body
from webominer.web.answers import Answers
from webominer.web.jobs import Jobs
from webominer.web.outcomes import LatestAction, Outcomes
from webominer.web.preferences import Preferences
from webominer.web.schedule import Schedule
from webominer.web.tasks import Tasks
from webominer.web.uploads import Uploads

T = TypeVar("T")
PATIENCE = 0.1
MATCHING_PATIENCE = 1.0
"""Longer, since a few new offers are matched sooner than a page could ask again."""


@dataclass(frozen=True)
class Site:
    warehouse: Warehouse
    answers: Answers
    preferences: Preferences
    schedule: Schedule
    tasks: Tasks = field(default_factory=Tasks)
    uploads: Uploads = field(default_factory=Uploads)
    jobs: Jobs = field(default_factory=Jobs)
    inspected: dict[str, tuple[bytes, str | None]] = field(default_factory=dict)
    """The bytes and address of pages that were handed in to be inspected."""
    outcomes: Outcomes = field(default_factory=Outcomes)
    latest_action: LatestAction = field(default_factory=LatestAction)
    is_page: bool = False

    def kept(self, key: Hashable, work: Callable[[], T]) -> T:
        """The work's result, which is kept until the warehouse changes."""
        return self.answers.current(key, work).result()

    def slowly(self, key: Hashable, work: Callable[[], T], patience: float = PATIENCE) -> T | None:
        """As `kept`, but None while it is under way: a page then says so and asks again. The API waits."""
        return self.answers.soon(key, work, patience) if self.is_page else self.kept(key, work)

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

    def is_matching(self) -> bool:
        """Bring the matches up to date, and say whether that is still going on."""
        return self.slowly("match", self.warehouse.match, MATCHING_PATIENCE) is None
