"""Joining what two pages of a shop taught, since pages are read apart and in parallel."""

from collections import Counter

from sqlalchemy import Connection, select

from webominer.warehouse import shops
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company


def propose_wrapper(connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int]) -> None:
    """Add what the pages taught to the shop's next wrapper. The templates of the latest pages come first."""
    teachers = {page_id: page for page_id, page in pages.items() if page.wrapper}
    if not teachers:
        return
    from webominer.miner.wrapper import join_wrappers

    shop = shops.get(connection, company_id)
    wrapper, rank = shop.next_wrapper or shop.wrapper, shop.wrapper_rank or ""
    paths: Counter[str] = Counter((wrapper or {}).get("paths", {}))
    for page_id, page in teachers.items():
        paths = paths | Counter(page.paths) if page_id in replaced else paths + Counter(page.paths)
        its_rank = f"{page.at.isoformat()} {page.digest}"
        newer, older = (page.wrapper, wrapper) if its_rank >= rank else (wrapper, page.wrapper)
        wrapper = join_wrappers(newer, older, paths)
        rank = max(rank, its_rank)
    shops.update(connection, company_id, next_wrapper=wrapper, wrapper_rank=rank)


def pin_slot(connection: Connection, company_id: int, template: str, role: str, slot: str) -> None:
    from webominer.miner import wrapper

    shops.lock(connection, [company_id])
    shop = shops.get(connection, company_id)
    pinned = wrapper.pin_slot(shop.next_wrapper or shop.wrapper, template, role, slot)
    shops.update(connection, company_id, wrapper=pinned, next_wrapper=None)


def adopt_wrapper(connection: Connection, company_id: int) -> None:
    """Only a finished load changes the wrapper in use, so one that is cut short and run again reads pages alike."""
    shops.lock(connection, [company_id])
    if proposed := connection.scalar(select(company.c.next_wrapper).where(company.c.id == company_id)):
        shops.update(connection, company_id, wrapper=proposed, next_wrapper=None)
