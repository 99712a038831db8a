"""An offer's periods and changes, as a pure function of its observations and of the complete looks."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, Self

from webominer.warehouse.history import presence
from webominer.warehouse.history.observations import DROPPED, FOUND_LATE, Look, Observation, Terms, ranked, visits
from webominer.warehouse.history.price_moves import Move, MovedWith
from webominer.warehouse.history.prices import follow_price
from webominer.warehouse.history.state import State
from webominer.warehouse.history.stock import follow_stock
from webominer.warehouse.identity.grouping import SAME_VISIT


class Step(NamedTuple):
    """The start of a period, or with no terms of an absence."""

    at: datetime
    terms: Terms | None
    flag: str | None


class Change(NamedTuple):
    at: datetime
    kind: str
    previous_price: Decimal | None
    price: Decimal | None
    currency: str | None
    previous_availability: str | None
    availability: str | None


class Anomaly(NamedTuple):
    at: datetime
    flag: str
    previous_price: Decimal | None
    previous_currency: str | None
    price: Decimal | None
    currency: str | None


class Checkpoint(NamedTuple):
    """The state at the start of a visit. No later evidence can alter what came before it."""

    at: datetime
    memory: str


class Timeline:
    def __init__(self, state: State, moved_with: MovedWith) -> None:
        self.state = state
        self.steps: list[Step] = []
        self.changes: list[Change] = []
        self.anomalies: list[Anomaly] = []
        self.checkpoint: Checkpoint | None = None
        self._moved_with = moved_with
        self._last_miss: datetime | None = None

    def play(self, observations: Sequence[Observation], looks: Sequence[Look]) -> Self:
        """Both are in order of time."""
        pending = list(reversed(looks))
        every = list(visits(observations))
        for visit in every:
            start = visit[0].at
            while pending and pending[-1].ended < start:
                self._look(pending.pop(), observations)
            # A miss is judged by what is seen soon after it, too.
            is_settled = self._last_miss is None or start - self._last_miss >= SAME_VISIT
            if visit is every[-1] and is_settled and self.state.current:
                self.checkpoint = Checkpoint(start, self.state.to_json())
            self._see(start, ranked(visit))
        while pending:
            self._look(pending.pop(), observations)
        return self

    def _look(self, look: Look, observations: Sequence[Observation]) -> None:
        state = self.state
        if not state.current or not (last := presence.missed_by(state, look)):
            return
        self._last_miss = look.ended
        if presence.is_elsewhere(state, look, last, observations) or state.gone:
            return
        state.gone = True
        self.steps.append(Step(look.ended, None, None))
        # What an older extractor took for a product, a newer one may rightly pass over.
        if not (last.marks & DROPPED or 0 < last.method.version < look.version):
            terms = state.current.terms
            self.changes.append(Change(look.ended, "gone", terms.price, None, terms.currency, terms.availability, None))

    def _see(self, start: datetime, visit: list[Observation]) -> None:
        state = self.state
        before, flag, last_priced = state.current and state.current.terms, state.flag, state.believed
        repricing = follow_price(state, visit, self._moved_with)
        availability, restocking = follow_stock(state, visit)
        terms = self._terms(visit, availability)
        presence.note_places(state, visit)
        state.current = visit[0] if visit[0].terms == terms else visit[0]._replace(terms=terms)
        state.roles.update((one.role, one) for one in reversed(visit))
        state.forget_old_sources(start)

        times = {}
        previous_price = last_priced.terms.price if last_priced else None
        if state.gone or (before is None and not all(one.marks & FOUND_LATE for one in visit)):
            times["back" if state.gone else "new"] = start
        if repricing and repricing.move is Move.CHANGE:
            times["price"], previous_price = repricing.new.at, repricing.old.terms.price
        else:
            previous_price = previous_price if previous_price == terms.price or terms.price is None else None
            if repricing:
                old, new = repricing.old.terms, repricing.new.terms
                self.anomalies.append(Anomaly(repricing.new.at, repricing.move.value, *old[:2], *new[:2]))
        if restocking:
            times["stock"] = restocking.at
        was = before.availability if before else None
        self.changes += [
            Change(at, kind, previous_price, terms.price, terms.currency, was, availability)
            for kind, at in times.items()
        ]
        if state.gone or (terms, state.flag) != (before, flag):
            self.steps.append(Step(min(times.values(), default=start), terms, state.flag))
        state.gone = False

    def _terms(self, visit: list[Observation], availability: str | None) -> Terms:
        """Lists and product pages state different things. What one states stands until it says otherwise."""
        state, best = self.state, visit[0]
        if best is state.believed and len(visit) == 1 and state.roles.keys() <= {best.role}:
            return best.terms._replace(availability=availability)
        roles = {one.role for one in visit}
        known = [*visit, *(one for role, one in sorted(state.roles.items()) if role not in roles)]
        shipping = next((one.terms.shipping for one in known if one.terms.shipping is not None), None)
        was_priced = any(one.source in state.prices for one in visit)
        has_lost_price = was_priced and all(one.terms.price is None for one in visit)
        if state.believed is None or has_lost_price:
            return Terms(None, best.terms.currency, None, False, None, None, shipping, availability)
        priced = state.believed.terms
        alike = [priced, *(one.terms for one in known if one.terms.price == priced.price and not one.is_weak)]
        per_unit = next((terms for terms in alike if terms.unit_price is not None), priced)
        return priced._replace(
            old_price=next((terms.old_price for terms in alike if terms.old_price is not None), None),
            unit_price=per_unit.unit_price,
            unit=per_unit.unit,
            shipping=shipping,
            availability=availability,
        )
