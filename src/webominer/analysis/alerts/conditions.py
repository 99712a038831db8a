"""What a watch waits for, and whether an offer's new changes are an event."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from webominer.analysis.amounts import Amount, Typed, money, read_price, read_share
from webominer.errors import UsageError

KINDS = ("under", "down", "up", "back_in_stock", "undercuts")

COOLDOWN = timedelta(hours=24)
"""For this long after an event, the same offer's return to stock is no new event."""


class Told(NamedTuple):
    """An offer's last event."""

    changed_at: datetime
    price: Decimal | None
    currency: str | None


@dataclass(frozen=True)
class Condition:
    kind: str
    value: str = ""
    """A price, a percentage, or the name of the user's own shop."""
    currencies: tuple[str, ...] = ()
    """What the sign of a typed price may mean."""

    @classmethod
    def chosen(cls, **given: Amount | bool) -> "Condition":
        kinds = [kind for kind, value in given.items() if value is not None and value is not False]
        if len(kinds) != 1:
            raise UsageError("a watch needs exactly one condition: under, down, up, back in stock or undercuts")
        kind, value = kinds[0], given[kinds[0]]
        assert value is not None
        if kind == "under":
            limit = read_price("the price", value)
            if not limit or not limit.amount:
                raise UsageError("the price must be above 0")
            return cls(kind, f"{limit.amount:f}", limit.currencies)
        if kind in ("down", "up"):
            share = read_share("the change", value)
            if not share or (kind == "down" and share >= 1):
                raise UsageError("the change must be above 0%, and a fall under 100%")
            return cls(kind, f"{(share * 100).normalize():f}")
        return cls(kind, str(value).strip() if kind == "undercuts" else "")

    @property
    def limits(self) -> list[Typed]:
        return [Typed(Decimal(self.value), self.currencies)] if self.kind == "under" else []

    @property
    def is_a_state(self) -> bool:
        """Whether it can be true from the start. The others need a change after the watch was saved."""
        return self.kind in ("under", "undercuts")

    def describe(self, currency: str | None = None) -> str:
        if self.kind == "under":
            return f"under {money(Decimal(self.value), currency)}"
        phrases = {
            "down": "down by {}%",
            "up": "up by {}%",
            "back_in_stock": "back in stock",
            "undercuts": "undercutting {}",
        }
        return phrases[self.kind].format(self.value)

    def move(self, changes: Sequence[Any]) -> str | None:
        """Of price changes, the latest first: how far the price has come, if that is enough. Small steps add up."""
        latest, earlier_prices, expected = changes[0], [], changes[0].price
        for each in changes:
            if (each.price, each.currency) != (expected, latest.currency) or not each.previous_price:
                break  # in between, the price moved with no change, as after a correction
            earlier_prices.append(expected := each.previous_price)
        if not earlier_prices:
            return None
        reference = (min if self.kind == "up" else max)(earlier_prices)
        moved = (latest.price - reference) / reference * (100 if self.kind == "up" else -100)
        if moved < Decimal(self.value):
            return None
        return f"{self.kind} {round(moved, 1).normalize():f}% from {money(reference, latest.currency)}"


def is_restock(change: Any) -> bool:
    can_be_bought = change.availability in (None, "InStock")
    return can_be_bought and (
        change.kind == "back" or (change.kind == "stock" and change.previous_availability not in (None, "InStock"))
    )


def is_cooling_down(told: Told | None, change: Any) -> bool:
    return told is not None and change.kind in ("stock", "back") and change.at - told.changed_at < COOLDOWN
