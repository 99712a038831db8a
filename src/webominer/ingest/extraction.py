"""Preparing many snapshots, on every core where there is enough work to pay for starting them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from webominer.errors import WebominerError
from webominer.ingest.workers import Pool, cores
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse.records import PageRecord, ShopSettings

if TYPE_CHECKING:
    from webominer.page.dom import Document

_CRASHED = "extraction ran out of memory or was killed"
_CHUNK_BYTES = 1 << 20
_CHUNK_PAGES = 16
_FEW_CHUNKS = 4


class Known(NamedTuple):
    """A snapshot that is already stored. It still counts towards a complete look."""

    page_id: int
    company_id: int
    is_loose: bool


Waiting = Snapshot | PageRecord | Known | Unreadable
Ready = PageRecord | Known | Unreadable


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
        if isinstance(item, Snapshot):
            result = self.read(item)
            return result if isinstance(result, Unreadable) else result[0]
        again = replace(self, shop=item.shop, url=item.url)(item.snapshot())
        if isinstance(again, PageRecord):
            again.company_id, again.address_key = item.company_id, item.address_key
        return again

    def read(self, item: Snapshot) -> "tuple[PageRecord, Document] | Unreadable":
        """The page's record, with its parsed document for a caller that also wants its links."""
        from webominer.ingest.page_records import prepare
        from webominer.page.dom import parse

        try:
            document = parse(item.html())
            return prepare(item, document, self.shop, self.settings, self.patterns, self.url), document
        except WebominerError as error:
            return Unreadable(item.name, str(error))
        except MemoryError:
            return Unreadable(item.name, _CRASHED)
        except Exception as error:  # a fault of ours on one page must not cost the user the other pages
            return Unreadable(item.name, f"extraction failed, which is a bug ({type(error).__name__}: {error})")

    def map(self, items: Iterable[Waiting], workers: int | None = None) -> Iterator[Ready]:
        chunks = _chunks(items)
        first = list(islice(chunks, _FEW_CHUNKS)) if workers is None else []
        count = workers or (cores() if len(first) == _FEW_CHUNKS else 1)
        if count == 1:
            yield from map(self, chain.from_iterable(chain(first, chunks)))
        else:
            with Pool(self, count, _crashed) as pool:
                yield from pool.map(chain(first, chunks))


def _crashed(item: Waiting) -> Ready:
    return item if isinstance(item, Known | Unreadable) else Unreadable(item.name, _CRASHED)


def _chunks(items: Iterable[Waiting]) -> Iterator[list[Waiting]]:
    chunk: list[Waiting] = []
    size = 0
    for item in items:
        chunk.append(item)
        if isinstance(item, Snapshot | PageRecord):
            size += max(len(item.body) if isinstance(item, Snapshot) else 0, _CHUNK_BYTES // _CHUNK_PAGES)
        if size >= _CHUNK_BYTES or len(chunk) >= 1000:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
