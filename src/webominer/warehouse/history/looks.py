"""Storing complete looks: the only evidence that an offer is gone."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.history import derived_tables
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import page
from webominer.warehouse.schema.identity import card, look


def add(
    connection: Connection, company_id: int, listing_key: int, started: datetime, ended: datetime, url: str | None
) -> set[int]:
    """Store a look. Gives the offers that the listing held before."""
    of_listing = (look.c.company_id == company_id, look.c.listing_key == listing_key)
    if connection.scalar(select(look.c.ended).where(*of_listing, look.c.started == started)):
        return set()
    before = connection.scalar(select(func.max(look.c.started)).where(*of_listing, look.c.ended < started))
    row = {"company_id": company_id, "listing_key": listing_key, "started": started, "ended": ended, "url": url}
    connection.execute(look.insert(), row)
    held = select(card.c.offer_id).where(card.c.company_id == company_id, card.c.listing_key == listing_key)
    held = held.where(card.c.first_seen < started)
    return set(connection.scalars(held.where(card.c.last_seen >= before) if before else held))


def withdraw(connection: Connection, replacements: Mapping[int, PageRecord]) -> Counter[str]:
    """Delete the looks that rest on pages which are now read differently."""
    changes: Counter[str] = Counter()
    query = select(*page.c["id", "company_id", "at", "kind", "next_key", "failure", "listing_key"])
    for old in rows.where_in(connection, query, page.c.id, replacements):
        new = replacements[old.id]
        if (old.kind, old.next_key, old.failure) == (new.kind, new.next_key, new.failure) and new.products:
            continue
        covering = (look.c.listing_key == old.listing_key, look.c.started <= old.at, look.c.ended >= old.at)
        if connection.execute(look.delete().where(look.c.company_id == old.company_id, *covering)).rowcount:
            held = select(card.c.offer_id).where(
                card.c.company_id == old.company_id, card.c.listing_key == old.listing_key
            )
            changes.update(derived_tables.replay(connection, old.company_id, set(connection.scalars(held))))
    return changes
