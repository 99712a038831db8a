"""Asking a product's own page whether the shop still has it."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, case, exists, func, literal, select

from webominer import addresses
from webominer.crawl.entries import State, address_key
from webominer.crawl.page_reading import Reading
from webominer.crawl.target import Target
from webominer.fetch.responses import FetchError
from webominer.ingest import looks
from webominer.tuples import Product
from webominer.warehouse.identity.cards import words
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.rows import upsert
from webominer.warehouse.schema.core import observation, offer, page
from webominer.warehouse.schema.crawl import crawl_offer, crawl_page
from webominer.warehouse.schema.identity import card, look

NOT_FOUND = "the page says that it was not found"

MOST_ASKED = 200
"""In one crawl of one address."""

_NO_LISTING = 0


class KnownOffer(NamedTuple):
    id: int
    url: str
    title: str | None
    sku: str | None
    gone: bool
    listing: int | None = None
    """The key of the first page of a listing that showed it."""


_OFFERS = select(*offer.c[*KnownOffer._fields[:-1]])


def absence(known: KnownOffer, result: Reading | FetchError) -> str | None:
    """How the answer for the product's address shows that it is no longer sold. None if it does not show that."""
    if isinstance(result, FetchError):
        return result.reason if result.kind == "missing" else None
    record = result.record
    if record is None:
        return None
    if record.not_found:
        return NOT_FOUND
    if not result.is_redirected or addresses.same_product_page(known.url, result.url):
        return None
    landed = result.url.partition("?")[0]
    if record.kind == "detail" and record.products:
        return None if is_same_product(known, record.products[0]) else f"it redirects to another product, {landed}"
    # A login, a choice of country or a maintenance notice says nothing about the product.
    is_above = addresses.segments(result.url) == addresses.segments(known.url)[: len(addresses.segments(result.url))]
    is_catalogue = record.kind == "list" and any(how.is_main for how in record.provenances)
    is_notice = re.search(r"maint|wartung|offline|closed|password|log-?in|queue", result.url, re.IGNORECASE)
    is_sound = not is_notice and record.failure in (None, "loads_more")
    return f"it redirects to {landed}" if is_sound and (is_catalogue or is_above) else None


def is_same_product(known: KnownOffer, shown: Product) -> bool:
    """For a page that a product's address redirects to. Shops change a product's address, and also replace it."""
    titles = {"".join(words(title)) for title in (known.title, shown.title)}
    return bool(known.sku and known.sku == shown.sku) or len(titles) == 1


def tracked_offer(connection: Connection, target: Target) -> KnownOffer | None:
    """The product that the address showed when it was last read."""
    url = target.landed_url or target.url
    query = _OFFERS.join(observation, observation.c.offer_id == offer.c.id)
    query = query.join(page, page.c.id == observation.c.page_id).where(page.c.company_id == target.company_id)
    query = query.where(page.c.address_key == address_key(url), page.c.kind == "detail", observation.c.position == 0)
    row = connection.execute(query.order_by(page.c.at.desc()).limit(1)).first()
    return KnownOffer(*row)._replace(url=row.url or url) if row else None


def remember_offers(connection: Connection, target: Target) -> None:
    """Note the offers on the pages of the address's latest crawl, each with one listing that showed it."""
    entry = crawl_page.c
    listing = func.max(case((page.c.kind == "list", func.coalesce(entry.listing, entry.key))))
    seen = select(literal(target.id), observation.c.offer_id, func.coalesce(listing, _NO_LISTING))
    seen = seen.select_from(crawl_page).join(page, page.c.id == entry.page_id).join(observation)
    seen = seen.where(entry.target_id == target.id).group_by(observation.c.offer_id)
    names = ["target_id", "offer_id", "listing"]
    connection.execute(upsert(connection, crawl_offer, names).from_select(names, seen))


def unseen_offers(connection: Connection, target: Target) -> list[KnownOffer]:
    """Those that earlier crawls of the address saw and this one has neither seen nor settled, the most urgent first."""
    own, entry = crawl_offer.c, crawl_page.c
    is_failed = entry.target_id == target.id, entry.state == State.FAILED.value
    query = (
        _OFFERS.add_columns(own.listing)
        .join(crawl_offer)
        .where(own.target_id == target.id, ~offer.c.gone, offer.c.url.is_not(None))
        .where(offer.c.last_seen < target.started_at, own.asked_at.is_(None) | (own.asked_at < target.started_at))
        # A listing that fails today will be back, and a failing shop needs no more requests.
        .where(own.listing.not_in(select(func.coalesce(entry.listing, entry.key)).where(*is_failed)))
        .order_by(own.absence.is_(None), own.asked_at.nulls_first(), offer.c.id)
    )
    by_address = {row.url: KnownOffer(*row) for row in connection.execute(query)}
    return [known for url, known in by_address.items() if not addresses.is_home(url)]


def is_missed_by_look(connection: Connection, target: Target, known: KnownOffer) -> bool:
    """Whether this crawl saw the whole of a listing that showed the offer on its last visit."""
    looked_at = select(look.c.listing_key).where(
        look.c.company_id == target.company_id, look.c.started >= target.started_at
    )
    listed = select(func.max(card.c.last_seen), func.max(offer.c.last_seen)).join(offer, offer.c.id == card.c.offer_id)
    listed = listed.where(offer.c.id == known.id, card.c.role == "list", card.c.listing_key.in_(looked_at))
    on_listing, anywhere = connection.execute(listed).one()
    return on_listing is not None and anywhere - on_listing < SAME_VISIT


def record_answer(
    connection: Connection, target: Target, known: KnownOffer, sign: str | None, is_unlisted: bool = False
) -> int:
    """Returns the number of changes. `is_unlisted` says that its listing was seen whole without it, or is deleted.

    One sign of absence may be an accident. So it needs that evidence, or the same sign in the crawl before.
    """
    own, now = crawl_offer.c, datetime.now(UTC)
    row = own.target_id == target.id, own.offer_id == known.id
    not_seen_since = exists().where(offer.c.id == own.offer_id, offer.c.last_seen < own.asked_at)
    is_earlier = own.asked_at < target.started_at
    since = connection.scalar(select(own.asked_at).where(*row, own.absence == sign, not_seen_since, is_earlier))
    since = target.started_at if is_unlisted else since
    answer = {"target_id": target.id, "offer_id": known.id, "absence": sign, "asked_at": now}
    connection.execute(upsert(connection, crawl_offer, answer), answer | {"listing": _NO_LISTING})
    return looks.record_missing(connection, target.company_id, known.url, now, since).total() if sign and since else 0
