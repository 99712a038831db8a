"""Fetching what timelines are made from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from heapq import nsmallest
from itertools import chain

from sqlalchemy import Connection, exists, func, or_, select

from webominer.warehouse import rows
from webominer.warehouse.fields import TERMS
from webominer.warehouse.history.methods import STATED, UNRECORDED, Methods
from webominer.warehouse.history.observations import Look, Observation, Terms
from webominer.warehouse.history.state import State
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.keys import CATALOGUE
from webominer.warehouse.schema.core import anomaly, change, observation, page
from webominer.warehouse.schema.identity import card, look

OWN_KEY = func.coalesce(card.c.url_key, card.c.sku_key, card.c.title_key)
"""Under this key, a look says that the product itself is gone."""

_PAGES_ASKED = 20


class Evidence:
    def __init__(self, connection: Connection, company_id: int) -> None:
        self._connection = connection
        self._company_id = company_id
        self._moved: dict[object, tuple[int, int]] = {}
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
        stored = rows.where_in(self._connection, query, seen.offer_id, offer_ids)
        for offer_id, at, page_id, role, listing, own, sure, marks, former, how, *terms in stored:
            method = STATED if how is None and listing == CATALOGUE else self.methods[how]
            found[offer_id].append(
                Observation(at, page_id, role, listing, own, sure or 0, marks or 0, former, method, Terms._make(terms))
            )
        return found

    def looks(
        self, observations: Mapping[int, list[Observation]], states: Mapping[int, State], until: datetime | None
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

    def moved_beside(self, page_ids: Collection[int]) -> dict[int, datetime]:
        """Offers whose price moved on other pages of these pages' visit. `moved_with` may now judge that otherwise."""
        times = [at for (at,) in rows.where_in(self._connection, select(page.c.at), page.c.id, page_ids)]
        start, end = min(times) - SAME_VISIT, max(times) + SAME_VISIT
        near = select(page.c.id).where(page.c.company_id == self._company_id, page.c.products > 0)
        sides = (
            near.where(page.c.at.between(start, min(times))).order_by(page.c.at.desc()),
            near.where(page.c.at.between(max(times), end)).order_by(page.c.at),
        )
        found = (self._connection.scalars(side.limit(_PAGES_ASKED + len(page_ids))) for side in sides)
        seen = observation.c
        has_moved = [
            exists().where(table.c.offer_id == seen.offer_id, table.c.at.between(start, end), test)
            for table, test in ((change, change.c.kind == "price"), (anomaly, anomaly.c.flag == "doubtful"))
        ]
        query = select(seen.offer_id, seen.at).where(seen.method_key.is_not(None), or_(*has_moved))
        others = set(chain.from_iterable(found)) - set(page_ids)
        moved = rows.where_in(self._connection, query, seen.page_id, others)
        return dict(sorted((tuple(row) for row in moved), reverse=True))

    def moved_with(self, new: Observation) -> tuple[int, int]:
        """Of the known prices that this visit read from the observation's template, how many moved into its place."""
        question = (new.page_id, new.method.place)
        if question not in self._moved:
            near = select(page.c.id, page.c.at).where(page.c.company_id == self._company_id, page.c.products > 0)
            pages = self._connection.execute(near.where(page.c.at.between(new.at - SAME_VISIT, new.at + SAME_VISIT)))
            nearest = nsmallest(_PAGES_ASKED, pages, key=lambda row: (row.id != new.page_id, abs(row.at - new.at)))
            seen, earlier = observation.c, observation.alias().c
            last = select(earlier.price).join(card, card.c.id == earlier.card_id).where(card.c.role != "related")
            last = last.where(earlier.offer_id == seen.offer_id, earlier.at < seen.at)
            last = last.order_by(earlier.at.desc(), earlier.price)
            before = last.where(earlier.price.is_not(None)).limit(1).scalar_subquery().label("before")
            query = select(*seen["offer_id", "at", "method_key", "price", "old_price"], before)
            found = rows.where_in(self._connection, query, seen.page_id, [row.id for row in nearest])
            moved = {
                row.offer_id: method.place == new.method.place and row.before not in (row.price, row.old_price)
                for row in sorted(found, key=lambda row: abs(row.at - new.at), reverse=True)
                if row.price is not None and row.before is not None
                if (method := self.methods[row.method_key]).place[:2] == new.method.place[:2]
            }
            self._moved[question] = sum(moved.values()), len(moved)
        return self._moved[question]
