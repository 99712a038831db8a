"""What an offer is called and how it is described: the latest that any of its cards says."""

from dataclasses import asdict
from decimal import Decimal
from typing import Any

import orjson
from sqlalchemy import Connection, select

from webominer.tuples import Review
from webominer.warehouse import rows
from webominer.warehouse.identity.cards import LATEST, Card
from webominer.warehouse.keys import key
from webominer.warehouse.money import storable
from webominer.warehouse.schema.core import review, specification, variant


def _oldest_first(cards: list[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.last_seen, card.description, card.details or ""))


def describe(cards: list[Card]) -> dict[str, Any]:
    """Columns of `offer`."""
    cards = _oldest_first(cards)
    fields: dict[str, Any] = dict.fromkeys(LATEST)
    for card in cards:
        said = card.fields()
        stem = said.get("title", "").rstrip(".… ")
        if stem != said.get("title") and (fields["title"] or "").startswith(stem):
            said.pop("title", None)  # a list's shortening of the name that is known
        fields |= said
    fields.pop("confidence", None)  # which older cards hold
    first_seen = min(card.first_seen for card in cards)
    return fields | {"first_seen": first_seen, "last_seen": cards[-1].last_seen, "page_id": cards[-1].page_id}


def latest_details(cards: list[Card]) -> str | None:
    return next((card.details for card in reversed(_oldest_first(cards)) if card.details), None)


def replace_details(connection: Connection, details: dict[int, str | None]) -> None:
    specifications, variants = [], []
    for offer_id, text in details.items():
        found = orjson.loads(text or "{}")
        for position, (name, value) in enumerate(found.get("specifications", {}).items()):
            specifications.append({"offer_id": offer_id, "position": position, "name": name, "value": value})
        for position, fields in enumerate(found.get("variants", ())):
            price = storable(Decimal(fields["price"])) if fields["price"] else None
            variants.append(fields | {"offer_id": offer_id, "position": position, "price": price})
    for table, new in ((specification, specifications), (variant, variants)):
        rows.delete_in(connection, table.c.offer_id, details)
        rows.insert(connection, table, new)


def add_reviews(connection: Connection, reviews: list[tuple[int, Review]]) -> set[int]:
    """Reviews pile up, each stored once. Gives the offers that got a new one."""
    new = {(offer_id, key(f"{one.author}\n{one.date}\n{one.text}")): one for offer_id, one in reviews}
    query = select(review.c.offer_id, review.c.key)
    for known in rows.where_in(connection, query, review.c.offer_id, {offer_id for offer_id, _ in new}):
        new.pop((known.offer_id, known.key), None)
    found = [{"offer_id": offer_id, "key": of_text, **asdict(one)} for (offer_id, of_text), one in new.items()]
    rows.insert(connection, review, found)
    return {offer_id for offer_id, _ in new}
