"""Reading the change table."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from webominer.errors import UsageError
from webominer.garbage import collector_paused
from webominer.warehouse import rows
from webominer.warehouse.history.period_queries import Row, Scope
from webominer.warehouse.money import from_stored
from webominer.warehouse.schema.columns import from_stored_time
from webominer.warehouse.schema.core import change, company, offer

KINDS = ("new", "gone", "back", "price", "stock")

_CHANGED = ("previous_price", "price", "currency", "previous_availability", "availability")
CHANGE_COLUMNS = ("at", "kind", "shop", "title", *_CHANGED, "offer_id", "url", "image")

OF_THE_OFFER = ("shop", "title", "url", "image")
_MANY_OFFERS = 1000  # past which reading a dense range of them is quicker than picking
_MOST_SORTED = 50_000  # in a longer answer, the changes of one instant stay in the order of storing


def of_kinds(scope: Scope, kind: str | Iterable[str] | None, direction: str | None) -> Scope:
    """The scope, narrowed to these kinds of change."""
    kinds = [kind] if isinstance(kind, str) else list(kind or ())
    if unknown := set(kinds) - set(KINDS):
        raise UsageError(f"there is no kind of change {unknown.pop()!r}; the kinds are {', '.join(KINDS)}")
    if direction not in (None, "down", "up"):
        raise UsageError('the direction is "down" or "up"')
    of = change.c
    tests: list[ColumnElement[bool]] = [of.kind.in_(kinds)] if kinds else []
    if direction:
        tests += [
            of.kind == "price",
            of.price < of.previous_price if direction == "down" else of.price > of.previous_price,
        ]
    return replace(scope, tests=tests)


def conditions(scope: Scope) -> list[ColumnElement[bool]]:
    return [*scope.offers(change.c.offer_id, change.c.company_id), *scope.times(change.c.at), *scope.tests]


def changes(connection: Connection, scope: Scope, newest_first: bool) -> list[Row]:
    of = change.c
    query = select(*of["at", "kind", *_CHANGED, "offer_id"]).where(*conditions(scope))
    query = query.order_by(*(column.desc() if newest_first else column for column in (of.at, of.id)))
    with collector_paused():
        found = _named(connection, _raw(connection, query.limit(scope.limit).offset(scope.offset or None)))
    if scope.limit is None and not scope.offset and len(found) <= _MOST_SORTED:
        found.sort(
            key=lambda row: (row["at"], row["shop"], row["title"] or "", row["kind"], row["url"] or ""),
            reverse=newest_first,
        )
    return found


def change_counts(connection: Connection, scope: Scope) -> dict[str, int]:
    of = change.c
    by_kind = select(of.kind, func.count()).where(*conditions(scope)).group_by(of.kind)
    counts = dict.fromkeys(KINDS, 0) | dict(connection.execute(by_kind).all())
    drops = connection.execute(select(func.count()).where(*conditions(of_kinds(scope, None, "down")))).scalar_one()
    return {"drop": drops, "rise": counts.pop("price") - drops, **counts}


def _raw(connection: Connection, query: rows.AnyQuery) -> Sequence[Any]:
    """The driver's own tuples. A year's changes are so many that SQLAlchemy's rows would double the time."""
    with connection.execute(query) as result:
        return result.cursor.fetchall()


def offer_queries(ids: Collection[int]) -> list[rows.AnyQuery]:
    """For `OF_THE_OFFER` and the id of these offers, and perhaps of others."""
    query = select(company.c.name, *offer.c["title", "url", "image", "id"]).join_from(offer, company)
    first, last = min(ids, default=0), max(ids, default=0)
    if 4 * len(ids) > last - first > _MANY_OFFERS:
        return [query.where(offer.c.id.between(first, last))]
    return [query.where(offer.c.id.in_(chunk)) for chunk in rows.chunks(ids)]


def _named(connection: Connection, found: Sequence[Any]) -> list[Row]:
    offers = {row[-1]: row for query in offer_queries({row[-1] for row in found}) for row in _raw(connection, query)}
    time, amount = cache(from_stored_time), cache(from_stored.__wrapped__)
    return [
        {
            "at": time(at),
            "kind": kind,
            "shop": shop,
            "title": title,
            "previous_price": amount(old),
            "price": amount(new),
            "currency": currency,
            "previous_availability": was,
            "availability": availability,
            "offer_id": offer_id,
            "url": url,
            "image": image,
        }
        for at, kind, old, new, currency, was, availability, changed in found
        for shop, title, url, image, offer_id in [offers[changed]]
    ]
