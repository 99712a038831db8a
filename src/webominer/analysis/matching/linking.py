"""Keeping the warehouse's matches up to date."""

from collections.abc import Callable
from zlib import crc32

from sqlalchemy import Connection, func, select, union

from webominer.analysis import changed_offers, settings
from webominer.garbage import collector_paused
from webominer.warehouse import rows
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import match_decision, offer_match

# Raise it when the model or the reading of titles changes: warehouses then score all their offers again.
_VERSION = 4


def update_matches(
    database: Database, *, rebuild: bool, wait: float, progress: Callable[[int, int], None] | None = None
) -> int:
    """Score new and renamed offers, and return their count. Scoring does not hold the write lock.

    All offers are scored if another version of the matcher, or other attribute definitions, made the stored matches.
    """
    with collector_paused():
        with database.read() as connection:
            matcher = f"{_VERSION} {crc32(settings.get(connection, settings.ATTRIBUTES).encode())}"
            rebuild |= settings.get(connection, settings.MATCHER) != matcher
            total = connection.scalar(select(func.count()).select_from(offer)) or 0
            last_total, *position = list(map(int, settings.get(connection, settings.MATCHED).split())) or [-1]
            if [total, *changed_offers.latest(connection)] == [last_total, *position] and not rebuild:
                return 0
        # Writers of different shops commit in any order. Under the write lock, none has an earlier change pending.
        with database.write(wait) as connection:
            latest = changed_offers.latest(connection)
        with database.read() as connection:
            total = connection.scalar(select(func.count()).select_from(offer)) or 0
            state = [total, *latest]

            # Imported late, so that finding nothing to do stays quick.
            from webominer.analysis.matching.grouping import regroup
            from webominer.analysis.matching.offers import fingerprint, read_offers

            is_first = rebuild or not position
            ids = None if is_first else list(connection.scalars(changed_offers.after(position, offer.c.id)))
            records = read_offers(connection, ids)
            seen = select(offer_match.c.offer_id, offer_match.c.fingerprint)
            known = (
                {} if rebuild else dict(map(tuple, rows.where_in(connection, seen, offer_match.c.offer_id, records)))
            )
            prints = {offer_id: fingerprint(record) for offer_id, record in records.items()}
            changed = {each: record for each, record in records.items() if known.get(each) != prints[each]}
            are_removed = total - len(records.keys() - known.keys()) != last_total and not rebuild
            rescoring = None
            if changed and _has_two_shops(connection):
                from webominer.analysis.matching.rescoring import Rescoring

                rescoring = Rescoring(connection, changed, rebuild=rebuild)
        if rescoring:
            rescoring.run(database, wait, matcher, progress)
        with database.write(wait) as connection:
            unscored = set() if rescoring else set(changed)
            if unscored:
                settings.put(connection, settings.MATCHED_SHOPS, "")
                unscored = {each for (each,) in rows.where_in(connection, select(offer.c.id), offer.c.id, unscored)}
            regroup(
                connection, unscored | (_linked(connection) if are_removed and position else set()), records, prints
            )
            settings.put(connection, settings.MATCHED, " ".join(map(str, state)))
            settings.put(connection, settings.MATCHER, matcher)
    return len(changed)


def _has_two_shops(connection: Connection) -> bool:
    least, greatest = (connection.scalar(select(end(offer.c.company_id))) for end in (func.min, func.max))
    return bool(least != greatest)


def _linked(connection: Connection) -> set[int]:
    """The offers whose product may change when other offers are removed."""
    matched = select(offer_match.c.offer_id).where(offer_match.c.matched_to.is_not(None))
    return set(connection.scalars(union(matched, select(match_decision.c.left_id))))
