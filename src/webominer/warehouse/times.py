"""Times as users type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from webominer.errors import UsageError

When = str | date | datetime

_UNITS = {
    ("second", "sec", "s"): 1,
    ("minute", "min"): 60,
    ("hour", "hr", "h"): 3600,
    ("day", "d"): 86400,
    ("week", "w"): 7 * 86400,
    ("month", "mo"): 730 * 3600,
    ("year", "y"): 365 * 86400,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names}
_PART = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+?)s?(?![a-z])\s*")


def duration(text: str | timedelta, *, m: str = "month") -> timedelta:
    """Read "7d", "36 hours" or "1h30min". A bare "m" is a month in an age, and a minute in a schedule."""
    if isinstance(text, timedelta):
        return text
    spelled = str(text).strip().lower()
    parts = _PART.findall(spelled)
    m = "minute" if any(unit in ("h", "s") for _, unit in parts) else m
    units = [_SECONDS.get(m if unit == "m" else unit, 0) for _, unit in parts]
    seconds = sum(float(number) * unit for (number, _), unit in zip(parts, units, strict=True))
    if not parts or not all(units) or _PART.sub("", spelled) or seconds > 10**11:
        raise UsageError(f"{text!r} is not a length of time such as 30min, 6h or 7d")
    return timedelta(seconds=seconds)


def moment(when: When, *, end_of_day: bool = False) -> datetime:
    """An aware time in UTC. A day alone is its first instant, or its last; "30d" counts back from now."""
    try:
        read = _read(when.strip()) if isinstance(when, str) else when
        if not isinstance(read, datetime):
            read = datetime.combine(read, time.max if end_of_day else time.min)
        return read.astimezone(UTC) if read.tzinfo else read.replace(tzinfo=UTC)
    except (ValueError, OverflowError, TypeError):
        raise UsageError(
            f"cannot read {when!r} as a time; write 2025-03-31, 2025-03-31T14:00 (UTC), today, or an age such as 30d"
        ) from None


def _read(text: str) -> date:
    now = datetime.now(UTC)
    named = {"now": now, "today": now.date(), "yesterday": now.date() - timedelta(days=1)}
    if text.lower() in named:
        return named[text.lower()]
    with suppress(UsageError):
        return now - duration(text)
    return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)


def date_id(at: datetime) -> int:
    """The key of a time's day in the calendar."""
    return at.year * 10_000 + at.month * 100 + at.day
