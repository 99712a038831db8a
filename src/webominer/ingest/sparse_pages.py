"""Pages with too few products to be read from the seed alone. They wait for the wrapper that other pages teach."""

import os
import pickle
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeVar

from sqlalchemy import exists, select

from webominer.ingest.kept_pages import kept_pages
from webominer.warehouse.database import Database
from webominer.warehouse.history.observations import LIKELY
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company, observation, page

Item = TypeVar("Item")

_ENOUGH = 3


def setting_aside(items: Iterable[Item], file: IO[bytes]) -> Iterator[Item]:
    """Pass on all but the sparse pages, which go to the file so that memory stays flat."""
    for item in items:
        if isinstance(item, PageRecord) and _is_sparse(item):
            pickle.dump(item, file)
        else:
            yield item


def _is_sparse(one: PageRecord) -> bool:
    # A product page that is unlikely, or has a page number, may be a list of one.
    is_product_page = (
        one.kind == "detail" and one.is_first and any(product.confidence >= LIKELY for product in one.products[:1])
    )
    return bool(one.deflated) and len(one.products) < _ENOUGH and not is_product_page and not one.failure


def set_aside(file: IO[bytes]) -> Iterator[PageRecord]:
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)


def stored_before(database: Database, company_ids: Iterable[int]) -> Iterator[PageRecord]:
    """Pages that gave no likely product, of the shops that have just learned a template. They may give some now."""
    for company_id in company_ids:
        with database.read() as connection:
            shop = connection.execute(select(company).where(company.c.id == company_id)).first()
        if shop and not _templates(shop.next_wrapper) <= _templates(shop.wrapper):
            is_unlikely = exists().where(observation.c.page_id == page.c.id, observation.c.confidence < LIKELY)
            is_lone_card = (page.c.products == 1) & (is_unlikely | ~page.c.is_first)
            is_empty = ((page.c.products == 0) | is_lone_card) & page.c.failure.is_(None)
            yield from kept_pages(database.read, page.c.company_id == company_id, is_empty)


def _templates(wrapper: dict[str, Any] | None) -> set[str]:
    return {template["root"] for template in (wrapper or {}).get("templates", ())}
