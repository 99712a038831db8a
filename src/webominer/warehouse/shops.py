"""The company dimension: finding shops by name, and what is kept for reading their pages."""

from difflib import get_close_matches

from sqlalchemy import Connection, or_, select

from webominer import addresses
from webominer.errors import UsageError
from webominer.warehouse.records import ShopSettings
from webominer.warehouse.schema.core import company


class UnknownShopError(UsageError):
    """No shop has this name or address."""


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


def require(connection: Connection, text: str, *, whole: bool = False) -> int:
    """The shop that a user means: by its name in any case, its address or, unless `whole`, a part of its name."""
    if found := find(connection, text):
        return found
    shops = connection.execute(select(company.c.id, company.c.name, company.c.host).order_by(company.c.name)).all()
    wanted = " ".join(text.split()).casefold()
    host = addresses.shop_name(wanted if "//" in wanted else f"//{wanted}")
    alike = [shop for shop in shops if shop.name.casefold() == wanted or host in (shop.name, shop.host)]
    if not alike and wanted and not whole:
        alike = [shop for shop in shops if wanted.removeprefix("www.") in shop.name.casefold()]
    if len(alike) == 1:
        return int(alike[0].id)
    if alike:
        raise UsageError(f"{text!r} may be any of {', '.join(shop.name for shop in alike[:8])}")
    close = get_close_matches(text, [shop.name for shop in shops], 1)
    advice = f"did you mean {close[0]!r}?" if close else "`webominer shops` lists them"
    raise UnknownShopError(f"no shop is called {text!r}; {advice}")


def shop_settings(connection: Connection, *, proposed: bool = False) -> dict[str, ShopSettings]:
    """By each name that a shop answers to. `proposed` prefers the wrappers that are not yet adopted."""
    settings = {}
    for shop in connection.execute(select(company)):
        wrapper = (proposed and shop.next_wrapper) or shop.wrapper
        settings[shop.name] = ShopSettings(wrapper, shop.corrections)
        settings.setdefault(shop.first_name, settings[shop.name])
    return settings


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > 200 or not name.isprintable():
        raise UsageError("a shop's name must be 1 to 200 printable characters")
    return name


def set_corrections(connection: Connection, name: str, corrections: str | None) -> None:
    try:
        company_id = require(connection, name, whole=corrections is not None)
    except UnknownShopError:
        if corrections is None:
            raise
        company_id = find_or_add(connection, checked_name(addresses.shop_name(name) if "://" in name else name))
    shop = connection.execute(select(company).where(company.c.id == company_id)).one()
    # The selectors that stood for the old file's examples no longer apply.
    wrappers = {
        name: found | {"selectors": {}} for name in ("wrapper", "next_wrapper") if (found := getattr(shop, name))
    }
    connection.execute(company.update().where(company.c.id == company_id).values(corrections=corrections, **wrappers))
