"""The company dimension: finding shops by name, and what is kept for reading their pages."""

from collections.abc import Iterable
from difflib import get_close_matches

from sqlalchemy import Connection, select

from webominer import addresses
from webominer.errors import UsageError, WebominerError
from webominer.warehouse import rows
from webominer.warehouse.records import ShopSettings
from webominer.warehouse.schema.core import company, company_alias

_SHOP_LOCKS = 0x574F4D53  # any number that other programs are unlikely to lock


class UnknownShopError(UsageError):
    """No shop has this name or address."""


def get(connection: Connection, company_id: int) -> rows.AnyRow:
    return connection.execute(select(company).where(company.c.id == company_id)).one()


def update(connection: Connection, company_id: int, **values: object) -> None:
    connection.execute(company.update().where(company.c.id == company_id).values(values))


def names(connection: Connection) -> dict[int, str]:
    return dict(connection.execute(select(company.c.id, company.c.name).order_by(company.c.name)).all())


def find(connection: Connection, name: str) -> int | None:
    """The shop that has this name, else the one that had it before a rename, else the only one at this host."""
    if found := connection.scalar(select(company.c.id).where(company.c.name == name)):
        return int(found)
    query = select(company_alias.c.company_id, company_alias.c.is_host).where(company_alias.c.alias == name)
    known = connection.execute(query).all()
    ids = [row.company_id for row in known if not row.is_host] or [row.company_id for row in known]
    return ids[0] if len(ids) == 1 else None


def find_or_add(connection: Connection, name: str, url: str | None = None) -> int:
    host = addresses.shop_name(url) if url else None
    if (found := find(connection, name)) is None:
        rows.insert_new(connection, company, [{"name": name, "first_name": name, "host": host or None}])
        found = connection.execute(select(company.c.id).where(company.c.name == name)).scalar_one()
    if host:
        lock(connection, [found])
        connection.execute(company.update().where(company.c.id == found, company.c.host.is_(None)).values(host=host))
        rows.insert_new(connection, company_alias, [{"alias": host, "company_id": found, "is_host": True}])
    return found


def rename(connection: Connection, company_id: int, name: str) -> None:
    if find(connection, name) not in (None, company_id):
        raise WebominerError(f"another shop is, or was, called {name!r}")
    old = get(connection, company_id).name
    rows.insert_new(connection, company_alias, [{"alias": old, "company_id": company_id, "is_host": False}])
    update(connection, company_id, name=name)


def lock(connection: Connection, company_ids: Iterable[int]) -> None:
    """Wait until no other transaction writes these shops. Name all of them in the first call."""
    if connection.dialect.name == "postgresql":
        for company_id in sorted(company_ids):
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SHOP_LOCKS}, {company_id % 2**31})")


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


def shop_settings(
    connection: Connection, company_ids: Iterable[int] | None = None, *, proposed: bool = False
) -> dict[str, ShopSettings]:
    """By each name that a shop answers to. `proposed` prefers the wrappers that are not yet adopted."""
    ids = list(connection.scalars(select(company.c.id)) if company_ids is None else company_ids)
    shops = rows.where_in(connection, select(company), company.c.id, ids)
    by_id = {
        shop.id: ShopSettings((proposed and shop.next_wrapper) or shop.wrapper, shop.corrections) for shop in shops
    }
    settings = {shop.name: by_id[shop.id] for shop in shops}
    for alias, company_id, _ in rows.where_in(connection, select(company_alias), company_alias.c.company_id, ids):
        if alias not in settings and find(connection, alias) == company_id:
            settings[alias] = by_id[company_id]
    return settings


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > 200 or not name.isprintable():
        raise UsageError("a shop's name must be 1 to 200 printable characters")
    return name


def set_corrections(connection: Connection, name: str, corrections: str | None) -> int:
    try:
        company_id = require(connection, name, whole=corrections is not None)
    except UnknownShopError:
        if corrections is None:
            raise
        company_id = find_or_add(connection, checked_name(addresses.shop_name(name) if "://" in name else name))
    shop = get(connection, company_id)
    # The selectors that stood for the old file's examples no longer apply.
    wrappers = {
        name: found | {"selectors": {}} for name in ("wrapper", "next_wrapper") if (found := getattr(shop, name))
    }
    update(connection, company_id, corrections=corrections, **wrappers)
    return company_id
