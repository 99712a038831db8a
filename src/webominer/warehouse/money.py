"""Amounts on their way into and out of the database."""

from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

DIGITS = 15
"""SQLite gives back any decimal number of this many significant digits unchanged."""

PLACES = 6

_CENT = Decimal("0.01")
_SMALLEST = Decimal(1).scaleb(-PLACES)


def storable(amount: Decimal | None) -> Decimal | None:
    """The amount, if the warehouse can hold it exactly. No real price is refused."""
    if amount is None or not amount.is_finite() or amount < 0 or amount.adjusted() >= DIGITS:
        return None
    amount = amount.quantize(_SMALLEST)
    return trimmed(amount) if len(amount.normalize().as_tuple().digits) <= DIGITS else None


@lru_cache(maxsize=1 << 16)
def from_stored(number: float | Decimal | None) -> Decimal | None:
    """A stored amount, or a sum or mean of them, with at least two decimal places."""
    if number is None:
        return None
    if not isinstance(number, Decimal) and abs(number) < 1e12 and (cents := round(number * 100)) / 100 == number:
        return _CENT * cents
    amount = Decimal(f"{number:.{DIGITS}g}" if isinstance(number, float) else number)
    return trimmed(amount.quantize(_SMALLEST)) if amount.is_finite() and amount.adjusted() < 20 else amount


def trimmed(amount: Decimal) -> Decimal:
    """With two decimal places, or as many more as it needs."""
    cents = amount.quantize(_CENT)
    return cents if cents == amount else amount.normalize()


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)
