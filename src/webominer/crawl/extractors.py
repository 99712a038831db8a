"""Reading fetched pages on every core, away from the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from webominer.crawl.reading import Reading, Task, read_page
from webominer.crawl.responses import FetchError
from webominer.errors import UsageError
from webominer.ingest.workers import Pool, cores

_FEW_PAGES = 10
"""Fewer than this are read sooner than a process starts."""


class Extractors:
    def __init__(self, count: int | None) -> None:
        if count is not None and count < 1:
            raise UsageError("there must be at least one worker")
        self.count = count or cores()
        self._in_process = _FEW_PAGES if count is None else 0
        self._threads = ThreadPoolExecutor(self.count)
        self._pool = Pool(read_page, self.count, _crashed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.__exit__()
        self._threads.shutdown(cancel_futures=True)

    async def read(self, task: Task) -> Reading | FetchError:
        self._in_process -= 1
        work = read_page if self.count == 1 or self._in_process >= 0 else self._pool.run
        return await asyncio.wrap_future(self._threads.submit(work, task))


def _crashed(task: Task) -> Reading | FetchError:
    return FetchError("unreadable", task.response.url, "extraction ran out of memory or was killed")
