"""Amounts in one currency, each at the rate of its own day."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Numeric, case, cast, func, literal, null

from webominer.analysis.rates.currencies import NAME_A_CURRENCY, named
from webominer.analysis.rates.lookup import ECB, STALE_DAYS, Rate, Rates, currency_code, stale_warning
from webominer.warehouse.money import rounded


class Conversion:
    def __init__(self, connection: Connection, currency: str) -> None:
        self.currency = currency_code(currency)
        self._rates = Rates(connection)
        self._used: dict[tuple[str | None, date], Rate | None] = {}

    def factor(self, currency: str | None, day: date) -> Decimal | None:
        if currency == self.currency:
            return Decimal(1)
        if (currency, day) not in self._used:
            self._used[currency, day] = self._rates.between(currency, self.currency, day) if currency else None
        rate = self._used[currency, day]
        return rate.factor if rate else None

    def convert(self, amount: Decimal | None, currency: str | None, day: date) -> Decimal | None:
        if amount is None or currency == self.currency:
            return amount
        factor = self.factor(currency, day)
        return None if factor is None else rounded(amount * factor)

    def in_sql(
        self,
        amount: ColumnElement[Any],
        currency: ColumnElement[Any],
        seen: ColumnElement[Any],
        occurring: Iterable[tuple[str | None, date]],
    ) -> ColumnElement[Any]:
        """`convert` as an expression, for the currencies and days that occur. It is NULL where there is no rate."""
        days: dict[str, list[tuple[date, Decimal | None]]] = {}
        for code, day in sorted(occurring, key=lambda it: it[1], reverse=True):
            factor = self.factor(code, day)
            if code and code != self.currency:
                days.setdefault(code, []).append((day, factor))
        converted = {self.currency: amount}
        for code, factors in days.items():
            if not any(factor for _, factor in factors):
                continue
            *later, earliest = [null() if factor is None else literal(float(factor)) for _, factor in factors]
            starts = [seen >= datetime.combine(day, time.min, UTC) for day, _ in factors]
            rate = case(*zip(starts, later, strict=False), else_=earliest) if later else earliest
            converted[code] = func.round(cast(amount * rate, Numeric), 2)
        return case(converted, value=currency)

    def warnings(self) -> list[str]:
        missing = {code for (code, _), rate in self._used.items() if rate is None}
        stale = [
            rate.day
            for (_, day), rate in self._used.items()
            if rate and ECB in rate.source and (day - rate.day).days > STALE_DAYS
        ]
        warnings = []
        if None in missing:
            warnings.append(f"prices with no currency are not converted and pass no price limit; {NAME_A_CURRENCY}")
        if missing - {None}:
            warnings.append(
                f"there is no rate from {named(missing - {None})} to {self.currency}, so those prices are not "
                f"converted and pass no price limit; set a rate (`webominer rates --set FROM {self.currency} RATE`)"
            )
        if stale:
            warnings.append(stale_warning(max(stale)))
        return warnings
