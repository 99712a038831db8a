"""What a crawl is asked to do."""

import re
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from webominer.errors import UsageError
from webominer.fetch.settings import FetchSettings

_REGULAR_EXPRESSION = re.compile(r"[\^$|\\()\[\]]|\.[*+]")


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    max_pages: int | None = None
    details: bool = False
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    render: bool = False
    images: bool = False
    mirror: bool = True
    audit: bool = True
    fetching: FetchSettings = field(default_factory=FetchSettings)

    def __post_init__(self) -> None:
        if self.max_pages is not None and self.max_pages < 1:
            raise UsageError(f"the number of pages must be 1 or more, not {self.max_pages}")
        if self.images and not self.mirror:
            raise UsageError("images are kept in the mirror, so they need it")
        for pattern in (*self.include, *self.exclude):
            _address_pattern(pattern)

    def includes(self, url: str) -> bool:
        return not self.include or _matches(self.include, url)

    def excludes(self, url: str) -> bool:
        return _matches(self.exclude, url)

    @classmethod
    def of(cls, **given: Any) -> "CrawlOptions":
        """From the flat keywords of `crawl`."""
        fetching = {spec.name: given.pop(spec.name) for spec in fields(FetchSettings) if spec.name in given}
        if unknown := given.keys() - {spec.name for spec in fields(cls)}:
            raise UsageError(f"a crawl has no option {min(unknown)!r}")
        for name in given.keys() & {"include", "exclude"}:
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
        return cls(**given, fetching=FetchSettings(**fetching))


def _matches(patterns: tuple[str, ...], url: str) -> bool:
    return any(found.search(url) or found.search(unquote(url)) for found in map(_address_pattern, patterns))


@lru_cache(maxsize=256)
def _address_pattern(pattern: str) -> re.Pattern[str]:
    """Text to find in an address, with * for anything; or a regular expression, if it has that syntax."""
    if not _REGULAR_EXPRESSION.search(pattern):
        return re.compile(".*".join(map(re.escape, pattern.strip("*").split("*"))))
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UsageError(f"the pattern {pattern!r} is not a valid regular expression: {error}") from None
