"""Times as users type them."""

import re
from datetime import UTC, date, datetime, time, timedelta

from webominer.errors import UsageError

When = str | date | datetime

_AGO = re.compile(r"(\d{1,4})\s*([hdwmy])")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "m": 730, "y": 365 * 24}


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
    if ago := _AGO.fullmatch(text.lower()):
        return now - timedelta(hours=int(ago[1]) * _HOURS[ago[2]])
    return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)


def date_id(at: datetime) -> int:
    """The key of a time's day in the calendar."""
    return at.year * 10_000 + at.month * 100 + at.day
