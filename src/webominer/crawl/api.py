"""Crawling as programs see it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from sqlalchemy import select

from webominer.api.warehouse import Warehouse
from webominer.crawl.entries import State, address_key
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.options import CrawlOptions
from webominer.crawl.page_reading import Extractors
from webominer.crawl.report import CrawlReport
from webominer.crawl.runner import Job, Progress, Run
from webominer.crawl.target import Target, stored_targets
from webominer.errors import UsageError, WebominerError
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.rendering import require_browser
from webominer.fetch.sites import start_address
from webominer.warehouse.schema.crawl import crawl_page
from webominer.warehouse.shops import checked_name

_SILENCE = timedelta(minutes=20)
"""A crawl that has stored nothing for this long was killed."""


def crawl(
    warehouse: WarehouseLike,
    urls: str | Iterable[str],
    *,
    shop: str | None = None,
    restart: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
    **options: Any,
) -> list[CrawlReport]:
    """Store the catalogue, the category or the product at each address, and check the alerts.

    `options` are max_pages, details, include, exclude, render, images, mirror, and the fields of `FetchSettings`.
    An unfinished crawl is resumed unless `restart` is true. A shop that fails does not raise: see its report.
    """
    jobs = jobs_for(urls, shop, restart, options)
    with opened(warehouse) as store:
        return with_alerts(store, run_jobs(store, jobs, workers, progress, stop))


def refresh(
    warehouse: WarehouseLike,
    shops: str | Iterable[str] = (),
    *,
    restart: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
    **options: Any,
) -> list[CrawlReport]:
    """Crawl again every address of these shops (by default of all), with its stored options.

    Those given here replace them for this once.
    """
    CrawlOptions.of(**options)
    jobs, refused = [], []
    with opened(warehouse, create=False) as store:
        for target in _targets(store, shops):
            try:
                restored = CrawlOptions.restore(target.options, options)
                if restored.render:
                    require_browser()
                jobs.append(Job(target.url, target.shop, restored, restart, keeps_options=not options))
            except WebominerError as error:
                refused.append(CrawlReport(shop=target.shop, url=target.url, status="failed", warnings=(str(error),)))
        return with_alerts(store, [*run_jobs(store, jobs, workers, progress, stop), *refused])


def crawls(warehouse: WarehouseLike) -> list[CrawlReport]:
    """The latest crawl of each address."""
    with opened(warehouse, create=False) as store:
        targets = _targets(store, ())
    for target in targets:
        if target.status == "running" and datetime.now(UTC) - target.active_at > _SILENCE:
            target.status = "stopped"
    return [target.report() for target in targets]


def failures(warehouse: WarehouseLike, shop: str | None = None) -> list[dict[str, Any]]:
    """The pages that the latest crawls could not read, dead links last: shop, url, kind, reason and at."""
    page = crawl_page.c
    query = select(page.target_id, page.url, page.outcome, page.reason, page.at).order_by(page.state.desc(), page.at)
    with opened(warehouse, create=False) as store:
        shops = {target.id: target.shop for target in _targets(store, ()) if shop in (None, target.shop)}
        with store._read() as connection:
            rows = connection.execute(query.where(page.state.in_([State.FAILED.value, State.DEAD.value]))).all()
    return [
        {"shop": shops[target_id], "url": url, "kind": kind, "reason": reason, "at": at}
        for target_id, url, kind, reason, at in rows
        if target_id in shops
    ]


def jobs_for(urls: str | Iterable[str], shop: str | None, restart: bool, given: dict[str, Any]) -> list[Job]:
    options = CrawlOptions.of(**given)
    starts = {address_key(url): url for url in map(start_address, [urls] if isinstance(urls, str) else urls)}
    if not starts:
        raise UsageError("name a shop's address, such as https://shop.example/")
    if options.render:
        require_browser()
    return [Job(url, None if shop is None else checked_name(shop), options, restart) for url in starts.values()]


def run_jobs(
    store: Warehouse, jobs: Sequence[Job], workers: int | None, progress: Progress | None, stop: Event | None
) -> list[CrawlReport]:
    with Extractors(workers) as extractors:
        return run_blocking(Run(store._database, extractors, progress).all(jobs, stop))


def with_alerts(store: Warehouse, reports: list[CrawlReport]) -> list[CrawlReport]:
    """Check the alerts. Messages that could not be sent are named in the last report."""
    errors = store.check_alerts().errors
    if errors and reports:
        reports[-1] = replace(reports[-1], warnings=(*reports[-1].warnings, *errors))
    return reports


def _targets(store: Warehouse, shops: str | Iterable[str]) -> list[Target]:
    names = {shops} if isinstance(shops, str) else set(shops)
    with store._read() as connection:
        targets = stored_targets(connection)
    if unknown := names - {target.shop for target in targets}:
        raise WebominerError(f"no shop named {min(unknown)!r} has been crawled; `webominer shops` lists the shops")
    return [target for target in targets if target.shop in names or not names]
