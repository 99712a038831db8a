"""What every request works with."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import text

from webominer.api.warehouse import Warehouse
from webominer.web.jobs import Jobs

T = TypeVar("T")
PATIENCE = 0.1


@dataclass(frozen=True)
class Site:
    warehouse: Warehouse
    jobs: Jobs = field(default_factory=Jobs)
    uploads: dict[str, tuple[bytes, str | None]] = field(default_factory=dict)
    """The bytes and address of pages that were handed in to be inspected."""
    is_page: bool = False

    def kept(self, key: Hashable, work: Callable[[], T]) -> T:
        """The work's result, which is kept until the warehouse changes."""
        return cast(T, self.jobs.answer(key, work, None, self._version()))

    def slowly(self, key: Hashable, work: Callable[[], T]) -> T | None:
        """As `kept`, but None while it is under way: a page then says so and asks again. The API waits."""
        return self.jobs.answer(key, work, PATIENCE if self.is_page else None, self._version())

    def shops(self) -> list[dict[str, Any]]:
        return self.kept("shops", self.warehouse.shops)

    def is_matching(self) -> bool:
        """Bring the matches up to date, and say whether that is still going on."""
        return self.slowly("match", self.warehouse.match) is None

    def _version(self) -> object:
        """Something that changes with every commit, of any process."""
        if (path := self.warehouse._database.path) is None:
            with self.warehouse._read() as connection:
                return connection.scalar(text("SELECT pg_current_snapshot()::text"))
        stamps = []
        for file in (path, Path(f"{path}-wal")):
            with suppress(FileNotFoundError):
                status = file.stat()
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps
