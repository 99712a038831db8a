"""Fetching what timelines are made from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.fields import TERMS
from webominer.warehouse.history.methods import STATED, UNRECORDED, Methods
from webominer.warehouse.history.observations import Look, Observation, Terms
from webominer.warehouse.history.state import State
from webominer.warehouse.keys import CATALOGUE
from webominer.warehouse.schema.core import observation
from webominer.warehouse.schema.identity import card, look

OWN_KEY = func.coalesce(card.c.url_key, card.c.sku_key, card.c.title_key)
"""Under this key, a look says that the product itself is gone."""

_LEAST_SHIFTED = 2


class Evidence:
    def __init__(self, connection: Connection, company_id: int) -> None:
        self._connection = connection
        self._company_id = company_id
        self._shifted: dict[object, bool] = {}
        self.methods = Methods(connection, company_id)

    def observations(
        self, offer_ids: Collection[int], since: datetime | None, until: datetime | None
    ) -> dict[int, list[Observation]]:
        """Each offer's, in order of time."""
        seen = observation.c
        query = select(
            *seen["offer_id", "at", "page_id"],
            *card.c["role", "listing_key"],
            OWN_KEY,
            *seen["confidence", "marks", "former_reader", "method_key", *TERMS],
        ).join(card, card.c.id == seen.card_id)
        query = query.where(*rows.within(seen.at, since, until)).order_by(seen.offer_id, seen.at)
        found: defaultdict[int, list[Observation]] = defaultdict(list)
        for offer_id, at, page_id, role, listing, own, sure, marks, former, how, *terms in rows.where_in(
            self._connection, query, seen.offer_id, offer_ids
        ):
            method = STATED if how is None and listing == CATALOGUE else self.methods[how]
            found[offer_id].append(
                Observation(at, page_id, role, listing, own, sure or 0, marks or 0, former, method, Terms._make(terms))
            )
        return found

    def looks(
        self,
        observations: Mapping[int, list[Observation]],
        states: Mapping[int, State],
        until: datetime | None,
    ) -> dict[int, list[Look]]:
        """For each offer, the looks from its first observation on at the places where it has been."""
        places: dict[int, set[int | None]] = {}
        for offer_id, seen in observations.items():
            known = [*seen, *states[offer_id].listings.values()]
            places[offer_id] = {key for one in known for key in (one.listing_key, one.own_key)}
        since = min((seen[0].at for seen in observations.values()), default=None)
        query = select(*look.c["ended", "started", "listing_key"], func.coalesce(look.c.version, UNRECORDED.version))
        query = query.where(look.c.company_id == self._company_id, *rows.within(look.c.ended, since, until))
        by_place: defaultdict[int | None, list[Look]] = defaultdict(list)
        keys = set().union(*places.values()) - {None}
        for row in rows.where_in(self._connection, query.order_by(look.c.ended), look.c.listing_key, keys):
            by_place[row.listing_key].append(Look._make(row))
        return {
            offer_id: sorted(
                one
                for key in keys & by_place.keys()
                for one in by_place[key][bisect_left(by_place[key], (observations[offer_id][0].at,)) :]
            )
            for offer_id, keys in places.items()
        }

    def last_seen_on(self, page_ids: Collection[int]) -> dict[int, datetime]:
        seen = observation.c
        found = rows.where_in(self._connection, select(seen.offer_id, seen.at), seen.page_id, page_ids)
        return dict(sorted(tuple(row) for row in found))

    def has_shifted(self, new: Observation) -> bool:
        """Whether most prices on this page moved as they came to be read from this observation's place."""
        question = (new.page_id, new.method.place)
        if question not in self._shifted:
            seen, earlier = observation.c, observation.alias().c
            last = select(earlier.price).where(earlier.offer_id == seen.offer_id, earlier.at < seen.at)
            last = last.where(earlier.price.is_not(None)).order_by(earlier.at.desc(), earlier.price).limit(1)
            query = select(seen.method_key, seen.price, seen.old_price, last.scalar_subquery())
            moved = [
                self.methods[how].place == new.method.place and before not in (price, old_price)
                for how, price, old_price, before in self._connection.execute(
                    query.where(seen.page_id == new.page_id)
                ).all()
                if price is not None and before is not None
            ]
            self._shifted[question] = sum(moved) >= _LEAST_SHIFTED and 2 * sum(moved) > len(moved)
        return self._shifted[question]
