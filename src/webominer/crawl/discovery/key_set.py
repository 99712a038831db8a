"""A set of keys that spills to disk, so that memory does not grow with the shop."""

import sqlite3
from collections.abc import Iterable


class KeySet:
    def __init__(self) -> None:
        self._keys = sqlite3.connect("", check_same_thread=False)  # a temporary file that vanishes with the process
        self._keys.executescript("PRAGMA journal_mode = OFF; CREATE TABLE seen (key INTEGER PRIMARY KEY)")

    def add(self, keys: Iterable[int]) -> int:
        """Returns how many were new."""
        return self._keys.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(keys)).rowcount

    def __contains__(self, key: int) -> bool:
        return self._keys.execute("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone() is not None

    def close(self) -> None:
        self._keys.close()
