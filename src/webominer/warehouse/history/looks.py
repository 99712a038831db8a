"""Storing complete looks: the only evidence that an offer is gone."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, func, or_, select

from webominer.warehouse import rows
from webominer.warehouse.history.observations import Look
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import page
from webominer.warehouse.schema.identity import card, look


def add(
    connection: Connection, company_id: int, new: Look, url: str | None, is_own_page: bool = False
) -> dict[int, datetime]:
    """Store a look. Gives the offers that it may have missed, each with the look's time."""
    of_listing = (look.c.company_id == company_id, look.c.listing_key == new.listing_key)
    if connection.scalar(select(look.c.ended).where(*of_listing, look.c.started == new.started)):
        return {}
    before = connection.scalar(select(func.max(look.c.started)).where(*of_listing, look.c.ended < new.started))
    connection.execute(look.insert(), {"company_id": company_id, "url": url, **new._asdict()})
    names = ("listing_key", "url_key", "sku_key", "title_key") if is_own_page else ("listing_key",)
    held = select(card.c.offer_id).where(card.c.company_id == company_id, card.c.first_seen < new.started)
    held = held.where(or_(*(card.c[name] == new.listing_key for name in names)))
    if before and not is_own_page:
        held = held.where(card.c.last_seen >= before)
    return dict.fromkeys(connection.scalars(held), new.ended)


def withdraw(connection: Connection, replacements: Mapping[int, PageRecord]) -> set[int]:
    """Delete the looks that rest on pages which are now read differently. Gives the offers of their listings."""
    offer_ids: set[int] = set()
    query = select(*page.c["id", "company_id", "at", "kind", "next_key", "failure", "listing_key"])
    for old in rows.where_in(connection, query, page.c.id, replacements):
        new = replacements[old.id]
        if (old.kind, old.next_key, old.failure) == (new.kind, new.next_key, new.failure) and new.products:
            continue
        covering = (look.c.listing_key == old.listing_key, look.c.started <= old.at, look.c.ended >= old.at)
        if connection.execute(look.delete().where(look.c.company_id == old.company_id, *covering)).rowcount:
            of_listing = (card.c.company_id == old.company_id, card.c.listing_key == old.listing_key)
            offer_ids.update(connection.scalars(select(card.c.offer_id).where(*of_listing)))
    return offer_ids
