"""Crawling as programs see it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from sqlalchemy import select, update

from webominer.api.warehouse import Warehouse
from webominer.crawl.entries import State
from webominer.crawl.jobs import job_again, new_jobs, overrides_for, with_stored_options
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.report import CrawlReport, refusal
from webominer.crawl.runner import Progress, run_jobs
from webominer.crawl.sku_links import link_waiting, with_skus
from webominer.crawl.target import Target, stored_targets
from webominer.errors import WebominerError
from webominer.output.rows import Rows
from webominer.warehouse.schema.core import company
from webominer.warehouse.schema.crawl import crawl_page, crawl_target
from webominer.warehouse.shops import require

_SILENCE = timedelta(minutes=20)
"""A crawl that has stored nothing for this long was killed."""


def crawl(
    warehouse: WarehouseLike,
    urls: str | Iterable[str],
    *,
    shop: str | None = None,
    skus: Iterable[tuple[str, str]] = (),
    own_shop: str | None = None,
    restart: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
    **options: Any,
) -> list[CrawlReport]:
    """Store the catalogue, the category or the product at each address, and check the alerts.

    `options` are max_pages, details, include, exclude, render, images, mirror, audit, and the fields of
    `FetchSettings`. `skus` are pairs of a SKU of `own_shop` and one of the addresses, whose offers are then linked.
    An unfinished crawl is resumed unless `restart` is true. A shop that fails does not raise: see its report.
    """
    jobs = new_jobs(urls, shop, restart, options)
    with (
        opened(warehouse) as store,
        with_stored_options(store._database, with_skus(store, jobs, skus, own_shop)) as ready,
    ):
        return follow_up(store, run_jobs(store._database, ready, workers, progress, stop))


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

    Those given here replace them for this once. A private header or a cookie goes to one site only.
    """
    jobs, refused = [], []
    with opened(warehouse, create=False) as store:
        targets = _targets(store, shops)
        for target, overrides in zip(targets, overrides_for(targets, options, bool(shops)), strict=True):
            try:
                with store._read() as connection:
                    jobs.append(job_again(connection, target, overrides, restart))
            except WebominerError as error:
                refused.append(_refuse(store, target, str(error)))
        return follow_up(store, [*run_jobs(store._database, jobs, workers, progress, stop), *refused])


def crawls(warehouse: WarehouseLike) -> list[CrawlReport]:
    """The latest crawl of each address."""
    with opened(warehouse, create=False) as store:
        targets = _targets(store, ())
    for target in targets:
        if target.status == "running" and datetime.now(UTC) - target.active_at > _SILENCE:
            target.status = "stopped"
    return [target.report() for target in targets]


def failures(warehouse: WarehouseLike, shop: str | None = None) -> Rows:
    """The pages that the latest crawls could not read, dead links last: shop, url, kind, reason and at."""
    page = crawl_page.c
    query = select(company.c.name.label("shop"), page.url, page.outcome.label("kind"), page.reason, page.at)
    query = query.select_from(crawl_page.join(crawl_target).join(company)).order_by(page.state.desc(), page.at)
    query = query.where(page.state.in_([State.FAILED.value, State.DEAD.value]))
    with opened(warehouse, create=False) as store, store._read() as connection:
        found = connection.execute(query if shop is None else query.where(company.c.id == require(connection, shop)))
        return Rows(map(dict, found.mappings()), found.keys())


def follow_up(store: Warehouse, reports: list[CrawlReport]) -> list[CrawlReport]:
    """Link the user's SKUs and check the alerts. Messages that could not be sent are named in the last report."""
    reports = link_waiting(store, reports)
    errors = store.check_alerts().errors
    if errors and reports:
        reports[-1] = replace(reports[-1], warnings=(*reports[-1].warnings, *errors))
    return reports


def _targets(store: Warehouse, shops: str | Iterable[str]) -> list[Target]:
    names = [shops] if isinstance(shops, str) else list(shops)
    with store._read() as connection:
        ids = {require(connection, name): name for name in names}
        targets = stored_targets(connection, *[crawl_target.c.company_id.in_(ids)] * bool(ids))
    if uncrawled := ids.keys() - {target.company_id for target in targets}:
        raise WebominerError(f"{ids[min(uncrawled)]} has not been crawled; start with `webominer crawl URL`")
    return targets


def _refuse(store: Warehouse, target: Target, reason: str) -> CrawlReport:
    """The reason is stored, so that the shop's health shows an address that is no longer refreshed."""
    state = {"status": "failed", "message": reason, "warnings": [reason], "active_at": datetime.now(UTC)}
    row = crawl_target.c.id == target.id, crawl_target.c.finished_at.is_not(None)
    with store._write() as connection:
        connection.execute(update(crawl_target).where(*row).values(state))
    return refusal(target.shop, target.url, reason)
