"""Recording what a load or a crawl has shown to be gone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from webominer import addresses
from webominer.ingest.complete_look import Ending, ListingPage, why_incomplete
from webominer.ingest.page_chains import chains
from webominer.warehouse import rows
from webominer.warehouse.history import derived_tables, looks
from webominer.warehouse.keys import key
from webominer.warehouse.schema.core import observation, offer, page
from webominer.warehouse.schema.identity import card

__all__ = ["Ending", "Verdict", "record_load", "record_look", "record_missing", "unseen_offers"]

_NAMES = "id company_id at url kind products stated_total failure address_key next_key listing_key is_first"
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
    missed, problem = _judge(connection, pages, ending)
    return Verdict(derived_tables.replay(connection, pages[0].company_id, missed), problem)


def record_load(connection: Connection, company_id: int, page_ids: Mapping[int, bool]) -> Counter[str]:
    """Judge every listing among one load's pages of a shop. `page_ids` says of each whether its address is loose."""
    pages = [one for one in rows.where_in(connection, _PAGES, page.c.id, page_ids) if one.listing_key is not None]
    query = select(page.c.next_key, page.c.address_key).where(page.c.company_id == company_id).distinct()
    pointers = rows.where_in(connection, query, page.c.next_key, {one.address_key for one in pages})
    later_pages = {row.next_key for row in pointers if row.next_key != row.address_key}
    missed: set[int] = set()
    for chain, ending in chains(pages, page_ids, later_pages):
        missed |= _judge(connection, chain, ending)[0]
    return derived_tables.replay(connection, company_id, missed)


def record_missing(connection: Connection, company_id: int, url: str, at: datetime) -> Counter[str]:
    """A product's own page no longer shows it."""
    held = looks.add(connection, company_id, key(addresses.product_address(url)), at, at, url)
    return derived_tables.replay(connection, company_id, held)


def unseen_offers(connection: Connection, company_id: int, since: datetime) -> list[str]:
    """The addresses of the shop's current offers that were not seen since then, the latest seen first."""
    query = select(offer.c.url).where(offer.c.company_id == company_id, ~offer.c.gone, offer.c.last_seen < since)
    urls: Iterable[str | None] = connection.scalars(query.order_by(offer.c.last_seen.desc(), offer.c.id))
    return [url for url in dict.fromkeys(urls) if url and not addresses.is_home(url)]


def _judge(connection: Connection, pages: list[rows.AnyRow], ending: Ending) -> tuple[set[int], str | None]:
    """Store the look if it is complete, and give the offers that it may have missed."""
    listed: defaultdict[int, set[int]] = defaultdict(set)
    seen = observation.c
    query = select(seen.page_id, seen.offer_id).join(card, card.c.id == seen.card_id).where(card.c.role == "list")
    for row in rows.where_in(connection, query, seen.page_id, [one.id for one in pages if one.kind == "list"]):
        listed[row.page_id].add(row.offer_id)
    judged = [
        ListingPage(one.url, one.is_first, frozenset(listed[one.id]), one.stated_total, one.failure) for one in pages
    ]
    if problem := why_incomplete(judged, ending):
        return set(), problem
    started, ended = min(one.at for one in pages), max(one.at for one in pages)
    held: set[int] = set()
    for listing_key, url in {one.listing_key: one.url for one in reversed(pages)}.items():
        held |= looks.add(connection, pages[0].company_id, listing_key, started, ended, url)
    return held.difference(*listed.values()), None
