"""WARC revisit records, which say that a page was the same as in an earlier record."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from webominer.sources.snapshot import Saved, Snapshot, Unreadable

Found = Iterable[Snapshot | Unreadable]


@dataclass(frozen=True, slots=True)
class Revisit:
    url: str
    at: datetime
    keys: tuple[str, ...]
    """Each of them names the record that holds the content."""
    is_page: bool
    """False where it may be a picture or a script, whose absence is no failure."""


Originals = Callable[[list[Revisit]], Found]


@dataclass(frozen=True, slots=True)
class Revisits(Unreadable):
    """A file's revisit records. They are a failure unless `with_revisits` finds their content."""

    records: tuple[Revisit, ...] = ()

    @classmethod
    def of(cls, source: str, records: Iterable[Revisit]) -> "Revisits":
        records = tuple(records)
        count = sum(record.is_page for record in records) or len(records)
        reason = f"{count:,} revisit records were left out; load the file together with the WARC file they refer to"
        return cls(source, reason, records)


def address_key(url: str, at: datetime) -> str:
    return f"{url} {at:%Y%m%d%H%M%S}"


def with_revisits(found: Found, originals: Originals) -> Iterator[Snapshot | Unreadable]:
    """Pass the pages on, then give each revisit the content of the page among `originals` that it refers to."""
    waiting: dict[Revisit, str] = {}
    for one in found:
        if isinstance(one, Revisits):
            waiting |= dict.fromkeys(one.records, one.source)
        else:
            yield one
    by_key = defaultdict(list)
    for record in waiting:
        for key in record.keys:
            by_key[key].append(record)
    for original in originals(list(waiting)) if waiting else ():
        if isinstance(original, Saved):
            for record in (record for key in original.record_keys for record in by_key.pop(key, ())):
                if (source := waiting.pop(record, None)) is not None:
                    yield replace(original, url=record.url, at=record.at, source=source)
        if not waiting:
            break
    left = defaultdict(list)
    for record, source in waiting.items():
        if record.is_page:
            left[source].append(record)
    yield from (Revisits.of(source, records) for source, records in left.items())
