"""Many crawls at once, and those of one host in turn."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass
from threading import Event

from webominer import addresses
from webominer.crawl.crawl_state import CrawlState
from webominer.crawl.locks import CrawlLocks
from webominer.crawl.options import CrawlOptions
from webominer.crawl.outcome import conclude
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.page_reading import Extractors
from webominer.crawl.report import CrawlReport
from webominer.crawl.shop_crawl import ShopCrawl
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.rendering import Renderer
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
        hosts[addresses.host(job.url)].append(job)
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
                state = await asyncio.to_thread(CrawlState, self._database, job.url, job.shop)
                if fetcher is None or fetcher.settings != job.options.fetching:
                    await asyncio.sleep(fetcher.delay if fetcher else 0)
                    await stack.aclose()
                    opened = Fetcher(job.url, job.options.fetching, public=state.target.public or None)
                    fetcher = await stack.enter_async_context(opened)
                with self._locks.hold(state.target.id) as is_sole:
                    if is_sole:
                        await self._crawl(job, state, fetcher)
                    else:
                        busy = ("another program is crawling it into this warehouse now",)
                        self._report(CrawlReport(shop=state.target.shop, url=job.url, status="failed", warnings=busy))

    async def _crawl(self, job: Job, state: CrawlState, fetcher: Fetcher) -> None:
        await asyncio.to_thread(state.begin, job.options, job.restart, job.keeps_options)
        target = state.target
        self._report(target.report())
        with closing(PageDecisions(target, job.options)) as decisions:
            decisions.restore(state.entries())
            visitor = Visitor(
                target.shop,
                state.settings,
                job.options,
                fetcher,
                self._renderer,
                self._extractors,
                state.earlier_copy,
            )
            crawl = ShopCrawl(state, decisions, visitor, self._report)
            try:
                await crawl.run()
            except BaseException:
                target.status = "stopped"
                with suppress(WebominerError):
                    state.mark_stopped()
                self._report(target.report(len(decisions.frontier)))
                raise
            await asyncio.to_thread(conclude, state, decisions, crawl.gave_up)
        self._report(target.report())

    def _report(self, report: CrawlReport) -> None:
        self._reports[report.shop, report.url] = report
        if self._progress:
            self._progress(report)
