"""The stored pages whose bytes are kept, in the form in which an `Extractor` reads them again."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from webominer import addresses
from webominer.formats.compression import zstd
from webominer.warehouse import page_bodies
from webominer.warehouse.keys import key_of_listing
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company, page, page_body

_COPIED = ("company_id", "at", "digest", "kind", "address_key", "url", "source", "charset")


def kept_pages(
    connect: Callable[[], AbstractContextManager[Connection]], *conditions: ColumnElement[bool]
) -> Iterator[PageRecord]:
    """Oldest first. No connection stays open between two pages."""
    with connect() as connection:
        page_ids = connection.scalars(select(page.c.id).join(page_body).where(*conditions).order_by(page.c.at)).all()
    whole = select(page, company.c.name, page_body.c.charset).select_from(page.join(page_body).join(company))
    for page_id in page_ids:
        with connect() as connection:
            row = connection.execute(whole.where(page.c.id == page_id)).first()
            body = page_bodies.read(connection, page_id)
        if row and body is not None:
            fields = {name: getattr(row, name) for name in _COPIED}
            yield PageRecord(shop=row.name, is_loose=_was_loose(row), deflated=zstd.compress(body, 1), **fields)


def _was_loose(row: Any) -> bool:
    """A loose address differs from an exact one only in the listing and the place in it that it was given."""
    listing, is_first = addresses.listing_address(row.url or "")
    return (row.listing_key, row.is_first) != (key_of_listing(listing), is_first)
