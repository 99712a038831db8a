"""What the user should know about a crawl, in plain words."""

import re

from webominer.crawl.crawl_state import CrawlState
from webominer.crawl.discovery.scope import SHOP
from webominer.crawl.entries import Outcome, State
from webominer.crawl.page_decisions import PageDecisions
from webominer.fetch.rendering import HOW_TO_INSTALL
from webominer.output.text import counted
from webominer.warehouse.schema.crawl import crawl_page


def troubles(state: CrawlState, decisions: PageDecisions, gave_up: str | None) -> list[str]:
    target, start, options = state.target, decisions.start, decisions.options
    assert start
    found = []
    if drawn := decisions.outcomes["needs_browser"]:
        pages = "the shop is" if not target.products else f"{drawn} of its pages are"
        found.append(f"{pages} drawn by JavaScript. Add --render, which needs a browser: {HOW_TO_INSTALL}")
    if start.state == State.FAILED and start.outcome != "needs_browser":
        advice = "; if the shop has moved there, crawl that address" if start.outcome == "off_site" else ""
        found.append(f"{start.url}: {_plainly(start.reason)}{advice}")
    elif gave_up:
        found.append(f"the crawl was cut short: {gave_up}")
    others = (entry for entry in state.entries(crawl_page.c.state == State.FAILED.value) if entry.key != start.key)
    if failed := next(others, None):
        found.append(f"{counted(target.failures, 'page')} failed, such as {failed.url}: {_plainly(failed.reason)}")
    is_limited = options.max_pages is not None and target.pages >= options.max_pages
    if is_limited and (left := len(decisions.frontier)):
        found.append(f"it stopped at the limit of {counted(target.pages, 'page')}, with {left} still to visit")
    if not target.products and start.state == State.DONE and start.reason:
        found.append(f"{start.url} may lack products: {start.reason}")
    if not target.products and not found:
        by_robots = decisions.outcomes["robots"]
        forbidden = f"; robots.txt forbids {counted(by_robots, 'page')}" if by_robots else ""
        other = "a category's address" if target.scope == SHOP else "the shop's home page"
        found.append(
            f"no products were found on {counted(target.pages, 'page')}{forbidden}. "
            f"Try {other}, or see why with `webominer explain URL`"
        )
    if decisions.frontier.is_cut:
        found.append("the shop has more links than a crawl can hold, so products may be missing; crawl its categories")
    if decisions.outcomes[Outcome.UNLISTED]:
        found.append("some products are on no list that was read; --details reads their own pages")
    if target.kept_pages:
        found.append(
            f"it resumed the crawl of {target.started_at:%Y-%m-%d %H:%M} UTC and kept the prices of the "
            f"{counted(target.kept_pages, 'page')} read then; restart it to read every page again"
        )
    return found


def _plainly(reason: str | None) -> str:
    is_server_error = re.fullmatch(r"HTTP 5\d\d", reason or "")
    return f"{reason}: the site has a fault or is overloaded; try again later" if is_server_error else str(reason)
