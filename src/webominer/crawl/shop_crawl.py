"""The loop of one crawl: pages are fetched and read side by side, judged in turn, and stored in batches."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from time import monotonic

from webominer.crawl.crawl_state import Batch, CrawlState
from webominer.crawl.discovery.scope import FEED, SHOP
from webominer.crawl.entries import Entry, Role, State, address_key
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.page_reading import Reading
from webominer.crawl.report import CrawlReport
from webominer.crawl.visitor import Visitor
from webominer.fetch.pacing import REQUESTS_AT_ONCE
from webominer.fetch.responses import FetchError
from webominer.ingest.catalogues import store_feed
from webominer.sources.snapshot import Snapshot

_BATCH_SECONDS = 0.5
_BATCH_PAGES = 50
_FAILURES_IN_A_ROW = 8
_BOT_CHECKS = 3


class ShopCrawl:
    def __init__(
        self, state: CrawlState, decisions: PageDecisions, visitor: Visitor, progress: Callable[[CrawlReport], None]
    ) -> None:
        self.gave_up: str | None = None
        """Why the shop was left before its frontier was spent."""
        self._state, self._target = state, state.target
        self._decisions, self._visitor, self._progress = decisions, visitor, progress
        self._visits: dict[asyncio.Task[Reading | FetchError], Entry] = {}
        self._batch = Batch()
        self._saving: asyncio.Task[int] | None = None
        self._saved_at = monotonic()
        self._failures_in_a_row = 0
        self._requests_before = visitor.fetcher.requests - self._target.requests

    async def run(self) -> None:
        """Until the frontier or the page limit is spent. If cancelled, it stores what it has read."""
        try:
            await self._start()
            while self._launch() or self._try_feeds():
                done, _ = await asyncio.wait(self._visits, timeout=_BATCH_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                for visit in [each for each in self._visits if each in done]:
                    self._take_in(self._visits.pop(visit), visit.result())
                is_due = monotonic() - self._saved_at > _BATCH_SECONDS and self._decisions.frontier.changed
                if is_due or len(self._batch.pages) >= _BATCH_PAGES:
                    await self._save()
        finally:
            for visit in self._visits:
                visit.cancel()
            await asyncio.gather(*self._visits, return_exceptions=True)
            await self._save()
            await self._saved()

    async def _start(self) -> None:
        """The first page goes alone, since it settles the scope."""
        decisions, fetcher = self._decisions, self._visitor.fetcher
        if decisions.start is None:
            decisions.start = Entry(address_key(self._target.url), self._target.url, Role.START)
            decisions.frontier.add(decisions.start)
        decisions.start.url = self._target.url
        if decisions.start.state == State.QUEUED and (start := decisions.take()):
            result = await self._visitor.visit(start)
            if isinstance(result, Reading) and result.catalogue:
                result = await asyncio.to_thread(self._store_catalogue, result.catalogue)
            self._take_in(start, result)
        self._target.public = fetcher.site.public
        if self._target.scope == SHOP and self._target.landed_url and not self.gave_up:
            robots = await fetcher.robots(self._target.landed_url)
            origin = "/".join(self._target.landed_url.split("/")[:3])
            named = robots.sitemaps or ["/sitemap.xml"]
            decisions.outlinks.add_sitemaps(origin + url if url.startswith("/") else url for url in named)

    def _store_catalogue(self, snapshot: Snapshot) -> Reading | FetchError:
        report = store_feed(self._state.database, snapshot, self._target.company_id)
        for warning in report.warnings:
            self._decisions.warn(warning)
        if not report.products:
            return FetchError("unreadable", self._target.url, next(iter(report.failures), "it holds no products"))
        for failure in report.failures:
            self._decisions.warn(failure)
        self._target.products, self._target.changes = report.products, sum(report.changes.values())
        self._target.failures += len(report.failures)
        self._decisions.set_scope(FEED, snapshot.url or self._target.url)
        return Reading(snapshot.url or self._target.url)

    def _try_feeds(self) -> bool:
        """A shop whose pages show no products may have a platform's feed, although nothing names it."""
        if self._target.scope == SHOP and self._target.landed_url and not self._target.products:
            self._decisions.outlinks.add_feeds(self._target.landed_url, None)
        return self._launch()

    def _launch(self) -> bool:
        """Start as many visits as may be open, and say whether any is."""
        # Under a delay the network is the only wait, and each choice is better for knowing the page before.
        at_once = 1 if self._visitor.fetcher.delay else REQUESTS_AT_ONCE + self._visitor.extractors.count
        most = self._decisions.options.max_pages
        if most is not None:
            at_once = min(at_once, most - self._target.pages)
        while len(self._visits) < at_once and not self.gave_up and (entry := self._decisions.take()):
            self._visits[asyncio.create_task(self._visitor.visit(entry))] = entry
        return bool(self._visits)

    def _take_in(self, entry: Entry, result: Reading | FetchError) -> None:
        entry.at = datetime.now(UTC)
        if isinstance(result, FetchError):
            self._decisions.failed(entry, result)
        else:
            if self._decisions.read(entry, result) and result.record:
                self._batch.pages[entry.key] = result.record
            if result.warc:
                self._batch.records.append((entry.key if entry.state == State.DONE else None, result.warc))
        if entry.role != Role.IMAGE:
            self._consider_giving_up(entry)

    def _consider_giving_up(self, entry: Entry) -> None:
        if entry.state == State.DONE:
            self._failures_in_a_row = 0
        elif entry.state == State.FAILED:
            self._failures_in_a_row += 1
        is_refused = entry.role == Role.START and entry.outcome in ("bot_check", "robots_unreachable")
        if is_refused or entry.outcome == "busy" or self._decisions.outcomes["bot_check"] >= _BOT_CHECKS:
            self.gave_up = self.gave_up or entry.reason
        elif self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            self.gave_up = self.gave_up or f"{_FAILURES_IN_A_ROW} pages in a row failed, the last with: {entry.reason}"

    async def _save(self) -> None:
        """Hand the batch to a thread, once the one before is in."""
        await self._saved()
        batch, self._batch = self._batch, Batch()
        batch.take_entries(self._decisions.frontier.changed)
        self._target.requests = self._visitor.fetcher.requests - self._requests_before
        self._saving = asyncio.create_task(asyncio.to_thread(self._state.save, batch, replace(self._target)))
        self._saved_at = monotonic()
        self._progress(self._target.report(len(self._decisions.frontier)))

    async def _saved(self) -> None:
        if self._saving:
            # A failed save stays here, and fails every later one: no batch may commit without those before it.
            self._target.changes += await asyncio.shield(self._saving)
            self._saving = None
