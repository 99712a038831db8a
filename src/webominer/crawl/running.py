"""Many crawls at once, and those of one host in turn."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass
from threading import Event

from yarl import URL

from webominer.crawl.conclusion import conclude
from webominer.crawl.extractors import Extractors
from webominer.crawl.fetcher import Fetcher
from webominer.crawl.ledger import Ledger
from webominer.crawl.locks import CrawlLocks
from webominer.crawl.options import CrawlOptions
from webominer.crawl.rendering import Renderer
from webominer.crawl.report import CrawlReport
from webominer.crawl.shop_crawl import ShopCrawl
from webominer.crawl.sites import host_key
from webominer.crawl.survey import Survey
from webominer.crawl.visiting import Visitor
from webominer.errors import WebominerError
from webominer.warehouse.database import Database

HOSTS_AT_ONCE = 24

Progress = Callable[[CrawlReport], object]


@dataclass(frozen=True)
class Job:
    url: str
    shop: str | None
    options: CrawlOptions
    restart: bool = False
    keeps_options: bool = True
    """Whether later refreshes use them."""


def by_host(jobs: Sequence[Job]) -> list[list[Job]]:
    hosts = defaultdict[str, list[Job]](list)
    for job in jobs:
        hosts[host_key(URL(job.url))].append(job)
    return list(hosts.values())


class Run:
    def __init__(self, database: Database, extractors: Extractors, progress: Progress | None) -> None:
        self._database = database
        self._extractors = extractors
        self._progress = progress
        self._renderer = Renderer()
        self._locks = CrawlLocks(database)
        self._reports: dict[tuple[str, str], CrawlReport] = {}

    async def all(self, jobs: Sequence[Job], stop: Event | None) -> list[CrawlReport]:
        hosts = asyncio.Semaphore(HOSTS_AT_ONCE)
        tasks = [asyncio.create_task(self._host(same_host, hosts)) for same_host in by_host(jobs)]
        try:
            pending = set(tasks)
            while pending and not (stop and stop.is_set()):
                done, pending = await asyncio.wait(pending, timeout=0.2, return_when=asyncio.FIRST_EXCEPTION)
                for task in done:
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._renderer.close()
            self._locks.close()
        order = {job.url: position for position, job in enumerate(jobs)}
        return sorted(self._reports.values(), key=lambda report: order[report.url])

    async def _host(self, jobs: list[Job], hosts: asyncio.Semaphore) -> None:
        async with hosts, AsyncExitStack() as stack:
            fetcher = None
            for job in jobs:
                ledger = await asyncio.to_thread(Ledger, self._database, job.url, job.shop)
                if fetcher is None or fetcher.settings != job.options.fetching:
                    await asyncio.sleep(fetcher.delay if fetcher else 0)
                    await stack.aclose()
                    opened = Fetcher(job.url, job.options.fetching, public=ledger.target.public or None)
                    fetcher = await stack.enter_async_context(opened)
                with self._locks.hold(ledger.target.id) as is_sole:
                    if is_sole:
                        await self._crawl(job, ledger, fetcher)
                    else:
                        busy = ("another program is crawling it into this warehouse now",)
                        self._report(CrawlReport(shop=ledger.target.shop, url=job.url, status="failed", warnings=busy))

    async def _crawl(self, job: Job, ledger: Ledger, fetcher: Fetcher) -> None:
        await asyncio.to_thread(ledger.begin, job.options, job.restart, job.keeps_options)
        target = ledger.target
        self._report(target.report())
        with closing(Survey(target, job.options)) as survey:
            survey.restore(ledger.entries())
            visitor = Visitor(
                target.shop,
                ledger.settings,
                job.options,
                fetcher,
                self._renderer,
                self._extractors,
                ledger.earlier_copy,
            )
            crawl = ShopCrawl(ledger, survey, visitor, self._report)
            try:
                await crawl.run()
            except BaseException:
                target.status = "stopped"
                with suppress(WebominerError):
                    ledger.mark_stopped()
                self._report(target.report(len(survey.frontier)))
                raise
            await asyncio.to_thread(conclude, ledger, survey, crawl.gave_up)
        self._report(target.report())

    def _report(self, report: CrawlReport) -> None:
        self._reports[report.shop, report.url] = report
        if self._progress:
            self._progress(report)
