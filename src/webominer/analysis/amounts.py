"""Amounts and shares as users type them."""

import re
from decimal import Decimal
from typing import NamedTuple

from webominer.errors import UsageError

Amount = Decimal | float | str | None

_PLAIN = re.compile(r"\d{1,15}(?:\.\d*)?|\.\d+")
_WITH_SIGN = re.compile(r"([^\d-]*?)\s*([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,]-+)?\s*(\D*)")


class Typed(NamedTuple):
    amount: Decimal
    currencies: tuple[str, ...] = ()
    """What its sign may mean, the commonest first; nothing for a bare number."""


def read_price(name: str, given: Amount) -> Typed | None:
    """199.99, 199,99, $200, 1.299,00 € or 200 EUR."""
    if given is None:
        return None
    written = f"{given:f}" if isinstance(given, Decimal) else str(given).strip()
    if _PLAIN.fullmatch(written):
        return Typed(Decimal(written))
    from webominer.page.numbers import ambiguous_mark, value_of
    from webominer.page.signs import SIGNS

    if len(written) < 60 and (parts := _WITH_SIGN.fullmatch(written)):
        sign, digits = parts[1] + parts[3], re.sub(r"^(?=[.,])", "0", " ".join(parts[2].split()))
        currencies = SIGNS.get(sign) or ((sign.upper(),) if re.fullmatch("[A-Za-z]{3}", sign) else ())
        if ambiguous_mark(digits) == ".":
            raise UsageError(f"{name}, {written!r}, can be read two ways; write {digits.replace('.', '')} or {digits}")
        if (currencies or not sign) and (amount := value_of(digits)) is not None and amount < 10**15:
            return Typed(amount, tuple(currencies))
    raise UsageError(f"{name} must be an amount such as 199.99, not {written!r}")


def read_number(name: str, given: Amount) -> Decimal | None:
    """A number with a decimal point or comma, and no sign."""
    if given is None:
        return None
    written = f"{given:f}" if isinstance(given, Decimal) else str(given).strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
        whole, decimal = written.replace(",", ""), written.replace(",", ".")
        raise UsageError(f"{name}, {written!r}, can be read two ways; write {whole} or {decimal}")
    if not _PLAIN.fullmatch(plain := written.replace(",", ".")):
        raise UsageError(f"{name} must be a plain number such as 1.5, not {written!r}")
    return Decimal(plain)


def read_share(name: str, given: Decimal | float | str) -> Decimal:
    """10%, 10 and 0.1 are all a tenth."""
    written = str(given).strip()
    if not _PLAIN.fullmatch(plain := written.removesuffix("%").strip().replace(",", ".")):
        raise UsageError(f"{name} must be a share such as 10%, not {written!r}")
    return Decimal(plain) / (100 if written.endswith("%") or Decimal(plain) >= 1 else 1)


def percent(share: Decimal) -> str:
    return f"{round(share * 100, 4).normalize():f}%"


def money(amount: Decimal | None, currency: str | None) -> str:
    return "" if amount is None else f"{amount:f} {currency or ''}".strip()
