"""The amounts in a script's object, and whether they are surely in major units."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from webominer.page.embedded import values
from webominer.page.embedded.keys import plan_of

_AMOUNT_KEYS = (
    *("now", "current", "final", "sale", "sales", "selling", "gross", "withTax", "with_tax", "amount", "value"),
    *("Amount", "Value", "raw", "min", "minimum", "low", "formatted", "formattedValue", "text", "centAmount", "cents"),
)
_DIGITS_KEYS = ("fractionDigits", "currency_minor_unit", "minorUnit")


class Quote(NamedTuple):
    key: str
    amount: Decimal
    is_in_major_units: bool
    currency: str | None


def quotes(owner: dict[str, Any], role: str) -> list[Quote]:
    """The amounts that may be the object's "price" or "old_price", the likeliest first."""
    return list(_quotes(owner, role, "", 4, is_inside=False))


def _quotes(owner: dict[str, Any], role: str, path: str, depth: int, is_inside: bool) -> Iterator[Quote]:
    """`is_inside` says that a key above has already named the role, so that a plain "amount" is enough."""
    plan = plan_of(tuple(owner))
    keys = [
        (key, True)
        for key in plan.get("price" if is_inside else role, ())
        if (path or key != "amount") and (key != "offer" or isinstance(owner[key], dict))
    ]
    if is_inside:
        keys += [(key, True) for key in _AMOUNT_KEYS if key in owner]
    elif role == "old_price":
        keys += [(key, False) for key in plan.get("price", ())]
    currency = next((values.currency(owner[key]) for key in plan.get("currency", ())), None)
    digits = next((owner[key] for key in _DIGITS_KEYS if key in owner), None)
    for key, is_named in keys:
        for place, value in enumerate(values.as_list(owner[key])[:4]):
            name = f"{path}/{key}{place or ''}"
            if isinstance(value, dict):
                for quote in _quotes(value, role, name, depth - 1, is_named) if depth else ():
                    yield quote if quote.currency else quote._replace(currency=currency)
            elif is_named and (amount := values.money(value)):
                is_whole = "." not in str(amount) and (not isinstance(value, str) or value.strip().isdecimal())
                is_minor = "cent" in key.lower() or "currency_minor_unit" in owner
                if is_whole and is_minor and type(digits) is int and 0 <= digits <= 4:
                    yield Quote(name, amount.scaleb(-digits), True, currency)
                else:
                    is_whole = is_whole or (type(value) is float and value.is_integer())
                    yield Quote(name, amount, not is_whole, currency)
