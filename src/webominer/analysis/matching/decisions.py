"""The user's links and unlinks. They outlast every later matching, and repeating one changes nothing."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from webominer.analysis.matching.grouping import regroup
from webominer.analysis.matching.reports import product_of
from webominer.errors import UsageError, WebominerError
from webominer.warehouse.rows import insert
from webominer.warehouse.schema.matching import match_decision, offer_match

_DECISION = match_decision.c


def link(connection: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    touched: set[int] = set()
    times = _times(connection)
    for offer_id, other_id in pairs:
        if not _holds(connection, offer_id, other_id, same=True):
            touched |= {offer_id, other_id, *_forget(connection, offer_id, other_id)}
            _decide(connection, offer_id, [other_id], next(times), same=True)
    regroup(connection, touched)


def unlink(connection: Connection, offer_id: int, other_id: int) -> None:
    if not _holds(connection, offer_id, other_id, same=False):
        _decide(connection, offer_id, [other_id], next(_times(connection)), same=False)
        regroup(connection, {offer_id, other_id})


def detach(connection: Connection, offer_id: int) -> None:
    """Unlink an offer from all the others of its product, as one decision."""
    group = select(offer_match.c.offer_id).where(offer_match.c.product_id == product_of(connection, offer_id))
    if others := [each for each in connection.scalars(group) if each != offer_id]:
        _decide(connection, offer_id, others, next(_times(connection)), same=False)
        regroup(connection, {offer_id, *others})
    elif not connection.scalar(
        select(exists().where(or_(_DECISION.left_id == offer_id, _DECISION.right_id == offer_id)))
    ):
        raise WebominerError(f"offer {offer_id} is matched to no other offer")


def undo(connection: Connection, offer_id: int, other_id: int) -> bool:
    _check_pair(connection, offer_id, other_id)
    freed = _forget(connection, offer_id, other_id)
    regroup(connection, freed)
    return bool(freed)


def _holds(connection: Connection, offer_id: int, other_id: int, *, same: bool) -> bool:
    """Whether this decision was made before, and no later one has overruled it."""
    are_together = _check_pair(connection, offer_id, other_id)
    return connection.scalar(select(_DECISION.same).where(_between(offer_id, [other_id]))) == same == are_together


def _check_pair(connection: Connection, offer_id: int, other_id: int) -> bool:
    """Whether two offers, which must exist and differ, are one product now."""
    are_together = product_of(connection, offer_id) == product_of(connection, other_id)
    if offer_id == other_id:
        raise UsageError(f"name two different offers, not {offer_id} twice")
    return are_together


def _forget(connection: Connection, offer_id: int, other_id: int) -> set[int]:
    """Delete the decision about a pair, and return its offers. All pairs of one detachment share their time."""
    decided_at = connection.scalar(select(_DECISION.decided_at).where(_between(offer_id, [other_id])))
    if decided_at is None:
        return set()
    deleted = match_decision.delete().where(_DECISION.decided_at == decided_at)
    return {
        end for pair in connection.execute(deleted.returning(_DECISION.left_id, _DECISION.right_id)) for end in pair
    }


def _between(offer_id: int, others: list[int]) -> ColumnElement[bool]:
    return or_(
        (_DECISION.left_id == offer_id) & _DECISION.right_id.in_(others),
        (_DECISION.right_id == offer_id) & _DECISION.left_id.in_(others),
    )


def _times(connection: Connection) -> Iterator[datetime]:
    """Rising times for new decisions, even where the clock is coarse or was set back."""
    now = datetime.now(UTC)
    start = max(now, connection.scalar(select(func.max(_DECISION.decided_at))) or now)
    return (start + timedelta(microseconds=step) for step in count(1))


def _decide(connection: Connection, offer_id: int, others: list[int], now: datetime, *, same: bool) -> None:
    connection.execute(match_decision.delete().where(_between(offer_id, others)))
    decided = [
        {"left_id": min(offer_id, other), "right_id": max(offer_id, other), "same": same, "decided_at": now}
        for other in others
    ]
    insert(connection, match_decision, decided)
