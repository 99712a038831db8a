"""An offer's periods and changes, as a function of its events."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import orjson

from webominer.warehouse.history.events import Sighting, Terms, in_order
from webominer.warehouse.identity.grouping import SAME_VISIT

JUMP = 50
"""A price that moves by this factor or more has lost or gained a decimal mark."""

SETTLING = timedelta(days=7)
"""A flagged price that holds for this long is believed."""

_TIED_TO_PRICE = ("old_price", "unit_price", "unit")


class Quote(NamedTuple):
    price: Decimal
    currency: str | None

    def jump_to(self, other: "Quote") -> str | None:
        if self.currency and other.currency and self.currency != other.currency:
            return "currency"
        low, high = sorted((self.price, other.price))
        return "hundredfold" if low and high >= JUMP * low else None


class Change(NamedTuple):
    at: datetime
    kind: str
    previous_price: Decimal | None
    price: Decimal | None
    currency: str | None
    previous_availability: str | None
    availability: str | None


class Timeline:
    """Takes an offer's events in order of time. `memory` lets a later load go on from where this one stopped."""

    def __init__(self, terms: Terms | None = None, flag: str | None = None, memory: str | None = None) -> None:
        self.terms = terms
        self.flag = flag
        self.gone = False
        self.steps: list[tuple[datetime, Terms | None, str | None]] = []
        """When each period starts, with its terms (None while gone) and its flag."""
        self.changes: list[Change] = []
        self.anomalies: list[tuple[datetime, str, Quote, Quote]] = []
        said, quote, flagged = orjson.loads(memory) if memory else ({}, None, None)
        self._said = {role: (datetime.fromisoformat(at), _terms(*terms)) for role, (at, terms) in said.items()}
        self._quote = Quote(Decimal(quote[0]), quote[1]) if quote else None
        self._flagged = (
            (datetime.fromisoformat(flagged[0]), Quote(Decimal(flagged[1][0]), flagged[1][1])) if flagged else None
        )

    def memory(self) -> str:
        return orjson.dumps([self._said, self._quote, self._flagged], default=_plain).decode()

    def play(self, sightings: list[Sighting], absences: list[datetime]) -> None:
        pending = sorted(absences, reverse=True)
        for same_time in in_order(sightings):
            while pending and pending[-1] < same_time[0].at:
                self._miss(pending.pop())
            self._see(same_time)
        while pending:
            self._miss(pending.pop())

    def _miss(self, at: datetime) -> None:
        if self.terms and not self.gone:
            self.gone = True
            self.steps.append((at, None, None))
            self.changes.append(
                Change(at, "gone", self.terms.price, None, self.terms.currency, self.terms.availability, None)
            )

    def _see(self, same_time: list[Sighting]) -> None:
        at, before, flag = same_time[0].at, self.terms, self.flag
        is_new_kind_of_page = any(sighting.role not in self._said for sighting in same_time)
        for sighting in same_time:
            self.terms = self._reconciled(sighting)
        terms = self.terms
        assert terms
        previous_price = self._quote.price if self._quote else None
        repriced_from = None if terms.price is None else self._requote(at, Quote(terms.price, terms.currency))
        was = before.availability if before else None
        kinds = {
            "new": before is None,
            "back": self.gone,
            "price": repriced_from is not None,
            # Most pages mark only what is sold out, so silence means in stock.
            "stock": (was or "InStock") != (terms.availability or "InStock") and (was or not is_new_kind_of_page),
        }
        for kind, happened in kinds.items():
            if happened:
                old = repriced_from if kind == "price" else previous_price if self.flag == flag else None
                now = terms.availability or ("InStock" if kind == "stock" else None)
                self.changes.append(Change(at, kind, old, terms.price, terms.currency, was, now))
        if self.gone or (terms, self.flag) != (before, flag):
            self.steps.append((at, terms, self.flag))
        self.gone = False

    def _reconciled(self, sighting: Sighting) -> Terms:
        """Lists and product pages state different things. Taking turns between them is not a change."""
        at, role, terms = sighting.at, sighting.role, sighting.terms
        last_said = self._said[role][1] if role in self._said else None
        self._said[role] = (at, terms)
        current = self.terms
        if current is None:
            return terms
        if terms.currency is None and terms.price is not None:
            terms = terms._replace(currency=current.currency)
        if len(self._said) == 1:
            return terms
        others = [then for other, (then, said) in self._said.items() if other != role and said.price == current.price]
        age = at - max(others) if others and current.price is not None else timedelta.max
        has_news = last_said is not None and last_said.price != terms.price
        if (terms.price is None and age < SETTLING) or (age < SAME_VISIT and not has_news):
            terms = terms._replace(price=current.price, currency=current.currency, price_is_from=current.price_is_from)
            if sighting.terms.price != current.price:
                terms = terms._replace(old_price=None, unit_price=None, unit=None)
        for name in ("shipping", "availability", *(_TIED_TO_PRICE if terms.price == current.price else ())):
            if getattr(terms, name) is None and getattr(last_said, name, None) is None:
                terms = terms._replace(**{name: getattr(current, name)})
        return terms

    def _requote(self, at: datetime, quote: Quote) -> Decimal | None:
        """Take the new price, and give the old one if this is a price change to report."""
        last, self._quote = self._quote, quote
        if last is None:
            return None
        if jump := last.jump_to(quote):
            trusted = self._flagged[1] if self._flagged else last
            if trusted.jump_to(quote):
                self.flag, self._flagged = jump, (at, trusted)
                self.anomalies.append((at, jump, last, quote))
                return None
            last, self.flag, self._flagged = trusted, None, None
        elif self._flagged and at - self._flagged[0] >= SETTLING:
            self.flag = self._flagged = None
        return last.price if last.price != quote.price and self.flag != "hundredfold" else None


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else str(value)


def _terms(*stored: Any) -> Terms:
    price, currency, old_price, is_from, unit_price, unit, shipping, availability = stored
    price, old_price, unit_price, shipping = (
        text and Decimal(text) for text in (price, old_price, unit_price, shipping)
    )
    return Terms(price, currency, old_price, is_from, unit_price, unit, shipping, availability)
