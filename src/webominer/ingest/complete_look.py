"""The one rule for whether a listing was seen whole. Only then can its missing offers be called gone."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

_SHORT_PAGE = 0.8  # of the page before it


class Ending(StrEnum):
    """What came after the last page that had new products."""

    LAST_PAGE = "has no next link"
    NOT_FOLLOWED = "was not read"
    FAILED = "failed"
    MISSING = "does not exist"
    EMPTY = "has no products"
    LOOP = "repeats an earlier page"


class ListingPage(NamedTuple):
    url: str | None
    is_first: bool
    offers: frozenset[int]
    """Those of its main list."""
    stated_total: int | None = None
    failure: str | None = None


def why_incomplete(pages: Sequence[ListingPage], ending: Ending) -> str | None:
    """None for a complete look. `pages` are in the order of their next links."""
    first = pages[0]
    if not first.is_first:
        return f"{first.url} is not the first page of its listing"
    for page in pages:
        if page.failure or not page.offers:
            return f"{page.url} may lack products ({(page.failure or 'none were found').replace('_', ' ')})"
    found = len(frozenset().union(*(page.offers for page in pages)))
    stated = max(page.stated_total or 0 for page in pages)
    # Many pagers offer a next page for ever, so other evidence may show the end.
    all_found = 0 < stated <= found and ending not in (Ending.FAILED, Ending.NOT_FOLLOWED)
    is_short = len(pages) > 1 and len(pages[-1].offers) < _SHORT_PAGE * len(pages[-2].offers)
    if not (ending is Ending.LAST_PAGE or all_found or (is_short and ending in (Ending.EMPTY, Ending.LOOP))):
        count = f", with {found} of {stated} products" if stated else ""
        return f"{first.url} was cut short{count}: the page after {pages[-1].url} {ending}"
    return f"{first.url} states {stated} products, and {found} were found" if found < stated else None
