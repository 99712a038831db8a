"""Crawling on a cluster. A host belongs to one task, so its delay holds."""

import math
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import distributed

from webominer.api.warehouse import Warehouse
from webominer.cluster.client import connected, threads
from webominer.crawl.api import crawls, follow_up
from webominer.crawl.jobs import Job, new_jobs, with_stored_options
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.report import CrawlReport
from webominer.crawl.runner import HOSTS_AT_ONCE, Progress, by_host, run_jobs
from webominer.crawl.sku_links import with_skus

_POLL_SECONDS = 0.5


def crawl(
    warehouse: WarehouseLike,
    urls: str | Iterable[str],
    cluster: str | distributed.Client,
    *,
    shop: str | None = None,
    skus: Iterable[tuple[str, str]] = (),
    own_shop: str | None = None,
    restart: bool = False,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
    **options: Any,
) -> list[CrawlReport]:
    """As `webominer.crawl.crawl`. The workers write to the warehouse, so each must be able to reach it."""
    jobs = new_jobs(urls, shop, restart, options)
    began = datetime.now(UTC)
    with (
        opened(warehouse) as store,
        connected(cluster) as client,
        with_stored_options(store._database, with_skus(store, jobs, skus, own_shop)) as ready,
    ):
        order = {job.url: position for position, job in enumerate(ready)}
        hosts = by_host(ready)
        count = min(len(hosts), max(threads(client), math.ceil(len(hosts) / HOSTS_AT_ONCE)))
        shares = [[job for host in hosts[first::count] for job in host] for first in range(count)]
        halt = distributed.Event(f"webominer-stop-{uuid4()}", client)
        futures = [
            client.submit(_crawl_share, store._database.location, share, began, halt.name, pure=False)
            for share in shares
        ]
        try:
            while not all(future.done() for future in futures) and not (stop and stop.is_set()):
                time.sleep(_POLL_SECONDS)
                for report in crawls(store) if progress else ():
                    if progress and report.url in order and (report.finished_at or began) >= began:
                        progress(report)
        finally:
            if not all(future.done() for future in futures):
                halt.set()
        reports = [report for share in client.gather(futures) for report in share]
        return follow_up(store, sorted(reports, key=lambda report: order[report.url]))


def _crawl_share(location: str, jobs: list[Job], began: datetime, halt_name: str) -> list[CrawlReport]:
    """Dask runs this again if its worker dies. Then finished shops are left, and the others resume."""
    halt, stop = distributed.Event(halt_name, distributed.get_client()), threading.Event()
    if halt.is_set():
        return []
    with Warehouse(location, create=False) as store, ThreadPoolExecutor(1) as thread:
        urls = {job.url for job in jobs}
        finished = [each for each in crawls(store) if each.url in urls and (each.finished_at or began) > began]
        left = [job for job in jobs if job.url not in {report.url for report in finished}]
        running = thread.submit(run_jobs, store._database, left, 1, None, stop)
        while not running.done():
            time.sleep(_POLL_SECONDS)
            if halt.is_set():
                stop.set()
        return [*finished, *running.result()]
