"""Refreshing again and again, for those without cron."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from webominer.crawl.api import crawls, refresh
from webominer.crawl.opening import WarehouseLike
from webominer.crawl.report import CrawlReport
from webominer.errors import UsageError, WebominerError
from webominer.warehouse.times import duration


def interval(every: str | timedelta) -> timedelta:
    if not (length := duration(every, m="minute")):
        raise UsageError("the time between refreshes must be above 0")
    return length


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
    pause = interval(every)
    shops = [shops] if isinstance(shops, str) else list(shops)
    stop = stop or Event()
    due = datetime.now(UTC)
    if wait_first:
        due = min((report.started_at or due for report in crawls(warehouse)), default=due) + pause
    # Short waits against the wall clock, so that a laptop's sleep counts.
    while not stop.wait(min(30.0, max(0.0, (due - datetime.now(UTC)).total_seconds()))):
        if datetime.now(UTC) < due:
            continue
        due = datetime.now(UTC) + pause
        try:
            reports = refresh(warehouse, shops, stop=stop, **options)
        except WebominerError as error:
            if on_error is None or isinstance(error, UsageError):
                raise
            on_error(error)
        else:
            if on_round:
                on_round(reports)
