"""Stretches of the calendar."""

from datetime import UTC, datetime, timedelta

from webominer.errors import UsageError

GRAINS = ("day", "week", "month", "quarter", "year")

_MOST_BUCKETS = 1200

Bucket = tuple[str | None, datetime, datetime]
"""A name such as 2025-Q1, a start and an end."""


def buckets(grain: str, start: datetime, end: datetime, last_start: datetime) -> list[Bucket]:
    """The named stretches of the calendar from `start` to `end`. None begins after the last look."""
    if not grain:
        return [(None, start, end)] if start < end else []
    found: list[Bucket] = []
    while start <= last_start and start < end:
        label, following = _named_and_next(grain, start)
        found.append((label, start, min(following, end)))
        start = following
        if len(found) > _MOST_BUCKETS:
            raise UsageError(f"that is more than {_MOST_BUCKETS} {grain}s; give a later start or a longer unit")
    return found


def _named_and_next(grain: str, at: datetime) -> tuple[str, datetime]:
    day = datetime(at.year, at.month, at.day, tzinfo=UTC)
    if grain == "day":
        return f"{day:%Y-%m-%d}", day + timedelta(days=1)
    if grain == "week":
        return f"{day:%G-W%V}", day + timedelta(days=7 - day.weekday())
    months = {"month": 1, "quarter": 3, "year": 12}[grain]
    part = (at.month - 1) // months + 1
    label = {"month": f"{day:%Y-%m}", "quarter": f"{at.year}-Q{part}", "year": f"{at.year}"}[grain]
    return label, datetime(at.year + part * months // 12, part * months % 12 + 1, 1, tzinfo=UTC)
