"""The stored cards that bear on some new ones, and the offers that they make up."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from webominer.warehouse import rows
from webominer.warehouse.identity.cards import Card, Showing, Sign
from webominer.warehouse.identity.grouping import group_cards
from webominer.warehouse.schema import whole_schema
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.schema.identity import card

_KEYS = ("url_key", "sku_key", "title_key")
_MOVING = ("crowded", "first_seen", "first_page_key", "last_seen", "last_page_key", "page_id", "description", "details")


@dataclass(slots=True)
class Regrouping:
    offers: dict[int, list[Card]] = field(default_factory=dict)
    moved: dict[int, tuple[int, int]] = field(default_factory=dict)
    """For each stored card that changed its offer, the old offer and the new."""

    def disturbed(self) -> set[int]:
        return {offer_id for pair in self.moved.values() for offer_id in pair if offer_id in self.offers}


class CardIndex:
    def __init__(self, connection: Connection, company_id: int, signs: Iterable[Sign]) -> None:
        """Fetch every card that is linked to one of `signs` by a chain of addresses, SKUs and titles."""
        self._connection = connection
        self._company_id = company_id
        self.cards: dict[Sign, Card] = {}
        self.new: list[Card] = []
        self._changed: dict[int, Card] = {}
        of_shop = select(card.c.id).where(card.c.company_id == company_id)
        whole = select(*card.c["id", "offer_id", *Sign._fields, *_MOVING])
        fetched: set[int] = set()
        asked: dict[str, set[int | None]] = {name: {None} for name in _KEYS}
        waiting = list(signs)
        while waiting:
            signs, waiting = waiting, []
            for name in _KEYS:
                keys = {getattr(sign, name) for sign in signs} - asked[name]
                asked[name] |= keys
                found = {row.id for row in rows.where_in(connection, of_shop, card.c[name], keys)} - fetched
                fetched |= found
                for row in rows.where_in(connection, whole, card.c.id, found):
                    sign = Sign._make(row[2:9])
                    self.cards[sign] = Card(row[0], row[1], sign, *row[9:])
                    waiting.append(sign)

    def show(self, showing: Showing, at: datetime, page_key: int, page_id: int) -> Card:
        found = self.cards.get(showing.sign)
        if found is None:
            found = self.cards[showing.sign] = Card(0, None, showing.sign, 0, at, page_key, at, page_key, 0, "", None)
            self.new.append(found)
        elif found.id:
            self._changed[found.id] = found
        found.show(showing, at, page_key, page_id)
        return found

    def regroup(self, heirs: dict[int, int], spare: Collection[str]) -> Regrouping:
        """Give every card its offer. An id stays with its oldest card; `heirs` has the ids of forgotten cards."""
        for one, card_id in zip(self.new, rows.new_ids(self._connection, "card", len(self.new)), strict=True):
            one.id = card_id
        result = Regrouping()
        homeless = []
        for group in sorted(group_cards(self.cards.values(), spare), key=lambda group: min(one.id for one in group)):
            claims = sorted(one.offer_id for one in group if one.offer_id)
            if heirs:
                claims += [heirs[key] for one in group for name in _KEYS if (key := getattr(one.sign, name)) in heirs]
            offer_id = next((claim for claim in claims if claim not in result.offers), None)
            if offer_id is None:
                homeless.append(group)
            else:
                result.offers[offer_id] = group
        result.offers.update(zip(rows.new_ids(self._connection, "offer", len(homeless)), homeless, strict=True))
        for offer_id, group in result.offers.items():
            for one in group:
                if one.offer_id not in (None, offer_id):
                    result.moved[one.id] = (one.offer_id or 0, offer_id)
                one.offer_id = offer_id
        return result

    def save(self, regrouping: Regrouping) -> None:
        """Write the cards, once their offers exist, and delete the offers that were merged into others."""
        connection = self._connection
        owner = {"company_id": self._company_id}
        new = [
            {"id": one.id, "offer_id": one.offer_id, **owner, **one.sign._asdict(), **_moving(one)} for one in self.new
        ]
        rows.insert(connection, card, new)
        rows.update(connection, card, {card_id: _moving(one) for card_id, one in self._changed.items()})
        rows.update(connection, card, {card_id: {"offer_id": to} for card_id, (_, to) in regrouping.moved.items()})
        for card_id, (old, to) in regrouping.moved.items():
            of_card = (observation.c.offer_id == old, observation.c.card_id == card_id)
            connection.execute(observation.update().where(*of_card).values(offer_id=to))
        for old, to in dict(regrouping.moved.values()).items():
            if old not in regrouping.offers:
                _hand_over(connection, old, to)
                connection.execute(offer.delete().where(offer.c.id == old))


def _moving(one: Card) -> dict[str, Any]:
    return {name: getattr(one, name) for name in _MOVING}


def _hand_over(connection: Connection, old: int, to: int) -> None:
    """Move the rows that follow an offer, such as a user's links. One that the survivor already has is dropped."""
    for table in whole_schema().tables.values():
        for column in (column for column in table.c if column.info.get("follow")):
            for row in connection.execute(select(*table.primary_key).where(column == old)).all():
                same = [part == value for part, value in zip(table.primary_key, row, strict=True)]
                try:
                    with connection.begin_nested():
                        connection.execute(table.update().where(*same).values({column: to}))
                except IntegrityError:
                    continue
