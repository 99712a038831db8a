"""Joining what two pages of a shop taught, since pages are read apart and in parallel."""

from collections import Counter
from typing import Any

from sqlalchemy import Connection, select

from webominer.miner.listing.layout import cosine
from webominer.miner.wrapper import Wrapper
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company

_SAME_TEMPLATE = 0.8
_MOST_TEMPLATES = 8
_MOST_SLOTS = 24


def propose_wrapper(connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int]) -> None:
    """Add what the pages taught to the shop's next wrapper. The templates of the latest pages come first."""
    teachers = {page_id: page for page_id, page in pages.items() if page.wrapper}
    if not teachers:
        return

    shop = connection.execute(select(company).where(company.c.id == company_id)).one()
    wrapper, rank = shop.next_wrapper or shop.wrapper, shop.wrapper_rank or ""
    paths: Counter[str] = Counter((wrapper or {}).get("paths", {}))
    for page_id, page in teachers.items():
        paths = paths | Counter(page.paths) if page_id in replaced else paths + Counter(page.paths)
        its_rank = f"{page.at.isoformat()} {page.digest}"
        wrapper = merged(page.wrapper, wrapper, paths) if its_rank >= rank else merged(wrapper, page.wrapper, paths)
        rank = max(rank, its_rank)
    connection.execute(
        company.update().where(company.c.id == company_id).values(next_wrapper=wrapper, wrapper_rank=rank)
    )


def adopt_wrapper(connection: Connection, company_id: int) -> None:
    """Only a finished load changes the wrapper in use, so one that is cut short and run again reads pages alike."""
    proposed = company.c.next_wrapper
    connection.execute(
        company.update()
        .where(company.c.id == company_id, proposed.is_not(None))
        .values(wrapper=proposed, next_wrapper=None)
    )


def merged(newer: dict[str, Any] | None, older: dict[str, Any] | None, paths: Counter[str]) -> dict[str, Any] | None:
    ours, theirs = Wrapper.from_json(newer), Wrapper.from_json(older)
    for template in theirs.templates:
        same = next((own for own in ours.templates if cosine(own.shape, template.shape) >= _SAME_TEMPLATE), None)
        if same is None:
            ours.templates.append(template)
        else:
            for role, marks in template.slots.items():
                same.slots[role] = sorted({*marks, *same.slots.get(role, ())})[:_MOST_SLOTS]
    del ours.templates[_MOST_TEMPLATES:]
    ours.paths = paths
    ours.selectors = theirs.selectors | ours.selectors
    return ours.to_json()
