"""Reading fetched pages on every core, away from the event loop."""

import asyncio
import pickle
from concurrent.futures import ThreadPoolExecutor
from queue import LifoQueue
from typing import Self

from webominer.crawl.reading import Reading, Task, read_page
from webominer.crawl.responses import FetchError
from webominer.errors import UsageError
from webominer.warehouse.workers import Worker, cores

_FEW_PAGES = 10
"""Fewer than this are read sooner than a process starts."""


class Extractors:
    def __init__(self, count: int | None) -> None:
        if count is not None and count < 1:
            raise UsageError("there must be at least one worker")
        self.count = count or cores()
        self._in_process = _FEW_PAGES if count is None else 0
        self._threads = ThreadPoolExecutor(self.count)
        self._workers = [Worker(pickle.dumps(read_page)) for _ in range(self.count)]
        # Last in, first out: a slow crawl then starts one process only.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    async def read(self, task: Task) -> Reading | FetchError:
        self._in_process -= 1
        work = read_page if self.count == 1 or self._in_process >= 0 else self._in_worker
        return await asyncio.wrap_future(self._threads.submit(work, task))

    def _in_worker(self, task: Task) -> Reading | FetchError:
        worker = self._idle.get()
        try:
            results: list[Reading | FetchError] | None = worker.run([task]) or worker.run([task])
        finally:
            self._idle.put(worker)
        reason = "extraction ran out of memory or was killed"
        return results[0] if results else FetchError("unreadable", task.response.url, reason)
