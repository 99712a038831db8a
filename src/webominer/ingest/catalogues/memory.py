"""The options with which a shop's catalogue was read before."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection, select

from webominer.sources.catalogue import Options
from webominer.warehouse import rows, shops
from webominer.warehouse.schema.catalogues import catalogue_options


def remembered(connection: Connection, shop: str) -> Options | None:
    table = catalogue_options.c
    own = (table.company_id == (shops.find(connection, shop) or 0)) & (table.name == "")
    stored = connection.scalar(select(table.options).where(own | (table.name == shop)).order_by(table.name).limit(1))
    return Options(**stored) if stored else None


def remember(connection: Connection, shop: str, company_ids: Iterable[int], options: Options) -> None:
    """`shop` is the file's own name for it. `company_ids` are the shops that the file turned out to hold."""
    old = options.remembered or Options()
    stored = {name: value or getattr(old, name) for name, value in asdict(options).items() if name != "remembered"}
    stored["columns"] = options.all_columns
    if not any(stored.values()):
        return
    own_id = shops.find(connection, shop)
    new = [{"company_id": id, "name": "" if id == own_id else shop, "options": stored} for id in company_ids]
    rows.put(connection, catalogue_options, new)
