"""Preparing many snapshots, on every core where there is enough work to pay for starting them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from webominer.errors import WebominerError
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse.prepared import Prepared, ShopSettings
from webominer.warehouse.workers import cores, in_parallel

_CHUNK_BYTES = 1 << 20
_CHUNK_PAGES = 16
_FEW_CHUNKS = 4


class Known(NamedTuple):
    """A snapshot that is already stored. It still counts towards a complete look."""

    page_id: int
    company_id: int
    is_loose: bool


Waiting = Snapshot | Prepared | Known | Unreadable
Ready = Prepared | Known | Unreadable


@dataclass(frozen=True, slots=True)
class Extractor:
    settings: Mapping[str, ShopSettings] = field(default_factory=dict)
    shop: str | None = None
    url: str | None = None
    patterns: Sequence[Any] = ()

    def __call__(self, item: Waiting) -> Ready:
        """A page that is already prepared is read again from its bytes."""
        if isinstance(item, Known | Unreadable):
            return item
        from webominer.warehouse.preparing import prepare

        try:
            if isinstance(item, Snapshot):
                return prepare(item, self.shop, self.settings, self.patterns, self.url)
            return prepare(item.snapshot(), item.shop, self.settings, self.patterns, item.url)
        except WebominerError as error:
            return Unreadable(item.name, str(error))
        except MemoryError:
            return _crashed(item)
        except Exception as error:  # a fault of ours on one page must not cost the user the other pages
            return Unreadable(item.name, f"extraction failed, which is a bug ({type(error).__name__}: {error})")

    def map(self, items: Iterable[Waiting], workers: int | None = None) -> Iterator[Ready]:
        chunks = _chunks(items)
        first = list(islice(chunks, _FEW_CHUNKS)) if workers is None else []
        count = workers or (cores() if len(first) == _FEW_CHUNKS else 1)
        if count == 1:
            return map(self, chain.from_iterable(chain(first, chunks)))
        return in_parallel(self, chain(first, chunks), count, _crashed)


def _crashed(item: Waiting) -> Ready:
    if isinstance(item, Known | Unreadable):
        return item
    return Unreadable(item.name, "extraction ran out of memory or was killed")


def _chunks(items: Iterable[Waiting]) -> Iterator[list[Waiting]]:
    chunk: list[Waiting] = []
    size = 0
    for item in items:
        chunk.append(item)
        if isinstance(item, Snapshot | Prepared):
            size += max(len(item.body) if isinstance(item, Snapshot) else 0, _CHUNK_BYTES // _CHUNK_PAGES)
        if size >= _CHUNK_BYTES or len(chunk) >= 1000:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
