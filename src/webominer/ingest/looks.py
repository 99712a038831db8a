"""Recording what a load or a crawl has shown to be gone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from webominer import addresses
from webominer.ingest.complete_look import Ending, ListingPage, why_incomplete
from webominer.ingest.page_chains import chains
from webominer.warehouse import rows, shops
from webominer.warehouse.history import looks
from webominer.warehouse.history.evidence import OWN_KEY
from webominer.warehouse.history.observations import Look
from webominer.warehouse.history.replay import replay
from webominer.warehouse.keys import key
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.identity import card

__all__ = ["Ending", "Verdict", "record_gone", "record_load", "record_look", "record_missing"]

_NAMES = "id company_id at url kind products stated_total failure address_key next_key listing_key is_first reader"
_PAGES = select(*page.c[*_NAMES.split()])


class Verdict(NamedTuple):
    changes: Counter[str]
    problem: str | None
    """Why the look is not complete."""


def record_look(connection: Connection, page_ids: Sequence[int], ending: Ending) -> Verdict:
    """Judge a listing's stored pages, given in the order of their next links."""
    found = {one.id: one for one in rows.where_in(connection, _PAGES, page.c.id, page_ids)}
    pages = [found[page_id] for page_id in page_ids if page_id in found]
    if not pages or pages[0].kind != "list":
        return Verdict(Counter(), None)
    shops.lock(connection, [pages[0].company_id])
    missed, problem = _judge(connection, pages, ending)
    return Verdict(replay(connection, pages[0].company_id, missed), problem)


def record_load(connection: Connection, company_id: int, page_ids: Mapping[int, bool]) -> Counter[str]:
    """Judge every listing among one load's pages of a shop. `page_ids` says of each whether its address is loose."""
    pages = [one for one in rows.where_in(connection, _PAGES, page.c.id, page_ids) if one.listing_key is not None]
    query = select(page.c.next_key, page.c.address_key).where(page.c.company_id == company_id).distinct()
    pointers = rows.where_in(connection, query, page.c.next_key, {one.address_key for one in pages})
    later_pages = {row.next_key for row in pointers if row.next_key != row.address_key}
    shops.lock(connection, [company_id])
    missed: dict[int, datetime] = {}
    for chain, ending in sorted(chains(pages, page_ids, later_pages), key=lambda found: found[0][0].at):
        for offer_id, at in _judge(connection, chain, ending)[0].items():
            missed[offer_id] = min(at, missed.get(offer_id, at))
    return replay(connection, company_id, missed)


def record_missing(
    connection: Connection, company_id: int, url: str, at: datetime, since: datetime | None = None
) -> Counter[str]:
    """A product's own page no longer shows it. `since` is the time of an earlier sign that it was missing."""
    return _record_own(connection, company_id, {key(addresses.product_address(url)): url}, at, since)


def record_gone(connection: Connection, offer_ids: Iterable[int], at: datetime) -> Counter[str]:
    """A catalogue states that these offers are gone."""
    by_shop: defaultdict[int, dict[int, str | None]] = defaultdict(dict)
    query = select(card.c.company_id, OWN_KEY)
    for company_id, own_key in rows.where_in(connection, query, card.c.offer_id, offer_ids):
        by_shop[company_id][own_key] = None
    counts: Counter[str] = Counter()
    for company_id, own_keys in sorted(by_shop.items()):
        counts.update(_record_own(connection, company_id, own_keys, at))
    return counts


def _record_own(
    connection: Connection, company_id: int, urls: Mapping[int, str | None], at: datetime, since: datetime | None = None
) -> Counter[str]:
    shops.lock(connection, [company_id])
    missed: dict[int, datetime] = {}
    for own_key, url in urls.items():
        missed |= looks.add(connection, company_id, Look(at, since or at, own_key, version=0), url, is_own_page=True)
    return replay(connection, company_id, missed)


def _judge(connection: Connection, pages: list[rows.AnyRow], ending: Ending) -> tuple[dict[int, datetime], str | None]:
    """Store the look if it is complete, and give the offers that it may have missed."""
    listed: defaultdict[int, set[int]] = defaultdict(set)
    seen = observation.c
    query = select(seen.page_id, seen.offer_id).join(card, card.c.id == seen.card_id).where(card.c.role == "list")
    for row in rows.where_in(connection, query, seen.page_id, [one.id for one in pages if one.kind == "list"]):
        listed[row.page_id].add(row.offer_id)
    judged = [
        ListingPage(one.url, one.is_first, frozenset(listed[one.id]), one.stated_total, one.failure) for one in pages
    ]
    if pages[0].products and not judged[0].offers:
        return {}, None  # only carousels, which are no listing
    if problem := why_incomplete(judged, ending):
        return {}, problem
    started, ended = min(one.at for one in pages), max(one.at for one in pages)
    version = int((pages[0].reader or "0").partition("|")[0])
    held: dict[int, datetime] = {}
    for listing_key, url in {one.listing_key: one.url for one in reversed(pages)}.items():
        held |= looks.add(connection, pages[0].company_id, Look(ended, started, listing_key, version), url)
    shown = set().union(*listed.values())
    return {offer_id: at for offer_id, at in held.items() if offer_id not in shown}, None
