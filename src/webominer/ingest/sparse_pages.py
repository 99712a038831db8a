"""Pages with too few products to be read from the seed alone. They wait for the wrapper that other pages teach."""

import os
import pickle
from collections.abc import Iterable, Iterator
from typing import IO, Any

from sqlalchemy import select

from webominer import addresses
from webominer.ingest.extraction import Ready
from webominer.warehouse.database import Database
from webominer.warehouse.keys import key_of_listing
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company, page, page_body

_ENOUGH = 3


def setting_aside(items: Iterable[Ready], file: IO[bytes]) -> Iterator[Ready]:
    """Pass on all but the sparse pages, which go to the file so that memory stays flat."""
    for item in items:
        if isinstance(item, PageRecord) and _is_sparse(item):
            pickle.dump(item, file)
        else:
            yield item


def _is_sparse(one: PageRecord) -> bool:
    return bool(one.deflated) and len(one.products) < _ENOUGH and one.kind != "detail" and not one.failure


def set_aside(file: IO[bytes]) -> Iterator[PageRecord]:
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)


def stored_before(database: Database, company_ids: Iterable[int]) -> Iterator[PageRecord]:
    """Pages that gave no products, of the shops that have just learned a template. They may give some now."""
    barren = select(page.c.id).join(page_body).where(page.c.products == 0, page.c.failure.is_(None))
    whole = select(page, page_body.c.charset, page_body.c.deflated).join(page_body)
    for company_id in company_ids:
        with database.read() as connection:
            shop = connection.execute(select(company).where(company.c.id == company_id)).first()
            if shop is None or _templates(shop.next_wrapper) <= _templates(shop.wrapper):
                continue
            page_ids = connection.scalars(barren.where(page.c.company_id == company_id).order_by(page.c.at)).all()
        for page_id in page_ids:
            with database.read() as connection:
                row = connection.execute(whole.where(page.c.id == page_id)).first()
            if row:
                names = ("at", "digest", "kind", "address_key", "url", "source", "charset", "deflated")
                yield PageRecord(
                    shop=shop.name, is_loose=_was_loose(row), **{name: getattr(row, name) for name in names}
                )


def _templates(wrapper: dict[str, Any] | None) -> set[str]:
    return {template["root"] for template in (wrapper or {}).get("templates", ())}


def _was_loose(row: Any) -> bool:
    """A loose address differs from an exact one only in the listing and the place in it that it was given."""
    listing, is_first = addresses.listing_address(row.url or "")
    return (row.listing_key, row.is_first) != (key_of_listing(listing), is_first)
