"""Storing page records, and what follows once a shop's pages are in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

from sqlalchemy import Connection, select

from webominer.garbage import collector_paused
from webominer.ingest import wrappers
from webominer.ingest.extraction import Extractor
from webominer.ingest.kept_pages import kept_pages
from webominer.ingest.report import LoadReport
from webominer.tuples import EXTRACTOR_VERSION
from webominer.warehouse import rows, shops, storing
from webominer.warehouse.database import Database
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import page, page_body
from webominer.warehouse.schema.identity import card
from webominer.warehouse.storing import Stored

__all__ = ["Stored", "finish", "store_pages"]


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
    stored = storing.store(connection, records, again)
    by_shop: defaultdict[int, dict[int, PageRecord]] = defaultdict(dict)
    for record, page_id, company_id, is_new in zip(
        records, stored.page_ids, stored.company_ids, stored.is_new, strict=True
    ):
        if is_new:
            by_shop[company_id][page_id] = record
    for company_id, pages in by_shop.items():
        wrappers.propose_wrapper(connection, company_id, pages, stored.replaced)
    return stored


def finish(database: Database, company_id: int) -> LoadReport:
    """End a crawl of a shop: read its empty pages with the templates that were learned, and adopt those."""
    from webominer.ingest.loader import Loader

    return Loader(database, Extractor(), workers=1).finish_shop(company_id)
