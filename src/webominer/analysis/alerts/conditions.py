"""What a watch waits for.

A condition keeps one mark for each offer. An event is a change of that mark, which is why each is told once.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from webominer.errors import UsageError

Offer = Mapping[str, Any]
Step = tuple[str | None, str | None]
"""The offer's next mark, and what happened if there was an event."""

AVAILABLE, UNAVAILABLE = "available", "unavailable"


@dataclass(frozen=True)
class Condition:
    kind: str
    """One of "under", "down", "up", "back_in_stock" and "undercuts"."""
    value: str = ""
    """A price, a percentage, or the user's own shop."""

    @classmethod
    def chosen(cls, **given: object) -> "Condition":
        kinds = [kind for kind, value in given.items() if value is not None and value is not False]
        if len(kinds) != 1:
            raise UsageError("a watch needs exactly one condition: under, down, up, back in stock or undercuts")
        kind, text = kinds[0], str(given[kinds[0]]).strip()
        if kind == "under":
            return cls(kind, f"{_positive(text, 'a price such as 199.99'):f}")
        if kind in ("down", "up"):
            return cls(kind, f"{_percentage(text, kind):f}")
        return cls(kind, text if kind == "undercuts" else "")

    @property
    def is_about_change(self) -> bool:
        """Whether it needs a mark to measure from. The others may be true from the start."""
        return self.kind in ("down", "up", "back_in_stock")

    def describe(self, currency: str | None = None) -> str:
        return {
            "under": f"under {amount(self.value, currency)}",
            "down": f"down by {self.value}%",
            "up": f"up by {self.value}%",
            "back_in_stock": "back in stock",
            "undercuts": f"undercutting {self.value}",
        }[self.kind]

    def step(self, mark: str | None, offer: Offer) -> Step:
        if self.kind == "back_in_stock":
            if offer["availability"] in ("OutOfStock", "PreOrder"):
                return UNAVAILABLE, None
            return AVAILABLE, "back in stock" if mark == UNAVAILABLE else None
        if offer["price"] is None:
            return mark, None
        if self.kind == "undercuts":
            own = amount(offer["own_price"], offer["currency"])
            return "below", None if mark else f"below your {own} for {offer['own_title']}"
        return self._under(mark, offer) if self.kind == "under" else self._moved(mark, offer)

    def mark_when_absent(self, mark: str) -> str | None:
        """The next mark of an offer that is no longer listed."""
        if self.kind in ("down", "up"):
            return mark
        return UNAVAILABLE if self.kind == "back_in_stock" else None

    def _under(self, mark: str | None, offer: Offer) -> Step:
        price = offer.get("converted_price", offer["price"])
        if price is None:
            return mark, None
        if price >= Decimal(self.value) or offer["availability"] == "OutOfStock":
            return None, None
        return "under", None if mark else self.describe(offer.get("converted_currency") or offer["currency"])

    def _moved(self, mark: str | None, offer: Offer) -> Step:
        """Measured from the highest (or lowest) price since the last event, so that small steps add up."""
        price, currency = offer["price"], offer["currency"] or ""
        if price <= 0 or offer["availability"] == "OutOfStock":
            return mark, None
        present = f"{price:f} {currency}"
        marked_price, _, marked_currency = (mark or present).partition(" ")
        if mark is None or marked_currency != currency:
            return present, None
        reference = Decimal(marked_price)
        moved = (price - reference) / reference * (100 if self.kind == "up" else -100)
        if moved >= Decimal(self.value):
            return present, f"{self.kind} {round(moved, 1).normalize():f}% from {amount(reference, currency)}"
        return present if moved < 0 else mark, None


def amount(price: object, currency: str | None) -> str:
    return f"{price} {currency or ''}".strip()


def _positive(text: str, wanted: str) -> Decimal:
    try:
        value = Decimal(text)
    except InvalidOperation:
        value = Decimal(0)
    if not value.is_finite() or not Decimal("1e-9") < value < Decimal("1e15"):
        raise UsageError(f"{text!r} is not {wanted}")
    return value


def _percentage(text: str, kind: str) -> Decimal:
    value = _positive(text.removesuffix("%").strip(), "a share such as 10%")
    if not text.endswith("%") and value < 1:
        value *= 100
    if kind == "down" and value >= 100:
        raise UsageError("a price cannot fall by 100% or more")
    return value.normalize()
