"""When a host may be asked next."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

REQUESTS_AT_ONCE = 4
"""To a host with no delay. With one, requests go singly."""


class Pace:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._last_answer = float("-inf")
        self._paused_until = float("-inf")
        self._queue = asyncio.Lock()
        self._slots = asyncio.Semaphore(REQUESTS_AT_ONCE)

    def pause(self, seconds: float) -> None:
        """Hold back every request, not only the one that was refused."""
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._queue if self.delay else self._slots:
            while (wait := max(self._last_answer + self.delay, self._paused_until) - monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                self._last_answer = monotonic()
