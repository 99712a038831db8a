"""A catalogue's rows as page records, and what is stored beside them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from webominer.ingest.cleaning import clean, clean_product
from webominer.ingest.storing import store_pages
from webominer.sources.catalogue.entries import Entry
from webominer.warehouse import rows
from webominer.warehouse.identity.cards import showings
from webominer.warehouse.keys import CATALOGUE, digest
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.identity import card

PAGE_ROWS = 5000
"""A long catalogue is stored as several pages, so that memory does not grow with it."""


def in_pages(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Rows that share an address or a title stay on one page, which shows that they are different offers."""
    if len(entries) <= PAGE_ROWS:
        yield entries
        return
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.product.url or entry.product.title or id(entry)].append(entry)
    chunk: list[Entry] = []
    for group in alike.values():
        for entry in group:
            chunk.append(entry)
            if len(chunk) >= 2 * PAGE_ROWS or (len(chunk) >= PAGE_ROWS and entry is group[-1]):
                yield chunk
                chunk = []
    if chunk:
        yield chunk


def digest_of(entries: Sequence[Entry]) -> str:
    products = (entry.product for entry in entries)
    return digest(
        repr([(one, one.variants, one.specifications, one.reviews) for one in products]).encode(errors="replace")
    )


def as_page(entries: Sequence[Entry], shop: str, at: datetime, source: str) -> PageRecord:
    products = [clean_product(entry.product) for entry in entries]
    return PageRecord(
        shop=clean(shop),
        at=at,
        source=clean(source),
        digest=digest_of(entries),
        kind="list",
        address_key=CATALOGUE,
        listing_key=CATALOGUE,
        products=products,
        showings=showings(products, "list", CATALOGUE),
    )


def offer_ids(connection: Connection, page_id: int) -> list[int]:
    """In the order of the page's rows."""
    query = select(observation.c.offer_id).where(observation.c.page_id == page_id).order_by(observation.c.position)
    return list(connection.scalars(query))


def offers_at(connection: Connection, places: Iterable[tuple[int, int]]) -> set[int]:
    """The offers at these pages and positions."""
    wanted = set(places)
    query = select(*observation.c["page_id", "position", "offer_id"])
    found = rows.where_in(connection, query, observation.c.page_id, {page_id for page_id, _ in wanted})
    return {row.offer_id for row in found if row[:2] in wanted}


def listed_offers() -> rows.AnyQuery:
    """The ids of the offers that came from a catalogue."""
    return select(card.c.offer_id).where(card.c.listing_key == CATALOGUE)


def store_private(
    connection: Connection, at: datetime, by_offer: Mapping[int, Mapping[str, Any]], always: bool = False
) -> None:
    """Costs and the like. Only the latest are kept, unless these `always` win."""
    stored = {
        row.offer_id: row._asdict()
        for row in rows.where_in(connection, select(own_offer), own_offer.c.offer_id, by_offer)
    }
    empty = dict.fromkeys(own_offer.c.keys())
    new = [
        empty | stored.get(offer_id, {}) | clean(dict(private)) | {"offer_id": offer_id, "at": at}
        for offer_id, private in by_offer.items()
        if always or offer_id not in stored or stored[offer_id]["at"] <= at
    ]
    rows.delete_in(connection, own_offer.c.offer_id, [row["offer_id"] for row in new])
    rows.insert(connection, own_offer, new)


def drop_other_readings(
    connection: Connection, source: str, kept: Mapping[tuple[int, datetime], Sequence[int]]
) -> Counter[str]:
    """A file that is corrected, or read with other columns, replaces what it said of the same shop and time."""
    query = select(*page.c["id", "company_id", "at", "digest"]).where(page.c.source == source)
    query = query.where(page.c.address_key == CATALOGUE)
    found = rows.where_in(connection, query, page.c.company_id, {company_id for company_id, _ in kept})
    old = [row for row in found if row.id not in kept.get((row.company_id, row.at), [row.id])]
    if not old:
        return Counter()
    emptied = [replace(as_page([], "", row.at, source), company_id=row.company_id, digest=row.digest) for row in old]
    changes = store_pages(connection, emptied, again=True).changes
    rows.delete_in(connection, page.c.id, [row.id for row in old])
    return changes
