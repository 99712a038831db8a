"""Keeping the warehouse's matches up to date."""

from sqlalchemy import Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer, setting
from webominer.warehouse.schema.matching import match_pair, offer_match

_STATE = "matching.state"
"""The highest revision and the number of offers when they were last matched."""


def update_matches(database: Database, *, rebuild: bool, wait: float) -> int:
    """Score new and renamed offers, and return their count. The write lock is held only to store the result."""
    with database.read() as connection:
        revision = connection.scalar(select(func.max(offer.c.revision))) or 0
        state = f"{revision} {connection.scalar(select(func.count()).select_from(offer))}"
        last_state = connection.scalar(select(setting.c.value).where(setting.c.key == _STATE)) or "0 0"
        if state == last_state and not rebuild:
            return 0

        # Imported late, so that finding nothing to do stays quick.
        from webominer.analysis.matching.grouping import regroup
        from webominer.analysis.matching.offers import fingerprint, read_offers

        records = read_offers(connection)
        seen = dict(connection.execute(select(offer_match.c.offer_id, offer_match.c.fingerprint)).all())
    prints = {offer_id: fingerprint(record) for offer_id, record in records.items()}
    changed = {offer_id: mark for offer_id, mark in prints.items() if rebuild or seen.get(offer_id) != mark}
    rescored = set(changed)
    pairs: list[dict[str, object]] = []
    if changed and len({record.shop for record in records.values()}) > 1:
        from webominer.analysis.matching.rescoring import rescore

        rescored, pairs = rescore(records, set(changed))
    some_were_removed = sum(mark is not None for mark in seen.values()) < int(last_state.split()[1])

    with database.write(wait) as connection:
        present = set(connection.scalars(select(offer.c.id)))
        rows.delete_in(connection, match_pair.c.left_id, rescored)
        rows.delete_in(connection, match_pair.c.right_id, rescored)
        rows.insert(connection, match_pair, [pair for pair in pairs if {pair["left_id"], pair["right_id"]} <= present])
        regroup(connection, present if some_were_removed else rescored & present, records, changed)
        _remember(connection, state)
    return len(changed)


def _remember(connection: Connection, state: str) -> None:
    connection.execute(setting.delete().where(setting.c.key == _STATE))
    connection.execute(setting.insert().values(key=_STATE, value=state))
