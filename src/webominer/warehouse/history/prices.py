"""Following an offer's price from visit to visit. A visit gives one price, however many pages show the offer."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from webominer.warehouse.history.observations import ACCEPTED, MISREAD, REJECTED, Observation, strongest
from webominer.warehouse.history.price_moves import Move, MovedWith, is_no_surer, judge
from webominer.warehouse.history.state import State

SETTLING = timedelta(days=7)
"""How long a price outlasts a source that always showed another, and how long a new currency is flagged."""

_EXCHANGE_DRIFT = Decimal("0.03")


class PriceEvent(NamedTuple):
    move: Move
    old: Observation
    new: Observation


def follow_price(state: State, visit: list[Observation], moved_with: MovedWith) -> PriceEvent | None:
    """Bring the state up to date, and give what is to be recorded. `visit` is ranked."""
    priced = strongest([_with_currency(state, one) for one in visit if _states_price(state, one)])
    if not priced:
        return None
    believed = state.believed = state.believed or priced[0]
    if state.switch and priced[0].at - state.switch.at >= SETTLING:
        state.switch = state.before_switch = None
    agreeing = [one for one in priced if _same(one, believed)]
    challenge = _challenge(state, believed, priced, bool(agreeing))
    event, unrecorded = None, []
    if challenge:
        old, new = challenge
        move = judge(old, new, state.waiting, moved_with) if old else Move.BASELINE
        if move is Move.CURRENCY and state.before_switch and state.before_switch.terms.currency == new.terms.currency:
            old, state.switch, state.before_switch = state.before_switch, None, None
            is_comparable = old.terms.price is not None and not _same(old, new)
            move = judge(old, new, None, moved_with) if is_comparable else Move.BASELINE
        if move in (Move.HUNDREDFOLD, Move.DOUBTFUL) and _is_witnessed(new, [*priced, *filter(None, [state.waiting])]):
            move = Move.CHANGE
        if move in (Move.HUNDREDFOLD, Move.DOUBTFUL):
            unrecorded = [one for one in priced if not _same(one, believed)]
            if not any(one.role != new.role and one.is_sure for one in agreeing):
                event = _wait(state, PriceEvent(move, old or believed, new))
                state.prices.update((one.source, one) for one in agreeing)
                return event
        else:
            event = _believe(state, PriceEvent(move, old or believed, new))
            agreeing = [new]
    if agreeing:
        state.waiting = state.doubt = None
        if believed.is_weak or not agreeing[0].is_weak or challenge or agreeing[0].at - believed.at >= SETTLING:
            state.believed = agreeing[0]
    state.prices.update((one.source, one) for one in priced if one not in unrecorded)
    return event


def _states_price(state: State, one: Observation) -> bool:
    if one.terms.price is None or one.marks & MISREAD:
        return False
    known = state.rejected
    is_repeat = known and (known.terms.price, known.method.place) == (one.terms.price, one.method.place)
    if one.marks & REJECTED:
        state.rejected = one
    elif not (known and is_repeat and is_no_surer(one, known)) or one.marks & ACCEPTED:
        return True
    state.waiting = state.doubt = None
    return False


def _with_currency(state: State, one: Observation) -> Observation:
    known = state.believed and state.believed.terms.currency
    return one.having(currency=known) if known and not one.terms.currency else one


def _same(one: Observation, other: Observation) -> bool:
    ours, theirs = one.terms, other.terms
    return ours.price == theirs.price and (ours.currency == theirs.currency or not (ours.currency and theirs.currency))


def _challenge(
    state: State, believed: Observation, priced: list[Observation], is_upheld: bool
) -> tuple[Observation | None, Observation] | None:
    """The reading that may replace the believed price, after the one to compare it with, if there is one."""
    for one in priced:
        if (own := state.prices.get(one.source)) and _same(own, believed) and not _same(one, believed):
            return own, one
    if is_upheld:
        return None
    new = priced[0]
    own = state.prices.get(new.source)
    if own and not _same(own, new) and new.is_sure and not new.is_weak:
        return own, new
    if believed.is_weak and not new.is_weak:
        return None, new
    if not own and not new.is_weak:
        return believed, new
    if new.at - believed.at < SETTLING:
        return None
    return (None if new.is_sure or own is None else believed), new


def _is_witnessed(new: Observation, others: list[Observation]) -> bool:
    """Whether a list and the product's own page say the same."""
    return any({one.role, new.role} == {"list", "detail"} and _same(one, new) for one in others)


def _wait(state: State, event: PriceEvent) -> PriceEvent | None:
    is_known = state.waiting is not None and _same(state.waiting, event.new)
    state.waiting, state.doubt = event.new, event.move.value
    return None if is_known else event


def _believe(state: State, event: PriceEvent) -> PriceEvent | None:
    if event.move is Move.CURRENCY:
        state.before_switch, state.switch = state.before_switch or event.old, event.new
    elif event.move is Move.CHANGE and state.before_switch:
        old, new = event.old.terms.price or Decimal(), event.new.terms.price or Decimal()
        if abs(new - old) < _EXCHANGE_DRIFT * old:
            return None
        state.before_switch = state.before_switch.having(price=None)  # so that the change is not reported twice
    return None if event.move is Move.BASELINE else event
