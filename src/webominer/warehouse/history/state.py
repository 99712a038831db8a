"""What a timeline remembers of an offer between two visits."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Self

import orjson

from webominer.warehouse.history.flags import NET
from webominer.warehouse.history.methods import Methods
from webominer.warehouse.history.observations import Observation, Terms

LAPSE = timedelta(days=30)
"""A source is forgotten once the offer has been seen only elsewhere for this long."""

_ALWAYS_NET = ("USD", "CAD")  # sales tax is added at the till, whether a shop says so or not
_SINGLE = ("current", "believed", "waiting", "rejected", "before_switch", "switch")
_BY_NAME = ("prices", "stocks", "listings", "roles")


@dataclass(slots=True)
class State:
    gone: bool = False
    doubt: str | None = None
    """Why `waiting` waits."""
    current: Observation | None = None
    """The last visit's best observation, with the terms that were concluded from all of them."""
    believed: Observation | None = None
    """The latest observation of the price that stands."""
    waiting: Observation | None = None
    rejected: Observation | None = None
    before_switch: Observation | None = None
    switch: Observation | None = None
    """The first observation in another currency, until that has lasted."""
    prices: dict[str, Observation] = field(default_factory=dict)
    """What each source last said, doubts apart."""
    stocks: dict[str, Observation] = field(default_factory=dict)
    listings: dict[str, Observation] = field(default_factory=dict)
    """The listings and product pages that hold the offer."""
    roles: dict[str, Observation] = field(default_factory=dict)

    @property
    def flag(self) -> str | None:
        if self.believed and self.believed.has_failed_audit:
            return "audit"
        return self.doubt or (NET if self._is_net() else "currency" if self.switch else None)

    def _is_net(self) -> bool:
        """One source is enough, since a list often leaves out what the product's own page says."""
        if not self.believed or self.believed.terms.currency in _ALWAYS_NET:
            return False
        return any(one.method.is_net and one.terms.price == self.believed.terms.price for one in self.prices.values())

    def forget_old_sources(self, now: datetime) -> None:
        for sources in (self.prices, self.stocks, self.listings, self.roles):
            if len(sources) > 1:
                for name in [name for name, one in sources.items() if now - one.at > LAPSE]:
                    del sources[name]

    def to_json(self) -> str:
        """Most fields hold the same observation, which is written once."""
        numbers: dict[Observation, int] = {}
        single = [one and numbers.setdefault(one, len(numbers)) for one in (getattr(self, name) for name in _SINGLE)]
        by_name = [
            {source: numbers.setdefault(one, len(numbers)) for source, one in getattr(self, name).items()}
            for name in _BY_NAME
        ]
        observations = [(*one[:-2], one.method.key, *one.terms) for one in numbers]
        return orjson.dumps([self.gone, self.doubt, single, by_name, observations], default=str).decode()

    @classmethod
    def from_json(cls, text: str, methods: Methods) -> Self:
        gone, doubt, single, by_name, stored = orjson.loads(text)
        known = [_observation(fields, methods) for fields in stored]
        fields: list[Any] = [None if number is None else known[number] for number in single]
        fields += [{source: known[number] for source, number in sources.items()} for sources in by_name]
        return cls(gone, doubt, *fields)


def _observation(fields: list[Any], methods: Methods) -> Observation:
    at, *plain, method_key, price, currency, old_price, is_from, unit_price, unit, shipping, availability = fields
    price, old_price, unit_price, shipping = (
        text and Decimal(text) for text in (price, old_price, unit_price, shipping)
    )
    terms = Terms(price, currency, old_price, is_from, unit_price, unit, shipping, availability)
    return Observation._make((datetime.fromisoformat(at), *plain, methods[method_key], terms))
