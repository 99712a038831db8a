"""The end of a crawl: which looks were complete, what is gone, and what the user should know."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection, func, select

from webominer.addresses import listing_address
from webominer.crawl.crawl_state import CrawlState
from webominer.crawl.entries import Outcome, Role, State
from webominer.crawl.page_decisions import PageDecisions
from webominer.crawl.pagination import walk
from webominer.crawl.scope import PRODUCT, SHOP
from webominer.crawl.target import Target
from webominer.fetch.rendering import HOW_TO_INSTALL
from webominer.ingest import looks, storing
from webominer.warehouse.history.flags import FLAGS
from webominer.warehouse.schema.core import anomaly
from webominer.warehouse.schema.crawl import crawl_page

_LISTING_WARNINGS = 5


def conclude(state: CrawlState, decisions: PageDecisions, gave_up: str | None) -> None:
    target, start = state.target, decisions.start
    assert start
    target.changes += sum(storing.finish(state.database, target.company_id).changes.values())
    cut_short = _record_looks(state)
    with state.database.read() as connection:
        target.products = state.offers_seen(connection)
    troubles = _troubles(state, decisions, gave_up)
    page = crawl_page.c
    twice_missing = page.role == Role.LISTING.value, page.state == State.DEAD.value, ~page.is_listing
    missing = [entry.url for entry in state.entries(*twice_missing)]
    with state.database.write() as connection:
        target.misses = target.misses + 1 if start.outcome == "missing" else 0
        # One 404 may be an accident.
        missing += [target.landed_url or target.url] * (target.scope == PRODUCT and target.misses > 1)
        for url in missing:
            gone = looks.record_missing(connection, target.company_id, url, datetime.now(UTC)).total()
            target.changes += gone
            if not gone and target.scope != PRODUCT:
                cut_short.append(f"{url} no longer exists; the offers that only it showed stay as they were")
        target.warnings = [*troubles, *_flags(connection, target), *cut_short[:_LISTING_WARNINGS]]
        if len(cut_short) > _LISTING_WARNINGS:
            target.warnings.append(f"{len(cut_short) - _LISTING_WARNINGS} more listings were not seen whole")
        target.status = "failed" if not target.products else "partial" if target.failures or gave_up else "done"
        target.message = next(iter(target.warnings), None)
        target.finished_at = datetime.now(UTC)
        state.save_target(connection, target)


def _record_looks(state: CrawlState) -> list[str]:
    """Returns a warning for each listing that was not seen whole."""
    warnings = []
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
            with state.database.write() as connection:
                pages, ending = walk(first, partial(state.entry, connection))
                # A later page that was reached as a mere link shows that the listing goes on.
                if stray := next((page for page in later_pages[listing] if page not in pages), None):
                    warnings.append(f"{first.url} goes on at {stray.url}, but its next link was not recognised")
                    continue
                verdict = looks.record_look(connection, [page.page_id for page in pages if page.page_id], ending)
                state.target.changes += verdict.changes.total()
                state.save_target(connection, state.target)
            warnings += [verdict.problem] if verdict.problem else []
    return warnings


def _troubles(state: CrawlState, decisions: PageDecisions, gave_up: str | None) -> list[str]:
    target, start, options = state.target, decisions.start, decisions.options
    assert start
    troubles = []
    if drawn := decisions.outcomes["needs_browser"]:
        pages = "the shop is" if not target.products else f"{drawn} of its pages are"
        troubles.append(f"{pages} drawn by JavaScript. Add --render, which needs a browser: {HOW_TO_INSTALL}")
    if start.state == State.FAILED and start.outcome != "needs_browser":
        advice = "; if the shop has moved there, crawl that address" if start.outcome == "off_site" else ""
        troubles.append(f"{start.url}: {start.reason}{advice}")
    elif gave_up:
        troubles.append(f"the crawl was cut short: {gave_up}")
    others = (entry for entry in state.entries(crawl_page.c.state == State.FAILED.value) if entry.key != start.key)
    if failed := next(others, None):
        troubles.append(f"{_count(target.failures, 'page')} failed, such as {failed.url}: {failed.reason}")
    is_limited = options.max_pages is not None and target.pages >= options.max_pages
    if is_limited and (left := len(decisions.frontier)):
        troubles.append(f"it stopped at the limit of {_count(target.pages, 'page')}, with {left} still to visit")
    if not target.products and start.state == State.DONE and start.reason:
        troubles.append(f"{start.url} may lack products: {start.reason}")
    if not target.products and not troubles:
        forbidden = f"; robots.txt forbids {_count(decisions.outcomes['robots'], 'page')}" * bool(
            decisions.outcomes["robots"]
        )
        other = "a category's address" if target.scope == SHOP else "the shop's home page"
        troubles.append(
            f"no products were found on {_count(target.pages, 'page')}{forbidden}. "
            f"Try {other}, or see why with `webominer explain URL`"
        )
    if decisions.outcomes[Outcome.UNLISTED]:
        troubles.append("some products are on no list that was read; --details reads their own pages")
    return troubles


def _flags(connection: Connection, target: Target) -> list[str]:
    raised = select(anomaly.c.flag, func.count()).group_by(anomaly.c.flag)
    raised = raised.where(anomaly.c.company_id == target.company_id, anomaly.c.at >= target.started_at)
    return [
        f"{_count(number, 'price')} {FLAGS[flag]}: flagged, and not counted as changes"
        for flag, number in connection.execute(raised)
    ]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
