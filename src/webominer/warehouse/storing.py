"""Storing prepared pages, inside the caller's write transaction."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import blocks, page_bodies, rows, shops
from webominer.warehouse.history.mending import EarlierReading
from webominer.warehouse.offers import store_products
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import calendar, page
from webominer.warehouse.times import date_id

_COPIED = [column.name for column in page.c if column.name not in ("id", "company_id", "products", "warnings")]


@dataclass(slots=True)
class Stored:
    """The lists have an entry for each page that was given."""

    page_ids: list[int]
    company_ids: list[int]
    replaced: set[int]
    is_new: list[bool] = field(default_factory=list)
    written: defaultdict[int, dict[int, PageRecord]] = field(default_factory=lambda: defaultdict(dict))
    """The new pages, by shop and id."""
    changes: Counter[str] = field(default_factory=Counter)
    """By kind. Flags are counted too."""


def placed(connection: Connection, pages: Sequence[PageRecord]) -> list[PageRecord]:
    """The pages with their shops' ids. New shops are added, and all of them are locked."""
    named = {one.shop: one.url for one in pages if one.company_id is None}
    company_ids = {name: shops.find_or_add(connection, name, named[name]) for name in sorted(named)}
    pages = [one if one.company_id else replace(one, company_id=company_ids[one.shop]) for one in pages]
    shops.lock(connection, {one.company_id or 0 for one in pages})
    return pages


def store(connection: Connection, pages: Sequence[PageRecord], again: bool = False) -> Stored:
    """Store `placed` pages. A snapshot that is already stored is left alone or, with `again`, replaced."""
    query = select(page.c.id, page.c.company_id, page.c.digest, page.c.at, page.c.address_key)
    query = query.where(page.c.at.between(min(p.at for p in pages), max(p.at for p in pages))) if pages else query
    ids = {row[1:]: row.id for row in rows.where_in(connection, query, page.c.digest, {p.digest for p in pages})}
    old_ids = set(ids.values())
    identities = [(one.company_id or 0, one.digest, one.at, one.address_key) for one in pages]
    unknown = [identity for identity in dict.fromkeys(identities) if identity not in ids]
    ids.update(zip(unknown, rows.new_ids(connection, "page", len(unknown)), strict=True))

    page_ids, company_ids = [ids[identity] for identity in identities], [identity[0] for identity in identities]
    stored = Stored(page_ids, company_ids, replaced=old_ids if again else set())
    for one, page_id, company_id in zip(pages, page_ids, company_ids, strict=True):
        stored.is_new.append((again or page_id not in old_ids) and page_id not in stored.written.get(company_id, ()))
        if stored.is_new[-1]:
            stored.written[company_id][page_id] = one
    _add_days(connection, {one.at for one in pages})
    for company_id, of_shop in stored.written.items():
        stored.changes.update(_store_for_shop(connection, company_id, of_shop, old_ids & of_shop.keys()))
    return stored


def _store_for_shop(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int]
) -> Counter[str]:
    earlier = EarlierReading(connection, company_id, {page_id: pages[page_id] for page_id in replaced})
    rows.update(connection, page, {page_id: _row(pages[page_id]) for page_id in replaced})
    new = [{"id": key, "company_id": company_id, **_row(one)} for key, one in pages.items() if key not in replaced]
    rows.insert(connection, page, new)
    blocks.store_blocks(connection, company_id, pages, replaced)
    page_bodies.keep_latest(connection, company_id, pages)
    return store_products(connection, company_id, pages, replaced, earlier)


def _row(one: PageRecord) -> dict[str, Any]:
    copied = {name: getattr(one, name) for name in _COPIED}
    return copied | {"products": len(one.products), "warnings": one.warnings or None}


def _add_days(connection: Connection, times: set[datetime]) -> None:
    days = {date_id(at): at.date() for at in times}
    new = [
        {"id": key, "date": day, "year": day.year, "quarter": (day.month + 2) // 3, "month": day.month, "day": day.day}
        | {"week": day.isocalendar().week, "weekday": day.isoweekday()}
        for key, day in sorted(days.items())
    ]
    rows.insert_new(connection, calendar, new)
