"""Many crawls at once, and those of one host in turn."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from threading import Event

from yarl import URL

from webominer import addresses
from webominer.crawl.closing import Closing
from webominer.crawl.crawl_state import CrawlState, RemovedShopError
from webominer.crawl.jobs import Job
from webominer.crawl.locks import CrawlLocks
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.page_reading import Extractors
from webominer.crawl.report import CrawlReport
from webominer.crawl.shop_crawl import ShopCrawl
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.rendering import Renderer
from webominer.ingest.feeds import FeedAdapter
from webominer.warehouse.database import Database

HOSTS_AT_ONCE = 24

Progress = Callable[[CrawlReport], object]


def by_host(jobs: Sequence[Job]) -> list[list[Job]]:
    hosts = defaultdict[str, list[Job]](list)
    for job in jobs:
        hosts[addresses.host(job.url)].append(job)
    return list(hosts.values())


async def side_by_side(works: Sequence[Callable[[], Awaitable[None]]], stop: Event | None) -> None:
    """Run the work of each host until all is done, one fails, or `stop` is set."""
    # Name look-ups use these threads too, and one that hangs must not hold up other shops.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(4 * HOSTS_AT_ONCE))
    hosts = asyncio.Semaphore(HOSTS_AT_ONCE)

    async def in_turn(work: Callable[[], Awaitable[None]]) -> None:
        async with hosts:
            await work()

    tasks = [asyncio.create_task(in_turn(work)) for work in works]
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


class Fetchers:
    """One fetcher at a time for a host, so that its delay holds from one address to the next."""

    def __init__(self, stack: AsyncExitStack) -> None:
        self._stack = stack
        self._last: Fetcher | None = None

    async def for_job(self, job: Job, public: bool | None) -> Fetcher:
        last = self._last
        # A fetcher sends its secrets to one origin.
        if last and (last.settings, last.origin) == (job.options.fetching, URL(job.url).origin()):
            return last
        await asyncio.sleep(last.delay if last else 0)
        await self._stack.aclose()
        self._last = await self._stack.enter_async_context(
            Fetcher(job.url, job.options.fetching, public=public or None)
        )
        return self._last


class Run:
    def __init__(self, database: Database, extractors: Extractors, progress: Progress | None) -> None:
        self._database = database
        self._extractors = extractors
        self._progress = progress
        self._renderer = Renderer()
        self._locks = CrawlLocks(database)
        self._reports: dict[int, CrawlReport] = {}

    async def all(self, jobs: Sequence[Job], stop: Event | None) -> list[CrawlReport]:
        try:
            await side_by_side([partial(self._host, same_host) for same_host in by_host(jobs)], stop)
        finally:
            await self._renderer.close()
            self._locks.close()
        return [self._reports[id(job)] for job in jobs if id(job) in self._reports]

    async def _host(self, jobs: list[Job]) -> None:
        async with AsyncExitStack() as stack:
            fetchers = Fetchers(stack)
            for job in jobs:
                try:
                    state = await asyncio.to_thread(CrawlState, self._database, job)
                    fetcher = await fetchers.for_job(job, state.target.public)
                    with self._locks.hold(state.target.id) as is_sole:
                        if is_sole:
                            await self._crawl(job, state, fetcher)
                        else:
                            self._refuse(
                                job, state.target.shop, "another program is crawling it into this warehouse now"
                            )
                except RemovedShopError as error:
                    self._refuse(job, job.shop or addresses.shop_name(job.url), str(error))

    async def _crawl(self, job: Job, state: CrawlState, fetcher: Fetcher) -> None:
        await asyncio.to_thread(state.begin, job)
        target, report = state.target, partial(self._report, job)
        report(target.report())
        with closing(PageDecisions(target, job.options, state.tracked, FeedAdapter(state.variant_urls))) as decisions:
            decisions.restore(state.entries())
            target.kept_pages = target.pages
            visitor = Visitor(
                target.shop, state.settings, job.options, fetcher, self._renderer, self._extractors, state.earlier_copy
            )
            crawl = ShopCrawl(state, decisions, visitor, report)
            try:
                await crawl.run()
                await Closing(state, decisions, visitor).run(crawl.gave_up)
            except BaseException:
                target.status = "stopped"
                with suppress(WebominerError):
                    state.mark_stopped()
                report(target.report(len(decisions.frontier)))
                state.check_not_removed()
                raise
        report(target.report())

    def _refuse(self, job: Job, shop: str, reason: str) -> None:
        self._report(job, CrawlReport(shop=shop, url=job.url, status="failed", warnings=(reason,)))

    def _report(self, job: Job, report: CrawlReport) -> None:
        self._reports[id(job)] = report
        if self._progress:
            self._progress(report)
