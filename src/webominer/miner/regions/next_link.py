"""The address of a listing's following page. Each sign of it votes, and the best address wins."""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from webominer.addresses import PageNumber, has_cursor, listing_path, page_number, same_page
from webominer.miner.regions.next_controls import address_behind, find_controls
from webominer.miner.regions.pagers import Pager, find_pagers, is_in_pager
from webominer.page.content import Content
from webominer.page.tree import Coverage, Spans

VOTES = {
    "rel": 3.0,
    "following number": 3.5,
    "word": 2.0,
    "name": 2.0,
    "arrow": 1.0,
    "more": 1.0,
    "range": -0.5,
    "in pager": 1.5,
    "following address": 1.5,
    "same listing": 0.5,
    "far ahead": -2.0,
    "no page number": -0.5,
}
_ENOUGH = 2.0
_MOST_PAGERS = 10
_BEFORE, _AFTER = 30, 80


def next_link(content: Content, cards: Spans = ()) -> str | None:
    """`cards` are the slices of the page's products, whose own arrows and "more" links lead elsewhere."""
    link = content.document.select_one("link[rel=next i]")
    declared = (content.absolute(link.attr("href")) or "").partition("#")[0] if link else None
    if declared and _plainly_follows(declared, content.url):
        return declared
    pagers = find_pagers(content, Coverage(content, cards))[:_MOST_PAGERS]
    signs: dict[str, set[str]] = {}
    for href, found in [*_candidates(content, cards, pagers), (declared, {"rel"})]:
        address = content.absolute(href)
        if address and not same_page(address, content.url) and _is_on_site(address, content.url):
            signs.setdefault(address.partition("#")[0], set()).update(found)
    here = page_number(content.url)
    more = {address: _signs_of_address(address, here, content.url, pagers) for address in signs}
    votes = {at: sum(VOTES[sign] for sign in signs[at] | found) for at, found in more.items() if found is not None}
    best = max(votes, key=votes.__getitem__, default=None)
    if best is None or votes[best] < _ENOUGH:
        return None
    return declared if declared and declared in votes and _says_the_same(declared, best, content.url) else best


def _plainly_follows(address: str, url: str | None) -> bool:
    """Whether it is this very address with the page number one higher. Nothing on the page could outvote that."""
    if not url or listing_path(address) != listing_path(url) or not _is_on_site(address, url):
        return False
    here, there = page_number(url), page_number(address)
    if there is None or there.is_offset or (here and here.key != there.key):
        return False
    forgotten = {key.lower() for key, _ in _parameters(url) - _parameters(address)}
    return there.number == (here.number + 1 if here else 2) and forgotten <= {there.key}


def _parameters(address: str) -> set[tuple[str, str]]:
    return set(parse_qsl(address.partition("?")[2]))


def _says_the_same(declared: str, visible: str, url: str | None) -> bool:
    """A pager's links often drag a visit's tracking along, while rel=next is clean but may forget the filters."""
    ours, theirs, asked = map(_parameters, (declared, visible, url or ""))
    return ours < theirs and asked & theirs <= ours and page_number(declared) == page_number(visible)


def _candidates(content: Content, cards: Spans, pagers: list[Pager]) -> Iterator[tuple[str | None, set[str]]]:
    """Most of a page's links are in its menus, far from the cards and the page numbers."""
    for pager in pagers:
        yield pager.following, {"following number"}
    spans = [*(cards or [(0, len(content.objects))]), *((pager.box.start, pager.box.end) for pager in pagers)]
    near = Coverage(content, [(start - _BEFORE, end + _AFTER) for start, end in spans])
    in_card = Coverage(content, [(start + 1, end) for start, end in cards])
    for control, signs in find_controls(content, lambda each: near[each.start] > in_card[each.start]).items():
        is_beside = any(pager.box.parent.start <= control.start < pager.box.parent.end for pager in pagers)
        yield address_behind(control), signs | {"in pager"} if is_beside or is_in_pager(control) else signs


def _is_on_site(address: str, url: str | None) -> bool:
    try:
        there, here = (urlsplit(each).hostname for each in (address, url or ""))
    except ValueError:
        return False
    return not there or not here or there.split(".")[-2:] == here.split(".")[-2:]


def _signs_of_address(address: str, here: PageNumber | None, url: str | None, pagers: list[Pager]) -> set[str] | None:
    """None for an address that leads backwards."""
    ahead = [pager.numbers[address] - pager.current for pager in pagers if pager.current and address in pager.numbers]
    if min(ahead, default=1) < 1:
        return None
    signs = {"far ahead"} if min(ahead, default=1) > 1 else set()
    there = page_number(address)
    if there is None:
        is_same_path = url and listing_path(address.partition("?")[0]) == listing_path(url.partition("?")[0])
        return signs | {"same listing" if is_same_path and has_cursor(address) else "no page number"}
    if url and listing_path(address) == listing_path(url):
        signs.add("same listing")
    if here is not None and here.key == there.key:
        step = there.number - here.number
        if step <= 0:
            return signs if ahead else None
        return signs | {"following address" if step == 1 or there.is_offset else "far ahead"}
    return signs | {"following address"} if there.is_offset or there.number <= 2 else signs
