"""What became of a form. It is kept for a while, so that the page that follows can say so."""

import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from webominer.web.recent import Recent

T = TypeVar("T")
PARAMETER = "done"
DOUBLE_CLICK_SECONDS = 2


@dataclass(frozen=True)
class Refusal:
    """A form that was not accepted."""

    path: str
    typed: Sequence[tuple[str, str]]
    faults: dict[str | None, str]
    """By the name of the field at fault, or under None where no one field is."""


@dataclass(frozen=True)
class Outcome:
    notice: str | None = None
    warnings: Sequence[str] = ()
    refusal: Refusal | None = None


def address_showing(page: str, outcome: Outcome, outcomes: Recent[Outcome]) -> str:
    """The address at which the page shows this outcome, and no earlier one."""
    parts = urlsplit(page)
    query = [pair for pair in parse_qsl(parts.query) if pair[0] != PARAMETER]
    if outcome != Outcome():
        query.append((PARAMETER, outcomes.add(outcome)))
    return parts._replace(query=urlencode(query)).geturl()


@dataclass
class LatestAction:
    """A double click sends a form twice. The second one gets the result of the first."""

    _lock: Lock = field(default_factory=Lock)
    _form: Hashable = None
    _result: Future[Any] = field(default_factory=Future)
    _expires: float = 0

    def once(self, form: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            is_repeat = form == self._form and (not self._result.done() or time.monotonic() < self._expires)
            if not is_repeat:
                self._form, self._result = form, Future()
            result: Future[T] = self._result
        if not is_repeat:
            try:
                answer = work()
                self._expires = time.monotonic() + DOUBLE_CLICK_SECONDS
                result.set_result(answer)
            except Exception as error:
                self._expires = 0
                result.set_exception(error)
        return result.result()
