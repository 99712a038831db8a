"""Following a listing from page to page, and judging whether it was seen whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from webominer import addresses
from webominer.addresses import listing_address
from webominer.crawl.entries import Entry, Outcome, State
from webominer.crawl.links import Link

MOST_PAGES = 5_000
"""Of one listing."""

_WITH_PRODUCTS = (Outcome.NEW, Outcome.KNOWN)


def numbered_next(url: str, links: Iterable[Link]) -> str | None:
    """A link to this listing's next page by number, for pagers in which the miner saw no next link."""
    numbered = addresses.page_number(url)
    wanted = numbered.number + 1 if numbered and numbered.is_certain else 2
    candidates = [link.url for link in links if link.page_number == wanted]
    own = addresses.page_address(addresses.without_page_number(url)) if candidates else None
    return next(
        (each for each in candidates if addresses.page_address(addresses.without_page_number(each)) == own), None
    )


@dataclass(frozen=True)
class Look:
    page_ids: list[int]
    is_complete: bool
    warning: str | None = None


def look_at(first: Entry, entry_of: Callable[[int], Entry | None]) -> Look:
    """Walk a listing's pages as the crawl found them. In doubt, the look is not complete."""
    if not listing_address(first.url)[1]:
        return Look([], False)
    sizes: list[int] = []
    page_ids: list[int] = []
    visited: set[int] = set()
    cards: set[int] = set()
    page: Entry | None = first
    while page and page.key not in visited:
        if page.outcome in _WITH_PRODUCTS and page.page_id is not None:
            if page.reason:
                return Look(page_ids, False, f"{page.url} may lack products: {page.reason}")
            sizes.append(len(page.card_keys))
            page_ids.append(page.page_id)
            cards.update(page.card_keys)
        elif page.outcome != Outcome.ALIAS:
            break
        visited.add(page.key)
        if page.next_key is None:
            return _against_total(first, page_ids, len(cards))
        page = entry_of(page.next_key)

    if page is None:
        return Look(page_ids, False, f"{first.url} has more pages, which were not followed")
    if page.state == State.QUEUED:
        return Look(page_ids, False)
    # Many pagers offer a next page for ever. A loop or an empty page is the end only with other evidence for that.
    loops = page.key in visited or page.outcome == Outcome.REPEAT
    all_found = first.stated_total is not None and len(cards) >= first.stated_total
    ends_short = len(sizes) > 1 and sizes[-1] < 0.8 * sizes[-2]
    if all_found and page.state != State.FAILED:
        return Look(page_ids, True)
    if ends_short and (loops or (page.outcome == Outcome.BARREN and page.state == State.DONE)):
        return _against_total(first, page_ids, len(cards))
    ending = "repeats an earlier page" if loops else f"failed ({page.reason})" if page.reason else "has no products"
    found = f", with {len(cards)} of {first.stated_total} products" if first.stated_total else ""
    return Look(page_ids, False, f"{first.url} was cut short{found}: its page {page.url} {ending}")


def unless_strays(look: Look, first: Entry, later_pages: Iterable[Entry]) -> Look:
    """A later page that was reached as a mere link shows that the listing goes on where no next link was seen."""
    stray = next((page for page in later_pages if page.page_id not in look.page_ids), None)
    if look.is_complete and stray:
        return Look(look.page_ids, False, f"{first.url} goes on at {stray.url}, but its next link was not recognised")
    return look


def _against_total(first: Entry, page_ids: list[int], found: int) -> Look:
    if first.stated_total and found < first.stated_total:
        return Look(page_ids, False, f"{first.url} states {first.stated_total} products, and {found} were found")
    return Look(page_ids, True)
