"""What the server keeps in memory for a later request."""

import secrets
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The last few values, each under a key that cannot be guessed."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._kept: dict[str, T] = {}

    def add(self, value: T) -> str:
        key = secrets.token_urlsafe(9)
        with self._lock:
            self._kept = dict([*self._kept.items(), (key, value)][-self._most :])
        return key

    def get(self, key: str | None) -> T | None:
        return self._kept.get(key or "")
