"""Storing complete looks: the only evidence that an offer is gone."""

from datetime import datetime

from sqlalchemy import Connection, func, or_, select

from webominer.warehouse.history.observations import Look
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


def withdraw(connection: Connection, company_id: int, listing_key: int | None, at: datetime) -> set[int]:
    """Delete the listing's look that covers this time, if there is one, and then give the listing's offers."""
    covering = (look.c.listing_key == listing_key, look.c.started <= at, look.c.ended >= at)
    if not connection.execute(look.delete().where(look.c.company_id == company_id, *covering)).rowcount:
        return set()
    of_listing = (card.c.company_id == company_id, card.c.listing_key == listing_key)
    return set(connection.scalars(select(card.c.offer_id).where(*of_listing)))
