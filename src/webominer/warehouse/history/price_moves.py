"""What it means when two readings of an offer's price differ."""

from collections.abc import Callable
from enum import StrEnum

from webominer.warehouse.history.methods import UNRECORDED
from webominer.warehouse.history.observations import ACCEPTED, LIKELY, PRICE_CORRECTED, SURE, Observation

JUMP = 50
"""A price that moves by this factor or more has probably lost or gained a decimal mark."""

_DROP = 0.15

MovedWith = Callable[[Observation], tuple[int, int]]
"""As `Evidence.moved_with`."""


class Move(StrEnum):
    CHANGE = "change"
    BASELINE = "baseline"
    """The new price stands, but the two cannot be compared."""
    CURRENCY = "currency"
    HUNDREDFOLD = "hundredfold"
    DOUBTFUL = "doubtful"


def judge(old: Observation, new: Observation, waiting: Observation | None, moved_with: MovedWith) -> Move:
    before, after = old.terms, new.terms
    assert before.price is not None and after.price is not None
    if not new.follows(old, PRICE_CORRECTED) or old.has_failed_audit or new.has_failed_audit:
        return Move.BASELINE
    if before.currency and after.currency and before.currency != after.currency:
        return Move.CURRENCY
    is_recorded = UNRECORDED not in (old.method, new.method)
    if is_recorded and old.method.is_net != new.method.is_net:
        return Move.BASELINE
    if new.marks & ACCEPTED:
        return Move.CHANGE
    low, high = sorted((before.price, after.price))
    if low and high >= JUMP * low:
        return Move.HUNDREDFOLD
    if not is_recorded or not new.method.version:
        is_doubtful = not new.is_sure and old.method == new.method and _has_dropped(old, new, LIKELY)
    elif (old.method.place, old.method.amounts) == (new.method.place, new.method.amounts):
        is_doubtful = _has_dropped(old, new, LIKELY if new.method.price_slot else SURE)
    else:
        # A misreading repeats, so seeing it again confirms nothing.
        repeats = waiting is not None and waiting.method.place == new.method.place and waiting.is_sure
        is_sale = after.old_price == before.price or before.old_price == after.price
        has_moved = old.method.place != new.method.place and not is_sale
        is_doubtful = not new.is_sure or (has_moved and (repeats or _most_moved(old, new, moved_with)))
    return Move.DOUBTFUL if is_doubtful else Move.CHANGE


def _most_moved(old: Observation, new: Observation, moved_with: MovedWith) -> bool:
    """A new layout is believed if it leaves most prices as they were."""
    moved, known = moved_with(new)
    return 2 * moved > known and (moved > 1 or old.role == new.role == "list")


def is_no_surer(new: Observation, old: Observation) -> bool:
    return new.confidence <= old.confidence + _DROP


def _has_dropped(old: Observation, new: Observation, limit: float) -> bool:
    return new.confidence < limit and not is_no_surer(old, new)
