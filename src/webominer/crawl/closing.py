"""What a crawl does once its frontier is spent: it judges the looks, asks own pages, and audits."""

import asyncio
import math
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from webominer.addresses import listing_address
from webominer.crawl import own_pages
from webominer.crawl.auditing import templates
from webominer.crawl.auditing.auditor import PAGES_PER_CRAWL, Auditor
from webominer.crawl.auditing.verdict import Verdict
from webominer.crawl.crawl_state import Batch, CrawlState
from webominer.crawl.discovery.pagination import walk
from webominer.crawl.discovery.scope import FEED
from webominer.crawl.entries import Role, State, product_key
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.page_reading import Reading
from webominer.crawl.visitor import Visitor
from webominer.crawl.warnings import troubles
from webominer.fetch.responses import FetchError
from webominer.ingest import looks
from webominer.ingest.loader import finish_shop
from webominer.output.text import counted
from webominer.warehouse.history.flags import flag_notes
from webominer.warehouse.schema.crawl import crawl_page

_LISTING_WARNINGS = 5
_ERRORS_IN_A_ROW = 3


class Closing:
    def __init__(self, state: CrawlState, decisions: PageDecisions, visitor: Visitor) -> None:
        self._state, self._target = state, state.target
        self._decisions, self._visitor = decisions, visitor
        self._warnings: list[str] = []
        self._settled_listings: set[int] = set()
        """Those that were seen whole, or that the shop no longer has."""

    async def run(self, gave_up: str | None) -> None:
        target, fetcher = self._target, self._visitor.fetcher
        requests_before = fetcher.requests
        if target.scope != FEED:
            await asyncio.to_thread(self._judge_looks)
        is_gone = await asyncio.to_thread(self._judge_tracked_product)
        found = [] if is_gone else await asyncio.to_thread(troubles, self._state, self._decisions, gave_up)
        if not gave_up and not self._decisions.tracked:
            await self._ask_own_pages()
            if self._decisions.options.audit:
                await self._audit()
        target.requests += fetcher.requests - requests_before
        if not is_gone and not target.products:
            target.status = "failed"
        else:
            target.status = "partial" if not is_gone and (target.failures or gave_up) else "done"
        await asyncio.to_thread(self._save, [*found, *fetcher.warnings])

    def _save(self, first_warnings: list[str]) -> None:
        target = self._target
        with self._state.database.write(shared=True) as connection:
            warnings = [*first_warnings, *flag_notes(connection, target.company_id), *self._warnings, *target.warnings]
            target.warnings = list(dict.fromkeys(warnings))
            target.message = next(iter(target.warnings), None)
            target.finished_at = datetime.now(UTC)
            self._state.save_target(connection, target)

    def _judge_looks(self) -> None:
        state, target, page = self._state, self._target, crawl_page.c
        target.changes += sum(finish_shop(state.database, target.company_id).changes.values())
        problems = self._record_looks()
        if self._settled_listings:  # so the shop as a whole is up
            self._settled_listings.update(
                entry.key for entry in state.entries(page.state == State.DEAD.value, page.role == Role.LISTING.value)
            )
        twice_missing = page.role == Role.LISTING.value, page.state == State.DEAD.value, ~page.is_listing
        problems += [f"{entry.url} no longer exists" for entry in state.entries(*twice_missing)]
        self._warnings += problems[:_LISTING_WARNINGS]
        if len(problems) > _LISTING_WARNINGS:
            self._warnings.append(f"{len(problems) - _LISTING_WARNINGS} more listings were not seen whole")
        with state.database.write(shared=True) as connection:
            target.products = state.offers_seen(connection)
            own_pages.remember_offers(connection, target)

    def _record_looks(self) -> list[str]:
        """Returns a warning for each listing that was not seen whole."""
        state, warnings = self._state, []
        listings = list(state.entries(crawl_page.c.is_listing, crawl_page.c.state == State.DONE.value))
        later_pages = defaultdict(list)
        for entry in listings:
            listing, is_first = listing_address(entry.url)
            if entry.products and not is_first:
                later_pages[listing].append(entry)
        for first in listings:
            listing, is_first = listing_address(first.url)
            if not first.products:
                warnings.append(f"{first.url} listed products before, and shows none now")
            elif is_first:
                with state.database.write(shared=True) as connection:
                    pages, ending = walk(first, partial(state.entry, connection))
                    # A later page that was reached as a mere link shows that the listing goes on.
                    if stray := next((page for page in later_pages[listing] if page not in pages), None):
                        warnings.append(f"{first.url} goes on at {stray.url}, but its next link was not recognised")
                        continue
                    verdict = looks.record_look(connection, [page.page_id for page in pages if page.page_id], ending)
                    self._target.changes += verdict.changes.total()
                    state.save_target(connection, self._target)
                if verdict.problem is None and len(first.card_keys) > 1:
                    self._settled_listings.add(first.key)
                # A limit of pages has its own warning, and a platform's feed only adds to the lists.
                is_limited = ending is looks.Ending.NOT_FOLLOWED and self._pages_left() <= 0
                if verdict.problem and first.role != Role.FEED and not is_limited:
                    warnings.append(verdict.problem)
        return warnings

    def _judge_tracked_product(self) -> bool:
        """Whether the one product that the address stands for is gone."""
        tracked, start = self._decisions.tracked, self._decisions.start
        if tracked is None or start is None:
            return False
        sign = start.reason if start.outcome == "missing" else None
        with self._state.database.write(shared=True) as connection:
            gone = own_pages.record_answer(connection, self._target, tracked, sign)
        self._target.changes += gone
        if not (sign and (gone or tracked.gone)):
            return False
        self._target.failures = 0
        self._warnings.append(f"{start.url}: the product is gone ({sign})")
        return True

    async def _ask_own_pages(self) -> None:
        """For the offers of a deleted or emptied category, of a carousel, or behind a "Load more" button."""
        target, options = self._target, self._decisions.options
        if any(list(getattr(options, name)) != target.options.get(name, []) for name in ("include", "exclude")):
            return  # this one refresh leaves some lists out on purpose
        with self._state.database.read() as connection:
            unseen = own_pages.unseen_offers(connection, target)
        unseen, most = [known for known in unseen if self._visitor.may_read(known.url)], own_pages.MOST_ASKED
        if len(unseen) > most and self._pages_left() > 0:
            self._warnings.append(f"{len(unseen):,} offers were on no list this time; each crawl checks {most}")
        errors = 0
        for known in unseen[:most]:
            if self._pages_left() <= 0 or errors >= _ERRORS_IN_A_ROW:
                break
            answer = await self._visitor.read(known.url)
            target.pages += 1
            is_error = isinstance(answer, FetchError) and answer.kind not in ("missing", "robots", "redirects")
            errors = errors + 1 if is_error else 0
            await asyncio.to_thread(self._take_answer, known, answer)

    def _take_answer(self, known: own_pages.KnownOffer, answer: Reading | FetchError) -> None:
        sign = own_pages.absence(known, answer)
        if not sign and isinstance(answer, Reading) and answer.record and answer.record.kind == "detail":
            batch = Batch({0: answer.record}, [(None, answer.warc)] if answer.warc else [])
            self._state.save(batch, self._target)
        with self._state.database.write(shared=True) as connection:
            is_unlisted = known.listing in self._settled_listings
            is_unlisted = is_unlisted or own_pages.is_missed_by_look(connection, self._target, known)
            if is_unlisted and isinstance(answer, FetchError) and answer.kind == "redirects":
                sign = answer.reason  # some shop programs send a withdrawn product's page to itself
            self._target.changes += own_pages.record_answer(connection, self._target, known, sign, is_unlisted)

    async def _audit(self) -> None:
        target, database = self._target, self._state.database
        with database.read() as connection:
            seen = templates.templates_of(connection, target.company_id, target.id)
            due = templates.due(connection, target.company_id, seen, target.started_at)
        auditor = Auditor(database, target.company_id, self._visitor, self._stored_page)
        for template in due:
            row = await auditor.audit(template, min(PAGES_PER_CRAWL, self._pages_left()))
            if row is None:
                break
            if row["verdict"] in (Verdict.CORRECTED, Verdict.FAILED, Verdict.OVERRULED):
                cards = counted(row["corrected"] or row["cards"], "offer")
                self._warnings.append(f"{row['url']}: {row['note']} ({cards})")

    def _stored_page(self, url: str) -> int | FetchError | None:
        with self._state.database.read() as connection:
            entry = self._state.entry(connection, product_key(url))
        if entry and entry.state in (State.DEAD, State.FAILED):
            return FetchError(entry.outcome or "status", url, entry.reason or "")
        return entry.page_id if entry else None

    def _pages_left(self) -> float:
        return (self._decisions.options.max_pages or math.inf) - self._target.pages
