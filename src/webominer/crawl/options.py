"""What a crawl is asked to do. It is stored with the address, so that `refresh` does the same."""

import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from yarl import URL

from webominer.errors import UsageError, WebominerError
from webominer.fetch.settings import FetchSettings

_REGULAR_EXPRESSION = re.compile(r"[\^$|\\()\[\]]|\.[*+]")
_SECRET_HEADERS = ("authorization", "proxy-authorization")


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    max_pages: int | None = None
    details: bool = False
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    render: bool = False
    images: bool = False
    mirror: bool = True
    fetching: FetchSettings = field(default_factory=FetchSettings)

    def __post_init__(self) -> None:
        if self.max_pages is not None and self.max_pages < 1:
            raise UsageError(f"the number of pages must be 1 or more, not {self.max_pages}")
        if self.images and not self.mirror:
            raise UsageError("images are kept in the mirror, so they need it")
        for pattern in (*self.include, *self.exclude):
            address_pattern(pattern)

    @classmethod
    def of(cls, **given: Any) -> "CrawlOptions":
        """From the flat keywords of `crawl`."""
        fetching = {spec.name: given.pop(spec.name) for spec in fields(FetchSettings) if spec.name in given}
        if unknown := given.keys() - {spec.name for spec in fields(cls)}:
            raise UsageError(f"a crawl has no option {min(unknown)!r}")
        for name in given.keys() & {"include", "exclude"}:
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
        return cls(**given, fetching=FetchSettings(**fetching))

    @classmethod
    def restore(cls, stored: dict[str, Any], overrides: dict[str, Any]) -> "CrawlOptions":
        merged = stored | overrides
        for name in ("headers", "cookies"):
            merged[name] = stored.get(name, {}) | dict(overrides.get(name, {}))
        given = {*map(str.lower, merged["headers"]), *(["proxy"] if merged.get("proxy") else [])}
        for secret in merged.pop("withheld", ()):
            if secret not in given:
                option = "--proxy" if secret == "proxy" else f"--header '{secret.title()}: ...'"
                raise WebominerError(f"it was crawled with a password, which is not stored: give {option} again")
        return cls.of(**merged)

    def storable(self) -> dict[str, Any]:
        """As JSON, without passwords: anyone who may query the warehouse can read it."""
        flat = asdict(self)
        flat |= flat.pop("fetching")
        flat["withheld"] = [name.lower() for name in flat["headers"] if name.lower() in _SECRET_HEADERS]
        flat["headers"] = {name: text for name, text in flat["headers"].items() if name.lower() not in _SECRET_HEADERS}
        if flat["proxy"] and URL(flat["proxy"]).password:
            flat["withheld"].append("proxy")
            flat["proxy"] = None
        return flat

    def reads_as(self, stored: dict[str, Any]) -> bool:
        """Whether a crawl with the stored options reads the same pages, so that this one can continue it."""
        same = all(stored.get(name) == getattr(self, name) for name in ("details", "render"))
        same_patterns = all(tuple(stored.get(name, ())) == getattr(self, name) for name in ("include", "exclude"))
        return same and same_patterns and stored.get("cookies") == dict(self.fetching.cookies)


def address_pattern(pattern: str) -> re.Pattern[str]:
    """Text to find in an address, with * for anything; or a regular expression, if it has that syntax."""
    if not _REGULAR_EXPRESSION.search(pattern):
        return re.compile(".*".join(map(re.escape, pattern.strip("*").split("*"))))
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UsageError(f"the pattern {pattern!r} is not a valid regular expression: {error}") from None
