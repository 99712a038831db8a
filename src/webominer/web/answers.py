"""Answers that are worked out in the background, and kept while the warehouse stays as it is."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import text

from webominer.warehouse.database import Database
from webominer.web.jobs import in_background

T = TypeVar("T")
MOST_KEPT = 32
KEPT_SECONDS = 600
"""Since a question may count back from now."""
GRACE_SECONDS = 10


@dataclass
class _Kept:
    future: Future[Any]
    version: object
    began: float = field(default_factory=time.monotonic)
    awaited_at: float | None = None
    """When a page last found it unfinished. That page is about to ask again."""


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()
        self._kept: dict[Hashable, _Kept] = {}

    def current(self, key: Hashable, work: Callable[[], T]) -> Future[T]:
        """The answer for the warehouse as it is now."""
        version = self._version()
        with self._lock:
            kept = self._kept.get(key)
            if kept is None or kept.version != version or _is_spent(kept):
                self._kept.pop(key, None)
                self._kept[key] = kept = _Kept(in_background(work), version)
                finished = [other for other, each in self._kept.items() if each.future.done()]
                for old in finished[:-MOST_KEPT]:
                    del self._kept[old]
            return kept.future

    def soon(self, key: Hashable, work: Callable[[], T], patience: float) -> T | None:
        """The answer, or None if it takes longer than `patience`.

        Whoever keeps asking gets the one that was begun for them, or a running crawl would make them wait for ever.
        """
        kept = self._kept.get(key)
        is_awaited = kept and kept.awaited_at and time.monotonic() - kept.awaited_at < GRACE_SECONDS
        future: Future[T] = kept.future if kept and (is_awaited or not kept.future.done()) else self.current(key, work)
        is_done = bool(wait([future], patience).done)
        if kept := self._kept.get(key):
            kept.awaited_at = None if is_done else time.monotonic()
        return future.result() if is_done else None

    def _version(self) -> object:
        """Something that changes with every commit, of any process."""
        if (path := self._database.path) is None:
            with self._database.read() as connection:
                return connection.scalar(text("SELECT pg_current_snapshot()::text"))
        stamps = []
        for file in (path, Path(f"{path}-wal")):
            with suppress(FileNotFoundError):
                status = file.stat()
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps


def _is_spent(kept: _Kept) -> bool:
    return kept.future.done() and (kept.future.exception() is not None or time.monotonic() - kept.began > KEPT_SECONDS)
