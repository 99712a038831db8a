"""The snapshots that the warehouse holds."""

from typing import Any

from sqlalchemy import Connection, select

from webominer.errors import WebominerError
from webominer.sources.snapshot import Snapshot
from webominer.warehouse import page_bodies, shops
from webominer.warehouse.schema.core import company, page, page_body

PAGE_COLUMNS = ("page_id", "shop", "url", "at", "kind", "title", "products", "failure", "source", "kept")


def page_rows(connection: Connection, shop: str | None, limit: int | None, offset: int) -> list[dict[str, Any]]:
    is_kept = select(page_body.c.page_id).where(page_body.c.page_id == page.c.id).exists()
    about = page.c[*PAGE_COLUMNS[2:-1]]
    query = select(page.c.id.label("page_id"), company.c.name.label("shop"), *about, is_kept.label("kept"))
    if shop is not None:
        query = query.where(page.c.company_id == shops.require(connection, shop))
    query = query.join_from(page, company).order_by(page.c.at.desc(), page.c.id).limit(limit).offset(offset)
    return [row._asdict() for row in connection.execute(query)]


def kept_snapshot(connection: Connection, page_id: int) -> Snapshot:
    query = select(page.c.url, page.c.at, page.c.source, page_body.c.charset)
    query = query.select_from(page.outerjoin(page_body)).where(page.c.id == page_id)
    row = connection.execute(query).first() if 0 < page_id < 2**63 else None
    if row is None:
        raise WebominerError(f"there is no page {page_id}")
    if (body := page_bodies.read(connection, page_id)) is None:
        raise WebominerError(
            f"the bytes of page {page_id} are not kept; only the latest snapshot of an address has them"
        )
    return Snapshot(body, row.url, row.at, row.source or "", row.charset)
