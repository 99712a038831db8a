"""Storing page records: the step that `load`, `crawl`, the mirror and the cluster all take."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext

from sqlalchemy import Connection, select

from webominer.garbage import collector_paused
from webominer.ingest import feeds, wrappers
from webominer.ingest.extraction import Extractor
from webominer.ingest.kept_pages import kept_pages
from webominer.tuples import EXTRACTOR_VERSION
from webominer.warehouse import rows, shops, storing
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import page, page_body
from webominer.warehouse.schema.identity import card
from webominer.warehouse.storing import Stored

__all__ = ["Stored", "store_pages"]


def store_pages(connection: Connection, records: Sequence[PageRecord], again: bool = False) -> Stored:
    """Store pages, and what they teach about their shops' layouts, inside the caller's transaction."""
    records = storing.placed(connection, records)
    upgraded = _read_outdated_pages_again(connection, records) if not again else Counter()
    with collector_paused():
        stored = _store(connection, records, again)
    stored.changes.update(upgraded)
    return stored


def _read_outdated_pages_again(connection: Connection, records: Sequence[PageRecord]) -> Counter[str]:
    """After an upgrade, first read again the kept pages that these are compared with, so that like meets like."""
    read = [one for one in records if one.reader]
    is_outdated = page.c.reader.is_(None) | ~page.c.reader.startswith(f"{EXTRACTOR_VERSION}|")
    kept = select(page.c.company_id, page.c.listing_key).join_from(page_body, page).where(is_outdated).distinct()
    found = rows.where_in(connection, kept, page_body.c.address_key, {one.address_key for one in read})
    products = {showing.sign.url_key for one in read for showing in one.showings} - {None}
    found += rows.where_in(connection, kept.join(card, card.c.page_id == page.c.id), card.c.url_key, products)
    company_ids = {one.company_id for one in read}
    changes: Counter[str] = Counter()
    for company_id, listing_key in {tuple(row) for row in found if row.company_id in company_ids}:
        extractor = Extractor(shops.shop_settings(connection, [company_id], proposed=True))
        of_listing = (page_body.c.company_id == company_id, page.c.listing_key == listing_key, is_outdated)
        for old in map(extractor, kept_pages(lambda: nullcontext(connection), *of_listing)):
            if isinstance(old, PageRecord):
                changes.update(_store(connection, [old], again=True).changes)
    return changes


def _store(connection: Connection, records: Sequence[PageRecord], again: bool) -> Stored:
    for record in records if again else ():
        feeds.fit_as_before(connection, record)
    stored = storing.store(connection, records, again)
    for company_id, pages in stored.written.items():
        wrappers.propose_wrapper(connection, company_id, pages, stored.replaced)
    return stored
