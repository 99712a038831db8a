"""Storing prepared pages, inside the caller's write transaction."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import blocks, page_bodies, rows, shops
from webominer.warehouse.history import looks
from webominer.warehouse.history.mending import Mending
from webominer.warehouse.history.replay import replay
from webominer.warehouse.identity.retraction import Forgotten, forget
from webominer.warehouse.offers import store_products
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import calendar, page
from webominer.warehouse.times import date_id

_COPIED = [column.name for column in page.c if column.name not in ("id", "company_id", "products", "warnings")]


_FOUND_IN_BYTES = ("empty", "bot_check", "needs_browser", "loads_more", "over_limit")


@dataclass(slots=True)
class Stored:
    page_ids: list[int] = field(default_factory=list)
    company_ids: list[int] = field(default_factory=list)
    is_new: list[bool] = field(default_factory=list)
    replaced: set[int] = field(default_factory=set)
    changes: Counter[str] = field(default_factory=Counter)
    """By kind. Flags are counted too."""

    @property
    def known(self) -> int:
        return self.is_new.count(False)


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

    stored = Stored([ids[identity] for identity in identities], [identity[0] for identity in identities])
    stored.replaced = old_ids if again else set()
    by_company: defaultdict[int, dict[int, PageRecord]] = defaultdict(dict)
    for one, page_id, company_id in zip(pages, stored.page_ids, stored.company_ids, strict=True):
        stored.is_new.append((again or page_id not in old_ids) and page_id not in by_company[company_id])
        if stored.is_new[-1]:
            by_company[company_id][page_id] = one
    _add_days(connection, {one.at for one in pages})
    for company_id, of_company in by_company.items():
        if of_company:
            stored.changes.update(_store_for_shop(connection, company_id, of_company, old_ids & of_company.keys()))
    return stored


def _store_for_shop(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int]
) -> Counter[str]:
    _keep_what_fetching_showed(connection, {page_id: pages[page_id] for page_id in replaced})
    unlooked = looks.withdraw(connection, {page_id: pages[page_id] for page_id in replaced})
    mending = Mending(connection, company_id, replaced) if replaced else None
    forgotten = forget(connection, replaced) if replaced else Forgotten()
    rows.update(connection, page, {page_id: _row(pages[page_id]) for page_id in replaced})
    new = [{"id": key, "company_id": company_id, **_row(one)} for key, one in pages.items() if key not in replaced]
    rows.insert(connection, page, new)
    news = store_products(connection, company_id, pages, mending, forgotten) | dict.fromkeys(unlooked)
    blocks.store_blocks(connection, company_id, pages, replaced)
    page_bodies.keep_latest(connection, company_id, pages)
    return replay(connection, company_id, news, added=() if replaced else pages.keys())


def _keep_what_fetching_showed(connection: Connection, replacements: dict[int, PageRecord]) -> None:
    """A crawl knows more than a page's bytes: a next link in a header, and whether the answer came whole."""
    for old in rows.where_in(connection, select(*page.c["id", "next_url", "failure"]), page.c.id, replacements):
        new = replacements[old.id]
        new.set_next(new.next_url or old.next_url)
        if new.reader and new.failure in (None, "cut_short") and old.failure not in _FOUND_IN_BYTES:
            new.failure = old.failure


def _row(one: PageRecord) -> dict[str, Any]:
    return {name: getattr(one, name) for name in _COPIED} | {
        "products": len(one.products),
        "warnings": one.warnings or None,
    }


def _add_days(connection: Connection, times: set[datetime]) -> None:
    days = {date_id(at): at.date() for at in times}
    new = [
        {"id": key, "date": day, "year": day.year, "quarter": (day.month + 2) // 3, "month": day.month, "day": day.day}
        | {"week": day.isocalendar().week, "weekday": day.isoweekday()}
        for key, day in sorted(days.items())
    ]
    rows.insert_new(connection, calendar, new)
