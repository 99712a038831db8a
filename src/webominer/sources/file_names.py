"""What a file's path says: when its prices were seen, and whose they are."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from webominer.sources.dates import readings

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d([-_. ])\d\d?\1\d\d?|(?<![^\W_])20\d\d[01]\d[0-3]\d|\d\d?([-_. ])\d\d?\2(?:19|20)\d\d"
    rf"|\d\d\.\d\d\.\d\d(?!\.\d)|\d\d?\.?[-_ ]?{_MONTH}[-_ ]?20\d\d|(?<![a-z]){_MONTH}[-_ ]\d\d?,?[-_ ]20\d\d)"
    r"(?P<clock>-(?P<unix>1\d{9}(?:\d{3})?)"
    r"|(?:[t_ -]| at )?(?P<hour>[01]\d|2[0-3])[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:m]?(?P<second>[0-5]\d))?z?)?(?!\d)",
    re.I,
)
_ENDING = re.compile(
    r"(?:\.(?:[ct]sv|tab|txt|xls[xmb]?|ods|xml|rss|atom|(?:nd)?jsonl?|parquet|pq|[sx]?html?))?"
    r"(?:\.(?:gz|bz2|xz|zst))?$",
    re.I,
)
# What tells one edition of a file from the next, and not one shop from another.
_EDITION = re.compile(
    r"\(\d+\)|^copy of |(?<=products_export)_\d+|"
    r"(?<![^\W_])(?:(?:v|kw|cw|week|woche|day|q)[-_ ]?\d\d?|20\d\d(?:[-_]?(?:w\d\d|[01]\d))?|\d{10,14}"
    r"|[0-3]\d[-_.][0-3]\d|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|copy(?: \d+)?|kopie|copie|copia|final|latest|updated|backup|today|yesterday"
    r"|jan(?:uary?)?|feb(?:ruary?)?|march|märz|april|june|july|aug(?:ust)?|sept?(?:ember)?|o[ck]t(?:ober)?"
    r"|nov(?:ember)?|de[cz](?:ember)?)(?![^\W_])|(?<=[-_ ])(?:old|new|current|previous|alt|neu|mar|apr|may|jun|jul)$",
    re.I,
)
_NOT_A_SHOP = re.compile(
    r"[\d\W_]*|old|new|alt|neu|current|previous|archives?|archiv|downloads|desktop|documents", re.I
)
_GENERIC = re.compile(
    r"(?:prices?|products?|catalog(?:ue)?|export|feed|items?|offers?|data|list|inventory|stock|shop|google|merchant|wc"
    r"|shopping|sheet|book|preise?|liste|artikel|produkte?|katalog|prix|tarifs?|produits|precios|productos|prezzi"
    r"|listino|prijzen|ceny|cennik|index|page|[\W_])*",
    re.I,
)


class NamedTime(NamedTuple):
    at: datetime | None = None
    unclear: str | None = None
    """A date whose day and month could be either way round."""


def time_in_name(name: str, order: str | None = None) -> NamedTime:
    """A full date in the file's name, else a folder that is named by nothing but a date."""
    *folders, base = _parts(name)
    nested = re.findall(r"(?<![^/])(20\d\d)/(\d\d)/(\d\d)(?![^/])", "/".join(folders))
    matches = [*list(_DATE.finditer(base))[::-1], *map(_DATE.fullmatch, [*folders[::-1], *map("-".join, nested)])]
    for found in filter(None, matches):
        options = {key: at for key, at in _times(found).items() if at < datetime.now(UTC) + timedelta(days=1)}
        if len(options) > 1 and order not in options:
            return NamedTime(unclear=found[0])
        if options:
            return NamedTime(options.get(order or "") or next(iter(options.values())))
    return NamedTime()


def _times(found: re.Match[str]) -> dict[str, datetime]:
    day = found.string[found.start() : found.start("clock") if found["clock"] else found.end()].replace("_", "-")
    if found["unix"]:
        return readings(found["unix"])
    hours, minutes, seconds = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    return {key: at + timedelta(hours=hours, minutes=minutes, seconds=seconds) for key, at in readings(day).items()}


def series_name(name: str, default: str = "catalogue") -> str:
    """The file's name without its ending, date or version: what it shares with next week's file."""
    stem = _ENDING.sub("", _parts(name)[-1], count=1)
    return _without_edition(stem) or next(shop_folders(name), default)


def shop_folders(name: str) -> Iterator[str]:
    """The folders above a file that could name a shop, the nearest first."""
    for folder in _parts(name)[-2::-1]:
        if not _NOT_A_SHOP.fullmatch(plain := _without_edition(re.sub(r"\.(?:zip|tar|tgz|tar\.gz)$", "", folder))):
            yield plain


def is_generic(series: str) -> bool:
    """Whether any shop's file could have this name."""
    return bool(_GENERIC.fullmatch(series))


@lru_cache(maxsize=4096)
def _without_edition(text: str) -> str:
    dateless = _DATE.sub(lambda found: "" if _times(found) else found[0], text)
    plain = _EDITION.sub("", dateless.strip("-_. "))
    return text if plain == text else re.sub(r"([-_. ])[-_. ]+", r"\1", plain).strip("-_. ")


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(name.replace(": ", "/").replace("\\", "/")).parts or ("",)
