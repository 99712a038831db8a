"""Complete looks at listings: the only evidence that an offer is gone."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from webominer.warehouse import addresses, histories, rows, shops
from webominer.warehouse.identity import ONE_SITTING
from webominer.warehouse.keys import key
from webominer.warehouse.prepared import Prepared
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.identity import card, look

LONGEST = timedelta(hours=36)
"""Pages that were saved further apart than this are not one look."""

Page = rows.AnyRow
Copies = dict[int, dict[datetime, list[Page]]]

_NAMES = "id company_id at url kind products stated_total failure address_key next_key listing_key is_first"
_PAGES = select(*(page.c[name] for name in _NAMES.split()))


def record_look(connection: Connection, page_ids: Iterable[int]) -> Counter[str]:
    """These pages are all of one listing, from its first page to its last."""
    pages = rows.where_in(connection, _PAGES, page.c.id, page_ids)
    if not pages or not all(map(_is_evidence, pages)):
        return Counter()
    return histories.replay(connection, pages[0].company_id, _add_look(connection, pages))


def record_missing(connection: Connection, shop: str, url: str, at: datetime) -> Counter[str]:
    """A product's own page no longer exists."""
    company_id = shops.find(connection, shop)
    if company_id is None:
        return Counter()
    held = _add(connection, company_id, key(addresses.product_address(url)), at, at, url)
    return histories.replay(connection, company_id, held)


def settle_load(connection: Connection, company_id: int, page_ids: Mapping[int, bool]) -> Counter[str]:
    """Record the complete looks among one load's pages of a shop.

    `page_ids` says of each page whether its address is loose.
    """
    pages = [one for one in rows.where_in(connection, _PAGES, page.c.id, page_ids) if one.listing_key is not None]
    query = select(page.c.next_key, page.c.address_key).where(page.c.company_id == company_id).distinct()
    pointers = rows.where_in(connection, query, page.c.next_key, {one.address_key for one in pages})
    led_to = {row.next_key for row in pointers if row.next_key != row.address_key}
    missed: set[int] = set()
    for chain in _complete_chains(_copies(pages, page_ids), led_to):
        missed |= _add_look(connection, chain)
    return histories.replay(connection, company_id, missed)


def _is_evidence(one: Page) -> bool:
    return bool(one.kind == "list" and one.products and not one.failure and one.listing_key is not None)


def _copies(pages: list[Page], is_loose: Mapping[int, bool]) -> Copies:
    """Pages by address and time. Files saved in one sitting that claim one address are parts, not a history."""
    copies: Copies = defaultdict(dict)
    for one in sorted(pages, key=lambda one: one.at):
        last = next(reversed(copies[one.address_key]), None)
        at = last if last and is_loose[one.id] and one.at - last < ONE_SITTING else one.at
        copies[one.address_key].setdefault(at, []).append(one)
    return copies


def _complete_chains(copies: Copies, led_to: set[int]) -> Iterator[list[Page]]:
    """Follow next links from each first page, among the pages nearer in time to it than to its other copies."""
    times = {address: list(by_time) for address, by_time in copies.items()}
    for address in copies.keys() - led_to:
        for start, firsts in copies[address].items():
            if firsts[0].kind != "list" or not all(one.is_first for one in firsts):
                continue
            chain, seen, step = [], {address}, firsts
            while step:
                chain += step
                following = {one.next_key for one in step} - {None}
                if not following:
                    break
                if len(following) > 1 or (target := following.pop()) in seen or target not in times:
                    step = []
                    break
                seen.add(target)
                step = next((copies[target][at] for at in _belonging(times[target], times[address], start)), [])
            if step and all(map(_is_evidence, chain)) and not _falls_short(chain):
                yield chain


def _belonging(candidates: Sequence[datetime], starts: Sequence[datetime], start: datetime) -> list[datetime]:
    near = [at for at in _around(candidates, start) if abs(at - start) <= LONGEST]
    ours = [at for at in near if min(_around(starts, at), key=lambda other: abs(other - at)) == start]
    return sorted(ours, key=lambda at: abs(at - start))


def _around(times: Sequence[datetime], at: datetime) -> Sequence[datetime]:
    position = bisect_left(times, at)
    return times[max(0, position - 1) : position + 1]


def _falls_short(chain: list[Page]) -> bool:
    """Whether the shop states many more products than were found, as on a page that grows when it is scrolled."""
    found, stated = sum(one.products for one in chain), max(one.stated_total or 0 for one in chain)
    return bool(stated > found + max(3, found // 4))


def _add_look(connection: Connection, pages: list[Page]) -> set[int]:
    """Gives the offers that the look may have missed."""
    started, ended = min(one.at for one in pages), max(one.at for one in pages)
    held: set[int] = set()
    for listing_key, url in {
        one.listing_key: one.url for one in sorted(pages, key=lambda one: not one.is_first)[::-1]
    }.items():
        held |= _add(connection, pages[0].company_id, listing_key, started, ended, url)
    if held:
        seen = rows.where_in(
            connection, select(observation.c.offer_id), observation.c.page_id, [one.id for one in pages]
        )
        held -= {row.offer_id for row in seen}
    return held


def _add(
    connection: Connection, company_id: int, listing_key: int, started: datetime, ended: datetime, url: str | None
) -> set[int]:
    """Gives the offers that the listing held before."""
    of_listing = (look.c.company_id == company_id, look.c.listing_key == listing_key)
    if connection.scalar(select(look.c.ended).where(*of_listing, look.c.started == started)):
        return set()
    before = connection.scalar(select(func.max(look.c.started)).where(*of_listing, look.c.ended < started))
    row = {"company_id": company_id, "listing_key": listing_key, "started": started, "ended": ended, "url": url}
    connection.execute(look.insert(), row)
    held = select(card.c.offer_id).where(card.c.company_id == company_id, card.c.listing_key == listing_key)
    held = held.where(card.c.first_seen < started)
    return set(connection.scalars(held.where(card.c.last_seen >= before) if before else held))


def withdraw(connection: Connection, replacements: Mapping[int, Prepared]) -> Counter[str]:
    """Delete the looks that rest on pages which are now read differently."""
    changes: Counter[str] = Counter()
    for old in rows.where_in(connection, _PAGES, page.c.id, replacements):
        new = replacements[old.id]
        if (old.kind, old.next_key, old.failure) == (new.kind, new.next_key, new.failure) and new.products:
            continue
        covering = (look.c.listing_key == old.listing_key, look.c.started <= old.at, look.c.ended >= old.at)
        if connection.execute(look.delete().where(look.c.company_id == old.company_id, *covering)).rowcount:
            held = select(card.c.offer_id).where(
                card.c.company_id == old.company_id, card.c.listing_key == old.listing_key
            )
            changes.update(histories.replay(connection, old.company_id, set(connection.scalars(held))))
    return changes
