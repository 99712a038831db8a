"""Keeps the offers' profiles up to date, in short transactions, so that it can stop and go on at any point."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from webominer.analysis import changed_offers, settings
from webominer.warehouse.database import Database
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import brand, offer_attribute

# Raise it when the definitions or the terms change: warehouses then profile all their offers again.
_VERSION = 5
_BATCH = 2000


def update_profiles(database: Database, wait: float) -> None:
    with database.read() as connection:
        is_done = changed_offers.latest(connection) <= _position(connection)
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
    return tuple(position) if version == _VERSION else changed_offers.START


def _advance(connection: Connection) -> bool:
    from webominer.analysis.brands import learn_brands

    position = _position(connection)
    if position == changed_offers.START:
        connection.execute(brand.delete())
    waiting = changed_offers.after(position, offer.c.brand, offer.c.title, *changed_offers.POSITION)
    batch = connection.execute(waiting.limit(_BATCH)).all()
    if batch:
        renamed = learn_brands(connection, [row[:2] for row in batch], settings.definitions(connection))
        profile_again(connection, sorted(renamed.union(row.id for row in batch)))
        settings.put(connection, settings.INDEXED, " ".join(map(str, (_VERSION, *batch[-1][2:]))))
    return len(batch) < _BATCH
