"""Loading on a cluster. On PostgreSQL the workers store their own pages; a SQLite file is written by the caller."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import chain, tee
from typing import Any, NamedTuple, TypeVar

from distributed import Client

from webominer.cluster import pieces
from webominer.cluster.client import LOCAL, connected, in_order
from webominer.cluster.parquet import Dataset
from webominer.cluster.pieces import Span
from webominer.crawl.opening import WarehouseLike, opened
from webominer.errors import UsageError
from webominer.ingest.copies import Copies
from webominer.ingest.extraction import Extractor, Ready
from webominer.ingest.inputs import dated, read_pattern_files
from webominer.ingest.loader import Loader, Written
from webominer.ingest.report import LoadReport
from webominer.sources.revisits import with_revisits
from webominer.sources.snapshot import Saved, Snapshot, Unreadable
from webominer.warehouse import engines
from webominer.warehouse.database import Database
from webominer.warehouse.records import PageRecord
from webominer.warehouse.shops import checked_name, shop_settings
from webominer.warehouse.times import When, moment

Result = TypeVar("Result")
Progress = Callable[[LoadReport, float | None], object]

_IDENTITY = "SELECT current_database() || ' ' || pg_postmaster_start_time()"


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
        job, database, again = _Job(client, names), store._database, again or bool(patterns)
        work = partial(_store_piece, reader, database.location, again) if _reaches(client, database) else reader.read
        shown = (lambda report: progress(report, job.share_done)) if progress else None
        loader = Loader(database, Extractor(patterns=extractor.patterns), again=again, progress=shown)
        copies = Copies(database, extractor.shop, url)
        found = with_revisits(chain(job.unreadable, chain.from_iterable(job.run(work, _lost))), job.originals)
        report = loader.store(_settled(found, reader, copies))
        report.warnings += copies.warnings()
        store._catch_up()
        return report


class _Undated(NamedTuple):
    """A page whose only date is its file's time. It may be a copy, which only the caller can tell."""

    record: PageRecord


@dataclass(frozen=True)
class _Reader:
    extractor: Extractor
    at: datetime | None
    keep_pages: bool

    def read(self, piece: list[Span]) -> list[Any]:
        return list(self.each(piece))

    def each(self, piece: list[Span]) -> Iterator[PageRecord | Unreadable | _Undated]:
        for found in (dated(found, self.at) for span in piece for found in pieces.snapshots(span)):
            page = self.record(found)
            is_undated = isinstance(found, Saved) and not found.is_dated and found.body.strip()
            yield _Undated(page) if is_undated and isinstance(page, PageRecord) else page

    def record(self, found: Snapshot | Unreadable) -> PageRecord | Unreadable:
        page = self.extractor(dated(found, self.at))
        assert isinstance(page, PageRecord | Unreadable)
        return page if self.keep_pages or isinstance(page, Unreadable) else replace(page, deflated=None)


def _settled(found: Iterable[Any], reader: _Reader, copies: Copies) -> Iterator[Ready | Written]:
    shops = [reader.extractor.shop] if reader.extractor.shop else []
    for one in found:
        if not isinstance(one, _Undated):
            yield reader.record(one) if isinstance(one, Snapshot) else one
        elif not copies.is_copy(one.record.source, one.record.at, [one.record.digest], shops):
            yield one.record


def _reaches(client: Client, database: Database) -> bool:
    """Whether every worker finds this same PostgreSQL database at its address, which `localhost` may not give."""
    if database.path:
        return False
    with database.read() as connection:
        ours = connection.exec_driver_sql(_IDENTITY).scalar()
    return all(theirs == ours for theirs in client.run(_identity, database.location, on_error="return").values())


def _identity(location: str) -> object:
    engine = engines.connect(engines.locate(location))
    try:
        with engine.connect() as connection:
            return connection.exec_driver_sql(_IDENTITY).scalar()
    finally:
        engine.dispose()


def _store_piece(reader: _Reader, location: str, again: bool, piece: list[Span]) -> list[Any]:
    """Dask runs this again if its worker dies. The pages that were stored by then count as known."""
    for_the_caller: list[Any] = []

    def storable() -> Iterator[PageRecord]:
        for one in reader.each(piece):
            if isinstance(one, PageRecord):
                yield one
            else:
                for_the_caller.append(one)

    with closing(Database(location)) as database:
        return [*Loader(database, reader.extractor, again=again).store_part(storable()), *for_the_caller]


class _Job:
    def __init__(self, client: Client, paths: list[str]) -> None:
        self._client = client
        found = list(pieces.find(paths))
        self.unreadable = [each for each in found if isinstance(each, Unreadable)]
        self._files = files = list({each.path: each for each in found if isinstance(each, Span)}.values())
        cuts = in_order(client, pieces.cut, filter(pieces.needs_cutting, files), lambda span: [span])
        self.spans: Iterable[Span] = (
            span for file in files for span in (next(cuts) if pieces.needs_cutting(file) else [file])
        )
        self._bytes = sum(file.size for file in files)
        self._bytes_done = 0

    @property
    def share_done(self) -> float | None:
        return self._bytes_done / self._bytes if self._bytes else None

    def originals(self, _: object) -> Iterator[Snapshot | Unreadable]:
        """The pages again, for the revisit records that refer to them."""
        return (found for file in self._files for found in pieces.snapshots(file))

    def run(self, work: Callable[[list[Span]], Result], lost: Callable[[list[Span]], Result]) -> Iterator[Result]:
        handed_out, counted = tee(pieces.gather(self.spans))
        for result, piece in zip(in_order(self._client, work, handed_out, lost), counted, strict=True):
            self._bytes_done += sum(span.end - span.start for span in piece)
            yield result


def _lost(piece: list[Span]) -> list[Any]:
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
        report._add(part)
        if progress:
            progress(report, job.share_done)
    return report


def _write_piece(reader: _Reader, dataset: Dataset, piece: list[Span]) -> LoadReport:
    found = {span: list(map(reader.record, pieces.snapshots(span))) for span in piece}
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
