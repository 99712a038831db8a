"""Loading on a cluster. The workers read and extract; the warehouse has one writer, which is the caller."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import chain, tee
from typing import Any, TypeVar

from distributed import Client

from webominer.cluster import pieces
from webominer.cluster.client import LOCAL, connected, in_order
from webominer.cluster.parquet import Dataset
from webominer.cluster.pieces import Span
from webominer.crawl.opening import WarehouseLike, opened
from webominer.errors import UsageError
from webominer.ingest.extraction import Extractor
from webominer.ingest.inputs import read_pattern_files
from webominer.ingest.report import LoadReport
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse.records import PageRecord
from webominer.warehouse.shops import checked_name, shop_settings
from webominer.warehouse.times import When, moment

Result = TypeVar("Result")
Progress = Callable[[LoadReport, float | None], object]


def load(
    warehouse: WarehouseLike | None,
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    cluster: str | Client = LOCAL,
    *,
    parquet: str | os.PathLike[str] | None = None,
    url: str | None = None,
    shop: str | None = None,
    at: When | None = None,
    patterns: Sequence[Any] = (),
    again: bool = False,
    keep_pages: bool = True,
    progress: Progress | None = None,
) -> LoadReport:
    """As `Warehouse.load`, for paths and fsspec addresses that every worker can read.

    With `parquet`, a folder or an fsspec address, the products go there and the warehouse is not opened.
    """
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if "-" in names:
        raise UsageError("a cluster's workers cannot read standard input; name the files")
    if any(name.lower().endswith((".csv", ".tsv", ".xlsx")) for name in names):
        raise UsageError("a catalogue has nothing to extract: load it without a cluster")
    if parquet is not None and (again or patterns):
        raise UsageError("Parquet holds products only, and is not rewritten: leave out --again and --patterns")
    if url is not None and not url.lower().startswith(("http://", "https://")):
        raise UsageError(f"the address {url!r} should start with http:// or https://")
    extractor = Extractor({}, None if shop is None else checked_name(shop), url, read_pattern_files(patterns))
    reader = _Reader(extractor, None if at is None else moment(at), keep_pages and parquet is None)
    if parquet is not None:
        dataset = Dataset(os.fspath(parquet))
        with connected(cluster) as client:
            return _into_parquet(_Job(client, names), reader, dataset, progress)
    if warehouse is None:
        raise UsageError("name a warehouse or a Parquet folder")
    with opened(warehouse) as store, connected(cluster) as client:
        with store._read() as connection:
            reader = replace(reader, extractor=replace(extractor, settings=shop_settings(connection)))
        job = _Job(client, names)
        pages = chain(job.unreadable, chain.from_iterable(job.run(reader.read, _lost)))
        shown = (lambda report: progress(report, job.share_done)) if progress else None
        return store._store_all(pages, again or bool(patterns), shown, extractor.patterns)


@dataclass(frozen=True)
class _Reader:
    extractor: Extractor
    at: datetime | None
    keep_pages: bool

    def read(self, piece: list[Span]) -> list[PageRecord | Unreadable]:
        return [self._prepare(found) for span in piece for found in pieces.snapshots(span)]

    def _prepare(self, found: Snapshot | Unreadable) -> PageRecord | Unreadable:
        page = self.extractor(replace(found, at=self.at) if self.at and isinstance(found, Snapshot) else found)
        assert isinstance(page, PageRecord | Unreadable)
        return page if self.keep_pages or isinstance(page, Unreadable) else replace(page, deflated=None)


class _Job:
    def __init__(self, client: Client, paths: list[str]) -> None:
        self._client = client
        found = list(pieces.find(paths))
        self.unreadable = [each for each in found if isinstance(each, Unreadable)]
        files = list({each.path: each for each in found if isinstance(each, Span)}.values())
        cuts = in_order(client, pieces.cut, filter(pieces.needs_cutting, files), lambda span: [span])
        self.spans: Iterable[Span] = (
            span for file in files for span in (next(cuts) if pieces.needs_cutting(file) else [file])
        )
        self._bytes = sum(file.size for file in files)
        self._bytes_done = 0

    @property
    def share_done(self) -> float | None:
        return self._bytes_done / self._bytes if self._bytes else None

    def run(self, work: Callable[[list[Span]], Result], lost: Callable[[list[Span]], Result]) -> Iterator[Result]:
        handed_out, counted = tee(pieces.gather(self.spans))
        for result, piece in zip(in_order(self._client, work, handed_out, lost), counted, strict=True):
            self._bytes_done += sum(span.end - span.start for span in piece)
            yield result


def _lost(piece: list[Span]) -> list[PageRecord | Unreadable]:
    return [Unreadable(span.path, "it killed one worker after another, perhaps for lack of memory") for span in piece]


def _into_parquet(job: _Job, reader: _Reader, dataset: Dataset, progress: Progress | None) -> LoadReport:
    report = LoadReport(failures=[str(each) for each in job.unreadable])
    finished = dataset.tidy()

    def is_new(span: Span) -> bool:
        pages = finished.get((span.path, span.version, span.start))
        report.known += pages or 0
        return pages is None

    job.spans = filter(is_new, job.spans)
    write = partial(_write_piece, reader, dataset)
    for part in job.run(write, lambda piece: LoadReport(failures=[*map(str, _lost(piece))])):
        report.pages += part.pages
        report.products += part.products
        report.failures += part.failures
        report.shops = sorted({*report.shops, *part.shops})
        if progress:
            progress(report, job.share_done)
    return report


def _write_piece(reader: _Reader, dataset: Dataset, piece: list[Span]) -> LoadReport:
    found = {span: reader.read([span]) for span in piece}
    by_span = {span: [each for each in of_span if isinstance(each, PageRecord)] for span, of_span in found.items()}
    # A file that gave nothing is tried again by the next load.
    dataset.write({span: pages for span, pages in by_span.items() if pages})
    pages = list(chain.from_iterable(by_span.values()))
    return LoadReport(
        pages=len(pages),
        products=sum(len(page.products) for page in pages),
        shops=sorted({page.shop for page in pages}),
        failures=[str(each) for each in chain.from_iterable(found.values()) if isinstance(each, Unreadable)],
    )
