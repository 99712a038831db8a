"""The end of a crawl: which looks were complete, what is gone, and what the user should know."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection, func, select

from webominer.addresses import listing_address
from webominer.crawl.entries import Outcome, Role, State
from webominer.crawl.ledger import Ledger
from webominer.crawl.pagination import look_at, unless_strays
from webominer.crawl.rendering import HOW_TO_INSTALL
from webominer.crawl.scope import PRODUCT, SHOP
from webominer.crawl.survey import Survey
from webominer.crawl.target import Target
from webominer.ingest import looks, storing
from webominer.warehouse.history.flags import FLAGS
from webominer.warehouse.schema.core import anomaly
from webominer.warehouse.schema.crawl import crawl_page

_LISTING_WARNINGS = 5


def conclude(ledger: Ledger, survey: Survey, gave_up: str | None) -> None:
    target, start = ledger.target, survey.start
    assert start
    target.changes += sum(storing.finish(ledger.database, target.company_id).changes.values())
    cut_short = _record_looks(ledger)
    with ledger.database.read() as connection:
        target.products = ledger.offers_seen(connection)
    troubles = _troubles(ledger, survey, gave_up)
    page = crawl_page.c
    twice_missing = page.role == Role.LISTING.value, page.state == State.DEAD.value, ~page.is_listing
    missing = [entry.url for entry in ledger.entries(*twice_missing)]
    with ledger.database.write() as connection:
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
        ledger.save_target(connection, target)


def _record_looks(ledger: Ledger) -> list[str]:
    """Returns a warning for each listing that was not seen whole."""
    warnings = []
    listings = crawl_page.c.is_listing, crawl_page.c.state == State.DONE.value
    later_pages = defaultdict(list)
    for entry in ledger.entries(*listings):
        listing, is_first = listing_address(entry.url)
        if entry.products and not is_first:
            later_pages[listing].append(entry)
    for first in ledger.entries(*listings):
        if not first.products:
            warnings.append(f"{first.url} listed products before, and shows none now")
            continue
        with ledger.database.write() as connection:
            look = look_at(first, partial(ledger.entry, connection))
            look = unless_strays(look, first, later_pages[listing_address(first.url)[0]])
            if look.is_complete:
                ledger.target.changes += looks.record_look(
                    connection, look.page_ids, looks.Ending.LAST_PAGE
                ).changes.total()
                ledger.save_target(connection, ledger.target)
        warnings += [look.warning] if look.warning else []
    return warnings


def _troubles(ledger: Ledger, survey: Survey, gave_up: str | None) -> list[str]:
    target, start, options = ledger.target, survey.start, survey.options
    assert start
    troubles = []
    if drawn := survey.outcomes["needs_browser"]:
        pages = "the shop is" if not target.products else f"{drawn} of its pages are"
        troubles.append(f"{pages} drawn by JavaScript. Add --render, which needs a browser: {HOW_TO_INSTALL}")
    if start.state == State.FAILED and start.outcome != "needs_browser":
        advice = "; if the shop has moved there, crawl that address" if start.outcome == "off_site" else ""
        troubles.append(f"{start.url}: {start.reason}{advice}")
    elif gave_up:
        troubles.append(f"the crawl was cut short: {gave_up}")
    others = (entry for entry in ledger.entries(crawl_page.c.state == State.FAILED.value) if entry.key != start.key)
    if failed := next(others, None):
        troubles.append(f"{_count(target.failures, 'page')} failed, such as {failed.url}: {failed.reason}")
    is_limited = options.max_pages is not None and target.pages >= options.max_pages
    if is_limited and (left := len(survey.frontier)):
        troubles.append(f"it stopped at the limit of {_count(target.pages, 'page')}, with {left} still to visit")
    if not target.products and start.state == State.DONE and start.reason:
        troubles.append(f"{start.url} may lack products: {start.reason}")
    if not target.products and not troubles:
        forbidden = f"; robots.txt forbids {_count(survey.outcomes['robots'], 'page')}" * bool(
            survey.outcomes["robots"]
        )
        other = "a category's address" if target.scope == SHOP else "the shop's home page"
        troubles.append(
            f"no products were found on {_count(target.pages, 'page')}{forbidden}. "
            f"Try {other}, or see why with `webominer explain URL`"
        )
    if survey.outcomes[Outcome.UNLISTED]:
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
