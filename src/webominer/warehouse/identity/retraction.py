"""Taking back what stored pages said, so that they can be extracted again."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from webominer.warehouse import rows
from webominer.warehouse.identity.cards import Sign
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.identity import card


class Forgotten(NamedTuple):
    signs: list[Sign]
    offer_ids: set[int]
    heirs: dict[int, int]
    """The offers of cards that no page shows any more, by their addresses, SKUs and titles."""


def forget(connection: Connection, page_ids: Collection[int]) -> Forgotten:
    """Delete the pages' observations. The caller must then settle the offers that had them."""
    seen = observation.c
    card_ids = {row.card_id for row in rows.where_in(connection, select(seen.card_id), seen.page_id, page_ids)}
    cards = rows.where_in(connection, select(*card.c["id", "offer_id", *Sign._fields]), card.c.id, card_ids)
    offer_ids = {row.offer_id for row in cards}
    rows.delete_in(connection, seen.page_id, page_ids)

    remaining: defaultdict[int, list[tuple[Any, ...]]] = defaultdict(list)
    query = select(seen.card_id, page.c.at, page.c.address_key, page.c.id).join(page, page.c.id == seen.page_id)
    for row in rows.where_in(connection, query, seen.offer_id, offer_ids):
        remaining[row.card_id].append(row[1:])
    names = ("first_seen", "first_page_key", "last_seen", "last_page_key", "page_id")
    spans = {key: (*min(remaining[key])[:2], *max(remaining[key])) for key in card_ids if key in remaining}
    rows.update(connection, card, {key: dict(zip(names, span, strict=True)) for key, span in spans.items()})
    rows.delete_in(connection, card.c.id, card_ids - spans.keys())
    deleted = (row for row in cards if row.id not in spans)
    heirs = {key: row.offer_id for row in deleted for key in (row.url_key, row.sku_key, row.title_key) if key}
    return Forgotten([Sign._make(row[2:]) for row in cards], offer_ids, heirs)
