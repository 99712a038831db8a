"""Many crawls at once, and those of one host in turn."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing, suppress
from functools import partial
from itertools import groupby
from threading import Event

from yarl import URL

from webominer import addresses
from webominer.crawl.closing import Closing
from webominer.crawl.crawl_state import CrawlState, RemovedShopError
from webominer.crawl.discovery.key_set import KeySet
from webominer.crawl.jobs import Job
from webominer.crawl.locks import CrawlLocks
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.page_reading import Extractors
from webominer.crawl.report import CrawlReport, refusal
from webominer.crawl.shop_crawl import ShopCrawl
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.fetcher import Fetcher
from webominer.fetch.rendering import Renderer
from webominer.warehouse.database import Database

HOSTS_AT_ONCE = 24

Progress = Callable[[CrawlReport], object]
Work = Callable[[Job, Visitor], Awaitable[None]]


def by_host(jobs: Sequence[Job]) -> list[list[Job]]:
    hosts = defaultdict[str, list[Job]](list)
    for job in jobs:
        hosts[addresses.host(job.url)].append(job)
    return list(hosts.values())


async def work_off(jobs: Sequence[Job], work: Work, workers: int | None, stop: Event | None) -> None:
    """Call `work` for each job, until all are done, one fails, or `stop` is set."""
    # Name look-ups use these threads too, and one that hangs must not hold up other shops.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(4 * HOSTS_AT_ONCE))
    hosts = asyncio.Semaphore(HOSTS_AT_ONCE)

    async def in_turn(of_host: list[Job]) -> None:
        """Jobs share a fetcher where they can, so that its delay holds. It sends its secrets to one origin."""
        delay = 0.0
        async with hosts:
            for _, (*alike,) in groupby(of_host, lambda job: (URL(job.url).origin(), job.options.fetching)):
                await asyncio.sleep(delay)
                async with Fetcher(alike[0].url, alike[0].options.fetching, public=alike[0].public or None) as fetcher:
                    for job in alike:
                        await work(job, Visitor(job.options, fetcher, renderer, extractors))
                    delay = fetcher.delay

    with closing(Extractors(workers)) as extractors:
        async with aclosing(Renderer()) as renderer:
            pending = tasks = {asyncio.create_task(in_turn(of_host)) for of_host in by_host(jobs)}
            try:
                while pending and not (stop and stop.is_set()):
                    done, pending = await asyncio.wait(pending, timeout=0.2, return_when=asyncio.FIRST_EXCEPTION)
                    for task in done:
                        task.result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)


def run_jobs(
    database: Database, jobs: Sequence[Job], workers: int | None, progress: Progress | None, stop: Event | None
) -> list[CrawlReport]:
    reports: dict[Job, CrawlReport] = {}

    def report(job: Job, latest: CrawlReport) -> None:
        reports[job] = latest
        if progress:
            progress(latest)

    async def crawl_unless_busy(job: Job, visitor: Visitor) -> None:
        try:
            state = await asyncio.to_thread(CrawlState, database, job)
            with locks.hold(state.target.id) as is_sole:
                if is_sole:
                    await _crawl(job, state, visitor, partial(report, job))
                else:
                    reason = "another program is crawling it into this warehouse now"
                    report(job, refusal(state.target.shop, job.url, reason))
        except RemovedShopError as error:
            report(job, refusal(job.shop or addresses.shop_name(job.url), job.url, str(error)))

    with closing(CrawlLocks(database)) as locks:
        run_blocking(work_off(jobs, crawl_unless_busy, workers, stop))
    return [reports[job] for job in jobs if job in reports]


async def _crawl(job: Job, state: CrawlState, visitor: Visitor, report: Callable[[CrawlReport], None]) -> None:
    await asyncio.to_thread(state.begin, job)
    target = state.target
    report(target.report())
    visitor.shop, visitor.settings, visitor.earlier_copy = target.shop, state.settings, state.earlier_copy
    with closing(KeySet()) as seen:
        decisions = PageDecisions(state, job.options, seen)
        target.kept_pages = target.pages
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
