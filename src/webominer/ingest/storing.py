"""Storing page records, and what follows once a shop's pages are in."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from webominer.ingest import wrappers
from webominer.ingest.report import LoadReport
from webominer.warehouse import storing
from webominer.warehouse.database import Database
from webominer.warehouse.records import PageRecord
from webominer.warehouse.storing import Stored

__all__ = ["Stored", "finish", "store_pages"]


def store_pages(connection: Connection, records: Sequence[PageRecord], again: bool = False) -> Stored:
    """Store pages, and what they teach about their shops' layouts, inside the caller's transaction."""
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
    from webominer.ingest.extraction import Extractor
    from webominer.ingest.loader import Loader

    return Loader(database, Extractor(), workers=1).finish_shop(company_id)
