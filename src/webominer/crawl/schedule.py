"""Refreshing again and again, for those without cron."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from webominer.crawl.commands import crawls, refresh
from webominer.crawl.opening import WarehouseLike
from webominer.crawl.report import CrawlReport
from webominer.errors import UsageError, WebominerError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_PART = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*((?:second|sec|minute|min|hour|day|week)s?|[smhdw])\s*")


def parse_interval(text: str) -> timedelta:
    """Read "6h", "90m", "1d" or "1h30m"."""
    spelled = text.strip().lower()
    seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in _PART.findall(spelled))
    if _PART.sub("", spelled) or not 0 < seconds < 10**9:
        raise UsageError(f"{text!r} is not a length of time such as 30m, 6h or 1d")
    return timedelta(seconds=seconds)


def refresh_every(
    warehouse: WarehouseLike,
    every: str | timedelta,
    shops: str | Iterable[str] = (),
    *,
    stop: Event | None = None,
    on_round: Callable[[list[CrawlReport]], object] | None = None,
    on_error: Callable[[WebominerError], object] | None = None,
    wait_first: bool = False,
    **options: Any,
) -> None:
    """Call `refresh` until `stop` is set: now, or with `wait_first` when the oldest crawl is `every` old.

    With `on_error`, a round that fails as a whole (a lost database, a full disk) does not end the schedule.
    """
    interval = parse_interval(every) if isinstance(every, str) else every
    shops = [shops] if isinstance(shops, str) else list(shops)
    stop = stop or Event()
    due = datetime.now(UTC)
    if wait_first:
        due = min((report.started_at or due for report in crawls(warehouse)), default=due) + interval
    # Short waits against the wall clock, so that a laptop's sleep counts.
    while not stop.wait(min(30.0, max(0.0, (due - datetime.now(UTC)).total_seconds()))):
        if datetime.now(UTC) < due:
            continue
        due = datetime.now(UTC) + interval
        try:
            reports = refresh(warehouse, shops, stop=stop, **options)
        except WebominerError as error:
            if on_error is None or isinstance(error, UsageError):
                raise
            on_error(error)
        else:
            if on_round:
                on_round(reports)
