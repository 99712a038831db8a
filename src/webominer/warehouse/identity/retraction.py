"""Taking back what stored pages said, so that they can be extracted again."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import rows
from webominer.warehouse.identity.cards import Sign
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.identity import card


@dataclass(slots=True)
class Forgotten:
    signs: list[Sign] = field(default_factory=list)
    offer_ids: set[int] = field(default_factory=set)
    heirs: dict[int, int] = field(default_factory=dict)
    """The offers of cards that no page shows any more, by their addresses, SKUs and titles."""


def forget(connection: Connection, page_ids: Collection[int]) -> Forgotten:
    """Delete the pages' observations. `offers.store_products` must follow, to settle the offers that had them."""
    seen = observation.c
    card_ids = {row.card_id for row in rows.where_in(connection, select(seen.card_id), seen.page_id, page_ids)}
    query = select(card.c.id, card.c.offer_id, *(card.c[name] for name in Sign._fields))
    cards = rows.where_in(connection, query, card.c.id, card_ids)
    forgotten = Forgotten([Sign._make(row[2:]) for row in cards], {row.offer_id for row in cards})
    rows.delete_in(connection, seen.page_id, page_ids)

    remaining: defaultdict[int, list[tuple[Any, ...]]] = defaultdict(list)
    query = select(seen.card_id, page.c.at, page.c.address_key, page.c.id).join(page, page.c.id == seen.page_id)
    for row in rows.where_in(connection, query, seen.offer_id, forgotten.offer_ids):
        remaining[row.card_id].append(row[1:])
    names = ("first_seen", "first_page_key", "last_seen", "last_page_key", "page_id")
    spans = {key: (*min(remaining[key])[:2], *max(remaining[key])) for key in card_ids if key in remaining}
    rows.update(connection, card, {key: dict(zip(names, span, strict=True)) for key, span in spans.items()})
    rows.delete_in(connection, card.c.id, card_ids - spans.keys())
    for row in cards:
        if row.id not in spans:
            forgotten.heirs |= {
                key: row.offer_id for key in (row.url_key, row.sku_key, row.title_key) if key is not None
            }
    return forgotten
