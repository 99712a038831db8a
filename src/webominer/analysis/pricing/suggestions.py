"""The rules that turn rivals' prices into a suggested price."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cache
from typing import Self

from webominer.analysis.amounts import Amount, money, percent, read_price, read_share
from webominer.errors import UsageError
from webominer.warehouse.money import trimmed

FOLLOWED = ("lowest", "median")


@dataclass(frozen=True, kw_only=True)
class Rules:
    follow: str = "lowest"
    below: Decimal = Decimal(0)
    is_share: bool = False
    """Whether `below` is a share of the followed price."""
    below_currencies: tuple[str, ...] = ()
    min_margin: Decimal = Decimal(0)
    tax: Decimal = Decimal(0)
    endings: tuple[str, ...] = ()

    @classmethod
    def read(cls, follow: str, below: Amount, min_margin: Amount, tax: Amount, endings: str | Iterable[str]) -> Self:
        if follow not in FOLLOWED:
            raise UsageError(f"a price can follow the lowest or the median rival, not {follow!r}")
        written = str(0 if below is None or below == "" else below).strip()
        sign, step, is_share = -1 if written.startswith("-") else 1, written.removeprefix("-"), written.endswith("%")
        typed = None if is_share else read_price("the step", step)
        rules = cls(
            follow=follow,
            below=sign * (typed.amount if typed else read_share("the step", step)),
            is_share=is_share,
            below_currencies=typed.currencies if typed else (),
            min_margin=read_share("the minimum margin", min_margin or 0),
            tax=read_share("the tax rate", tax or 0),
            endings=_read_endings(endings),
        )
        if rules.min_margin >= 1 or (is_share and rules.below >= 1):
            raise UsageError(f"the {'minimum margin' if rules.min_margin >= 1 else 'step'} must be under 100%")
        return rules

    def target(self, followed: Decimal, currency: str | None) -> Decimal:
        if self.below_currencies and currency not in self.below_currencies:
            raise UsageError(f"the step is in {self.below_currencies[0]}, and a price is in {currency}")
        return followed * (1 - self.below) if self.is_share else followed - self.below

    def step(self, currency: str | None) -> str:
        """Such as "5% below"."""
        size = percent(abs(self.below)) if self.is_share else money(abs(self.below), currency)
        return f"{size} {'below' if self.below > 0 else 'above'}" if self.below else "level with"

    def margin_floor(self, cost: Decimal) -> Decimal:
        return cost * (1 + self.tax) / (1 - self.min_margin)

    def margin(self, price: Decimal | None, cost: Decimal | None) -> float | None:
        return round(float(1 - cost * (1 + self.tax) / price), 4) if price and cost is not None else None

    def price(self, target: Decimal, floor: Decimal | None, currency: str | None) -> Decimal | None:
        """The highest price up to the target that the rules allow; failing that, the lowest from the floor up."""
        unit = smallest_coin(currency)
        steps = [_ending(each, unit) for each in self.endings] or [(Decimal(0), unit)]
        best = max(_nearest(target, *step, ROUND_FLOOR) for step in steps)
        if best < unit <= target:  # too cheap for any ending
            best = _nearest(target, Decimal(0), unit, ROUND_FLOOR)
        if floor and best < floor:
            best = min(_nearest(floor, *step, ROUND_CEILING) for step in steps)
        return trimmed(best) if best > 0 else None


@cache
def smallest_coin(currency: str | None) -> Decimal:
    from babel.numbers import get_currency_precision

    return Decimal(1).scaleb(-get_currency_precision(currency or ""))


def rounded_up(amount: Decimal, currency: str | None) -> Decimal:
    return trimmed(amount.quantize(smallest_coin(currency), ROUND_CEILING))


def _nearest(amount: Decimal, ending: Decimal, step: Decimal, rounding: str) -> Decimal:
    return ((amount - ending) / step).to_integral_value(rounding) * step + ending


def _read_endings(given: str | Iterable[str] | None) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str | float | Decimal) else list(given or ())
    # A comma parts endings, unless it is the decimal mark of the only one.
    parts = [re.sub(r"^(\d?),(?=\d\d$)", r"\1.", str(text).strip()) for text in listed]
    endings = tuple(part for text in parts for part in re.split(r"[,;\s]+", text) if part)
    for ending in endings:
        if not re.fullmatch(r"\d{0,6}\.\d{1,3}|\d{1,6}", ending):
            raise UsageError(f"{ending!r} is not a price ending; write one such as .99, .50 or 9.99")
    return endings


@cache
def _ending(text: str, unit: Decimal) -> tuple[Decimal, Decimal]:
    """The lowest price with this ending, and the distance from each such price to the next."""
    if re.fullmatch(r"\d\d", text) and unit < 1:
        text = f".{text}"
    ending, whole = Decimal(text), text.partition(".")[0]
    if ending % unit:  # cents, in a currency that has none
        return Decimal(0), unit
    return ending, Decimal(10) ** (0 if "." in text and whole == "0" else len(whole))
