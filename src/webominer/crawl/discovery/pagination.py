"""Following a listing from page to page."""

from collections.abc import Callable, Iterable

from webominer import addresses
from webominer.crawl.discovery.links import Link
from webominer.crawl.entries import Entry, Outcome, State
from webominer.ingest.looks import Ending

MOST_PAGES = 5_000
"""Of one listing."""


def numbered_next(url: str, links: Iterable[Link]) -> str | None:
    """A link to this listing's next page by number, for pagers in which the miner saw no next link."""
    numbered = addresses.page_number(url)
    wanted = numbered.number + 1 if numbered and numbered.is_certain else 2
    candidates = (link.url for link in links if link.page_number == wanted)
    return next(
        (each for each in candidates if addresses.listing_address(each)[0] == addresses.listing_address(url)[0]), None
    )


def walk(first: Entry, entry_of: Callable[[int], Entry | None]) -> tuple[list[Entry], Ending]:
    """A listing's stored pages in the order of their next links, and what came after the last."""
    pages: list[Entry] = []
    visited: set[int] = set()
    page: Entry | None = first
    while page and page.key not in visited and page.outcome in (Outcome.NEW, Outcome.KNOWN, Outcome.ALIAS):
        visited.add(page.key)
        pages += [page] * (page.outcome != Outcome.ALIAS)
        if page.next_key is None:
            return pages, Ending.LAST_PAGE
        page = entry_of(page.next_key)
    if page is None or page.state in (State.QUEUED, State.SKIPPED):
        return pages, Ending.NOT_FOLLOWED
    if page.outcome == Outcome.END:
        return pages, Ending.LAST_PAGE
    if page.key in visited or page.outcome == Outcome.REPEAT:
        return pages, Ending.LOOP
    if page.state == State.DEAD:
        return pages, Ending.MISSING
    return pages, Ending.EMPTY if page.outcome == Outcome.BARREN and page.state == State.DONE else Ending.FAILED
