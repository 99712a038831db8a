"""The rate between two currencies on a day."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from webominer.analysis.amounts import Amount, read_number
from webominer.analysis.rates import ecb
from webominer.errors import UsageError
from webominer.output.rows import Row, Rows
from webominer.warehouse.schema.questions import exchange_rate
from webominer.warehouse.times import When, moment

USER, ECB, FIXED = "user", "ECB", "fixed"
STALE_DAYS = 7
_COLUMNS = ("base", "quote", "rate", "day")

_ALWAYS = date(1900, 1, 1)

# What one euro is by law, and from which year. The ECB does not quote these, or no longer does.
_FIXED_TO_THE_EURO = {
    "BAM": ("1.95583", 1999),
    "BGN": ("1.95583", 2000),
    "CVE": ("110.265", 1999),
    "CYP": ("0.585274", 2008),
    "EEK": ("15.6466", 2011),
    "HRK": ("7.5345", 2023),
    "KMF": ("491.96775", 1999),
    "LTL": ("3.4528", 2015),
    "LVL": ("0.702804", 2014),
    "MTL": ("0.4293", 2008),
    "SIT": ("239.64", 2007),
    "SKK": ("30.126", 2009),
    "STN": ("24.5", 2018),
    "XAF": ("655.957", 1999),
    "XOF": ("655.957", 1999),
    "XPF": ("119.331742", 1999),
}


class Rate(NamedTuple):
    factor: Decimal
    day: date
    source: str


def currency_code(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text.strip()):
        raise UsageError(f"{text!r} is not a currency; give its three-letter code, such as USD or EUR")
    return text.strip().upper()


class Rates:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        own = select(exchange_rate).where(exchange_rate.c.source == USER).order_by(exchange_rate.c.day)
        self.own = connection.execute(own).all()
        self._published: dict[date, ecb.Day] = {}

    def between(self, base: str, quote: str, day: date) -> Rate | None:
        """What one `base` is in `quote`: by the user's rate, else the ECB's, else one of each in turn."""
        if rate := self._own_rate(base, quote, day) or self._ecb_rate(base, quote, day):
            return rate
        for middle in dict.fromkeys(code for row in self.own for code in (row.base, row.quote)):
            first = self._own_rate(base, middle, day) or self._ecb_rate(base, middle, day)
            second = self._own_rate(middle, quote, day) or self._ecb_rate(middle, quote, day)
            if first and second:
                published = [it.day for it in (first, second) if it.source == ECB]
                source = f"{USER} and {ECB}" if published else USER
                return Rate(first.factor * second.factor, min(published or [max(first.day, second.day)]), source)
        return None

    def published(self, day: date) -> ecb.Day:
        """The euro's rates on the last day, up to `day`, for which there are any."""
        if day not in self._published:
            known = filter(None, (self._stored(day), ecb.installed_on(day)))
            latest, rates = max(known, key=lambda it: it[0], default=(day, {}))
            self._published[day] = latest, rates | _fixed(day)
        return self._published[day]

    def _own_rate(self, base: str, quote: str, day: date) -> Rate | None:
        for row in reversed(self.own):
            if row.day <= day and {row.base, row.quote} == {base, quote}:
                rate = Decimal(str(row.rate))
                return Rate(rate if row.base == base else 1 / rate, row.day, USER)
        return None

    def _ecb_rate(self, base: str, quote: str, day: date) -> Rate | None:
        latest, rates = self.published(day)
        if base not in rates or quote not in rates:
            return None
        factor = rates[quote] / rates[base]
        return Rate(factor, _ALWAYS, FIXED) if {base, quote} <= _fixed(day).keys() else Rate(factor, latest, ECB)

    def _stored(self, day: date) -> ecb.Day | None:
        known = select(exchange_rate).where(exchange_rate.c.source == ECB, exchange_rate.c.base == "EUR")
        # The ECB has quoted the dollar on every one of its days.
        days = known.with_only_columns(exchange_rate.c.day).where(exchange_rate.c.quote == "USD")
        last = self._connection.scalar(
            days.where(exchange_rate.c.day <= day).order_by(exchange_rate.c.day.desc()).limit(1)
        )
        if last is None:
            return None
        rows = self._connection.execute(known.where(exchange_rate.c.day == last))
        return last, {row.quote: Decimal(str(row.rate)) for row in rows}


def _fixed(day: date) -> dict[str, Decimal]:
    fixed = {code: Decimal(rate) for code, (rate, year) in _FIXED_TO_THE_EURO.items() if day.year >= year}
    return fixed | {"EUR": Decimal(1)}


def stale_warning(day: date) -> str:
    return f"the latest ECB rates are of {day}; fetch newer ones (`webominer rates --update`)"


def rate_rows(connection: Connection, base: str, on: When | None) -> Rows:
    rates, base, day = Rates(connection), currency_code(base), moment(on or "today").date()
    latest, published = rates.published(day)
    codes = sorted({*published, *(code for row in rates.own for code in (row.base, row.quote))} - {base})
    rows = [
        _row(base, code, f"{float(rate.factor):.7g}", rate.day) | {"source": rate.source}
        for code in codes
        if (rate := rates.between(base, code, day))
    ]
    return Rows(
        rows, (*_COLUMNS, "source"), warnings=[stale_warning(latest)] if (day - latest).days > STALE_DAYS else []
    )


def own_rows(connection: Connection) -> Rows:
    return Rows((_row(row.base, row.quote, str(row.rate), row.day) for row in Rates(connection).own), _COLUMNS)


def _row(base: str, quote: str, rate: str, day: date) -> Row:
    return dict(zip(_COLUMNS, (base, quote, Decimal(rate), None if day == _ALWAYS else day), strict=True))


def set_rate(connection: Connection, base: str, quote: str, rate: Amount, on: When | None) -> None:
    pair = base, quote = currency_code(base), currency_code(quote)
    amount, day = read_number("a rate", rate), moment(on).date() if on else _ALWAYS
    if base == quote or amount == 0:
        raise UsageError("a rate is above 0, and between two different currencies")
    old = delete(exchange_rate).where(
        exchange_rate.c.source == USER, exchange_rate.c.base.in_(pair), exchange_rate.c.quote.in_(pair)
    )
    connection.execute(old.where(exchange_rate.c.day == day) if on else old)
    if amount:
        connection.execute(
            insert(exchange_rate).values(source=USER, base=base, quote=quote, day=day, rate=float(amount))
        )


def store_published(connection: Connection, data: bytes) -> int:
    """Only the days that the installed history lacks are stored."""
    days = dict(ecb.read_file(data))
    installed = ecb.installed_on(date.max)
    new = {day: rates for day, rates in days.items() if not installed or day > installed[0]}
    connection.execute(delete(exchange_rate).where(exchange_rate.c.source == ECB, exchange_rate.c.day.in_(new)))
    rows = [
        {"source": ECB, "base": "EUR", "quote": code, "day": day, "rate": float(rate)}
        for day, rates in new.items()
        for code, rate in rates.items()
    ]
    if rows:
        connection.execute(insert(exchange_rate), rows)
    return len(days)
