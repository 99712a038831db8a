"""Keeps the offers' profiles up to date, in short transactions, so that it can stop and go on at any point."""

from collections.abc import Sequence

from sqlalchemy import Connection, insert, select, tuple_

from webominer.analysis import fulltext, settings
from webominer.analysis.attributes.reading import NO_VALUE
from webominer.analysis.descriptions import among
from webominer.analysis.words import key, tokens
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import brand, offer_attribute

# Raise it when the definitions or the terms change: warehouses then profile all their offers again.
_VERSION = 1
_BATCH = 2000


def update_profiles(database: Database, wait: float) -> None:
    with database.read() as connection:
        last = select(offer.c.revision, offer.c.id).order_by(offer.c.revision.desc(), offer.c.id.desc()).limit(1)
        is_done = tuple(connection.execute(last).first() or ()) <= _position(connection)
    while not is_done:
        with database.write(wait) as connection:
            is_done = _advance(connection)


def profile_again(connection: Connection, ids: Sequence[int]) -> None:
    from webominer.analysis.profiles import Profiler  # which an up-to-date warehouse never needs

    profiler = Profiler(connection)
    for start in range(0, len(ids), _BATCH):
        profiler.profile(ids[start : start + _BATCH])


def forget_profiles(connection: Connection) -> None:
    settings.put(connection, settings.INDEXED, "")


def stored_attributes(connection: Connection, offer_id: int) -> dict[str, list[str]]:
    own = select(offer_attribute).where(among(offer_attribute.c.offer_id, [offer_id]))
    found: dict[str, list[str]] = {}
    for row in connection.execute(own.order_by(*offer_attribute.c["name", "number", "key"])):
        found.setdefault(row.name, []).append(row.value)
    return found


def _position(connection: Connection) -> tuple[int, ...]:
    """The revision and id of the last offer that was profiled."""
    version, *position = map(int, (settings.get(connection, settings.INDEXED) or "0").split())
    return tuple(position) if version == _VERSION else (-1, 0)


def _advance(connection: Connection) -> bool:
    order = (offer.c.revision, offer.c.id)
    waiting = select(*order, offer.c.brand).where(tuple_(*order) > _position(connection)).order_by(*order)
    batch = connection.execute(waiting.limit(_BATCH)).all()
    if batch:
        renamed = _learn_brands(connection, {row.brand for row in batch if row.brand})
        profile_again(connection, sorted(renamed.union(row.id for row in batch)))
        settings.put(connection, settings.INDEXED, f"{_VERSION} {batch[-1].revision} {batch[-1].id}")
    return len(batch) < _BATCH


def _learn_brands(connection: Connection, stated: set[str]) -> set[int]:
    """A brand that one shop states is recognised in the titles of others. Returns the offers that may have it."""
    canonical = settings.definitions(connection)["brand"].canonical
    names = {key(name): name for name in map(canonical, sorted(stated))}
    known = set(connection.scalars(select(brand.c.key).where(brand.c.key.in_(names))))
    new = {spelled: name for spelled, name in names.items() if spelled not in known | NO_VALUE and len(spelled) > 1}
    ids: set[int] = set()
    for spelled, name in new.items():
        connection.execute(insert(brand).values(key=spelled, name=name))
        named = fulltext.matching(connection, fulltext.exactly(tokens(name)), in_name=True)
        ids.update(connection.scalars(select(offer.c.id).where(offer.c.id.in_(named), offer.c.brand.is_(None))))
    return ids
