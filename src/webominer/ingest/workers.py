"""Running a function over many items on every core.

loky's workers need no `__main__` guard in the user's script, and work in a notebook.
"""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from threading import Lock, Thread
from typing import Any, Generic, Self, TypeVar

import loky

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 12  # chunks for each worker, enough to keep it busy while the parent stores a batch

_function: Callable[[Any], Any]


def cores() -> int:
    return int(loky.cpu_count())


class Pool(Generic[Item, Result]):
    """Worker processes, started at first use. `crashed` gives the result for an item that kills its worker."""

    def __init__(self, function: Callable[[Item], Result], count: int, crashed: Callable[[Item], Result]) -> None:
        self._count = count
        self._crashed = crashed
        self._shared, self._spare = _Executor(function, count), _Executor(function, 1)
        self._one_at_a_time = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._shared.close()
        self._spare.close()

    def run(self, item: Item) -> Result:
        """Wait for one result. Threads may call this side by side."""
        return self._results([item], self._shared.submit([item]))[0]

    def map(self, chunks: Iterable[list[Item]]) -> Iterator[Result]:
        """Results in the items' order."""
        running: deque[tuple[list[Item], Future[list[Result]]]] = deque()
        for chunk in chunks:
            running.append((chunk, self._shared.submit(chunk)))
            while running and (running[0][1].done() or len(running) > _AHEAD * self._count):
                yield from self._results(*running.popleft())
        while running:
            yield from self._results(*running.popleft())

    def _results(self, chunk: list[Item], future: Future[list[Result]]) -> list[Result]:
        try:
            return future.result()
        except BrokenExecutor:  # one dead worker fails all that was under way
            return [self._alone(item) for item in chunk]

    def _alone(self, item: Item) -> Result:
        with self._one_at_a_time:
            try:
                return self._spare.submit([item]).result()[0]  # type: ignore[no-any-return]
            except BrokenExecutor:
                return self._crashed(item)


class _Executor:
    """A loky executor that is replaced when it breaks."""

    def __init__(self, function: Callable[[Any], Any], count: int) -> None:
        self._options = {"max_workers": count, "initializer": _start, "initargs": (function, os.getpid())}
        self._executor: Any = None
        self._is_closed = False
        self._lock = Lock()

    def submit(self, chunk: list[Any]) -> Future[list[Any]]:
        with self._lock:
            while not self._is_closed:
                self._executor = self._executor or loky.ProcessPoolExecutor(**self._options)
                try:
                    return self._executor.submit(_run, chunk)  # type: ignore[no-any-return]
                except BrokenExecutor:
                    self._executor = None
        raise RuntimeError("the workers were stopped")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._executor:
                self._executor.shutdown(kill_workers=True)


def _start(function: Callable[[Any], Any], parent: int) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent alone
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def _run(chunk: list[Any]) -> list[Any]:
    return [_function(item) for item in chunk]
