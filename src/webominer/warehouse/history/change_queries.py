"""Reading the change table."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select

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

_MANY_OFFERS = 1000  # past which reading a dense range of them is quicker than picking
_MOST_SORTED = 50_000  # in a longer answer, the changes of one instant stay in the order of storing


def conditions(scope: Scope, kind: str | Iterable[str] | None, direction: str | None) -> list[ColumnElement[bool]]:
    kinds = [kind] if isinstance(kind, str) else list(kind or ())
    if unknown := set(kinds) - set(KINDS):
        raise UsageError(f"there is no kind of change {unknown.pop()!r}; the kinds are {', '.join(KINDS)}")
    if direction not in (None, "down", "up"):
        raise UsageError('the direction is "down" or "up"')
    of = change.c
    found = [*scope.offers(of.offer_id, of.company_id), *scope.times(of.at), *([of.kind.in_(kinds)] if kinds else [])]
    if direction:
        found += [
            of.kind == "price",
            of.price < of.previous_price if direction == "down" else of.price > of.previous_price,
        ]
    return found


def changes(connection: Connection, scope: Scope, chosen: list[ColumnElement[bool]], newest_first: bool) -> list[Row]:
    of = change.c
    query = select(*of["at", "kind", *_CHANGED, "offer_id"]).where(*chosen)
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
    kind = case((of.kind != "price", of.kind), (of.price < of.previous_price, "drop"), else_="rise").label("counted")
    query = select(kind, func.count()).where(*conditions(scope, None, None))
    counts = dict.fromkeys(("drop", "rise", "new", "gone", "back", "stock"), 0)
    return counts | dict(connection.execute(query.group_by("counted")).all())


def _raw(connection: Connection, query: rows.AnyQuery) -> Sequence[Any]:
    """The driver's own tuples. A year's changes are so many that SQLAlchemy's rows would double the time."""
    with connection.execute(query) as result:
        return result.cursor.fetchall()


def offers_named(connection: Connection, ids: Collection[int]) -> list[Any]:
    """The shop, title, address, picture and id of these offers, and perhaps of others."""
    query = select(company.c.name, *offer.c["title", "url", "image", "id"]).join_from(offer, company)
    is_most = 4 * len(ids) > max(ids, default=0) - min(ids, default=0) > _MANY_OFFERS
    among = [offer.c.id.between(min(ids), max(ids))] if is_most else map(offer.c.id.in_, rows.chunks(ids))
    return [row for condition in among for row in _raw(connection, query.where(condition))]


def _named(connection: Connection, found: Sequence[Any]) -> list[Row]:
    offers = {row[-1]: row for row in offers_named(connection, {row[-1] for row in found})}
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
