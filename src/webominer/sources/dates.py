"""Dates as files and their names hold them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, lru_cache

ORDERS = ("dmy", "mdy")

_CLOCK = re.compile(
    r"(?:t|(?<![\d:]))(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?:uhr|h\b)?\s*(?P<zone>z|utc|gmt|ce[s]?t|[ecmp][sd]t|bst)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?\s*$"
)
_ZONES = {"cet": 1, "cest": 2, "bst": 1, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6}
_ZONES |= {"pst": -8, "pdt": -7}
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_EXCEL_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_FIRST_YEAR, _LAST_YEAR = 1990, 2100


@lru_cache(maxsize=8192)
def readings(value: str) -> dict[str, datetime]:
    """The time in UTC under each order of day and month that fits. The key "" stands for a text that is clear."""
    text = unicodedata.normalize("NFKC", value[:80]).strip().lower()
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?|\d{10}(?:\.\d+)?|\d{13}", text):
            return _plausible({"": _counted(float(text.replace(",", ".")))})
        at = datetime.fromisoformat(text.upper())
        return _plausible({"": at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)})
    clock = _CLOCK.search(text)
    found = {}
    for order, day in _days(text[: clock.start()] if clock else text).items():
        with suppress(ValueError, OverflowError):
            found[order] = _at(day, clock)
    return _plausible(found)


def _plausible(found: dict[str, datetime]) -> dict[str, datetime]:
    return {order: at for order, at in found.items() if _FIRST_YEAR <= at.year <= _LAST_YEAR}


def _counted(number: float) -> datetime:
    """A spreadsheet's number of days, or Unix time in seconds or milliseconds."""
    if number < 100_000:
        return _EXCEL_DAY_ZERO + timedelta(seconds=round(number * 86400))
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)


def _days(text: str) -> dict[str, tuple[int, int, int]]:
    """Year, month and day."""
    text = _ORDINAL.sub("", text)
    numbers, words = re.findall(r"\d+", text), _WORD.findall(text)
    if len(numbers) == 2 and (months := [month for word in words if (month := _month(word))]):
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return {"": (_year(year), months[-1], int(day))}  # the last, since a weekday may look like a month
    if len(numbers) != 3:
        return {}
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return {"": (first, second, third)}
    if len(numbers[2]) not in (2, 4):
        return {}
    year = _year(numbers[2])
    # Nobody writes the month first with dots, unless the numbers leave no choice.
    if first == second or (re.search(r"\d\. ?\d+\. ?\d", text) and second <= 12):
        return {"": (year, second, first)}
    return {"dmy": (year, second, first), "mdy": (year, first, second)}


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _at(day: tuple[int, int, int], clock: re.Match[str] | None) -> datetime:
    if not clock:
        return datetime(*day, tzinfo=UTC)
    hour = int(clock["hour"]) % 12 + 12 * (clock["half"] == "p") if clock["half"] else int(clock["hour"])
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    zone = timezone((-offset if clock["sign"] == "-" else offset) + timedelta(hours=_ZONES.get(clock["zone"], 0)))
    return datetime(*day, hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone).astimezone(UTC)


def _month(word: str) -> int | None:
    return _months("en").get(word) or _months("").get(word)


@cache
def _months(only: str) -> dict[str, int]:
    """By name, in one language or in all that pages are read in. A name of two different months is left out."""
    from babel import Locale

    from webominer.miner.words import languages

    numbers: dict[str, set[int]] = {"sept": {9}, "mrz": {3}}
    for language in [only] if only else languages():
        for context in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in context[width].items():
                    numbers.setdefault(name.lower().rstrip("."), set()).add(number)
    return {name: min(found) for name, found in numbers.items() if len(found) == 1}
