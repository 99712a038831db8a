"""The user's links and unlinks, which outlast every later matching."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, func, or_, select

from webominer.analysis.matching.grouping import regroup
from webominer.analysis.matching.reports import product_of
from webominer.errors import UsageError, WebominerError
from webominer.warehouse.rows import insert
from webominer.warehouse.schema.matching import match_decision, offer_match

_DECISION = match_decision.c


def link(connection: Connection, offer_id: int, other_id: int) -> None:
    _check_pair(connection, offer_id, other_id)
    # Taking back one pair of an unlinking from a whole group takes back all of it.
    parted_at = connection.scalar(select(_DECISION.decided_at).where(_between(offer_id, [other_id]), ~_DECISION.same))
    freed = []
    if parted_at:
        undone = match_decision.delete().where(_DECISION.decided_at == parted_at)
        freed = [
            end for pair in connection.execute(undone.returning(_DECISION.left_id, _DECISION.right_id)) for end in pair
        ]
    _decide(connection, offer_id, [other_id], same=True)
    regroup(connection, {offer_id, other_id, *freed})


def unlink(connection: Connection, offer_id: int, other_id: int | None) -> None:
    if other_id is None:
        group = select(offer_match.c.offer_id).where(offer_match.c.product_id == product_of(connection, offer_id))
        others = [each for each in connection.scalars(group) if each != offer_id]
        if not others:
            raise WebominerError(f"offer {offer_id} is matched to no other offer")
    else:
        _check_pair(connection, offer_id, other_id)
        others = [other_id]
    _decide(connection, offer_id, others, same=False)
    regroup(connection, {offer_id, *others})


def _check_pair(connection: Connection, offer_id: int, other_id: int) -> None:
    product_of(connection, offer_id)
    product_of(connection, other_id)
    if offer_id == other_id:
        raise UsageError(f"name two different offers, not {offer_id} twice")


def _between(offer_id: int, others: list[int]) -> ColumnElement[bool]:
    return or_(
        (_DECISION.left_id == offer_id) & _DECISION.right_id.in_(others),
        (_DECISION.right_id == offer_id) & _DECISION.left_id.in_(others),
    )


def _decide(connection: Connection, offer_id: int, others: list[int], *, same: bool) -> None:
    now = datetime.now(UTC)
    # The times order the decisions, even where the clock is coarse or was set back.
    if latest := connection.scalar(select(func.max(_DECISION.decided_at))):
        now = max(now, latest + timedelta(microseconds=1))
    connection.execute(match_decision.delete().where(_between(offer_id, others)))
    decided = [
        {"left_id": min(offer_id, other), "right_id": max(offer_id, other), "same": same, "decided_at": now}
        for other in others
    ]
    insert(connection, match_decision, decided)
