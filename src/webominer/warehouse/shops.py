"""The company dimension: finding shops by name, and what is kept for reading their pages."""

from collections import Counter

from sqlalchemy import Connection, or_, select

from webominer.errors import UsageError, WebominerError
from webominer.warehouse import addresses
from webominer.warehouse.prepared import Prepared, ShopSettings
from webominer.warehouse.schema.core import company


def find(connection: Connection, name: str) -> int | None:
    """The shop that has this name, else the one that had it before it was renamed."""
    query = select(company.c.id).where(or_(company.c.name == name, company.c.first_name == name))
    found: int | None = connection.scalar(query.order_by((company.c.name == name).desc()).limit(1))
    return found


def find_or_add(connection: Connection, name: str, url: str | None = None) -> int:
    host = addresses.shop_name(url) if url else None
    found = find(connection, name)
    if found is None:
        found = connection.execute(
            company.insert().values(name=name, first_name=name).returning(company.c.id)
        ).scalar_one()
    if host:
        connection.execute(company.update().where(company.c.id == found, company.c.host.is_(None)).values(host=host))
    return found


def require(connection: Connection, name: str) -> int:
    """The shop that a user means, by its name in any case or by its address."""
    if found := find(connection, name):
        return found
    shops = connection.execute(select(company.c.id, company.c.name, company.c.host).order_by(company.c.name)).all()
    host = addresses.shop_name(name if "//" in name else f"//{name}")
    alike = [shop for shop in shops if shop.name.casefold() == name.casefold() or host in (shop.name, shop.host)]
    if len(alike) == 1:
        return int(alike[0].id)
    from difflib import get_close_matches

    close = get_close_matches(name, [shop.name for shop in shops], 1)
    raise WebominerError(
        f"no shop is called {name!r}; " + (f"did you mean {close[0]!r}?" if close else "see `webominer shops`")
    )


def shop_settings(connection: Connection, *, proposed: bool = False) -> dict[str, ShopSettings]:
    """By each name that a shop answers to. `proposed` prefers the wrappers that are not yet adopted."""
    settings = {}
    for shop in connection.execute(select(company)):
        wrapper = (proposed and shop.next_wrapper) or shop.wrapper
        settings[shop.name] = ShopSettings(wrapper, shop.corrections)
        settings.setdefault(shop.first_name, settings[shop.name])
    return settings


def propose_wrapper(connection: Connection, company_id: int, pages: dict[int, Prepared], replaced: set[int]) -> None:
    """Add what the pages taught to the shop's next wrapper. The templates of the latest pages come first."""
    teachers = {page_id: page for page_id, page in pages.items() if page.wrapper}
    if not teachers:
        return
    from webominer.warehouse.wrappers import merged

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


def adopt_wrappers(connection: Connection) -> None:
    """Only a finished load changes the wrappers in use, so one that is cut short and run again reads pages alike."""
    proposed = company.c.next_wrapper
    connection.execute(company.update().where(proposed.is_not(None)).values(wrapper=proposed, next_wrapper=None))


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > 200 or not name.isprintable():
        raise UsageError("a shop's name must be 1 to 200 printable characters")
    return name


def set_corrections(connection: Connection, name: str, corrections: str | None) -> None:
    try:
        company_id = require(connection, name)
    except WebominerError:
        if corrections is None:
            raise
        company_id = find_or_add(connection, checked_name(addresses.shop_name(name) if "://" in name else name))
    shop = connection.execute(select(company).where(company.c.id == company_id)).one()
    # The selectors that stood for the old file's examples no longer apply.
    wrappers = {
        name: found | {"selectors": {}} for name in ("wrapper", "next_wrapper") if (found := getattr(shop, name))
    }
    connection.execute(company.update().where(company.c.id == company_id).values(corrections=corrections, **wrappers))
