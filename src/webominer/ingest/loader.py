"""One load: pages stored in batches, and then the complete looks among them."""

import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress

from sqlalchemy import bindparam, func, select

from webominer import addresses
from webominer.ingest import looks, sparse_pages
from webominer.ingest.extraction import Extractor, Known, Ready, Waiting
from webominer.ingest.report import LoadReport
from webominer.ingest.storing import store_pages
from webominer.ingest.wrappers import adopt_wrapper
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse import rows, shops
from webominer.warehouse.database import Database
from webominer.warehouse.history.decisions import reconsider
from webominer.warehouse.history.flags import FLAGS, flag_notes
from webominer.warehouse.keys import digest, key
from webominer.warehouse.records import PageRecord, ShopSettings
from webominer.warehouse.schema.core import company, page

_BATCH_ROWS = 1500
_BATCH_SECONDS = 1.0
_MOST_WARNINGS = 200


@dataclass(slots=True)
class Written:
    """What a loader has stored so far. One that runs on a cluster's worker hands this to the caller's."""

    report: LoadReport = field(default_factory=LoadReport)
    pages: defaultdict[int, dict[int, bool]] = field(default_factory=lambda: defaultdict(dict))
    """By shop and page id, whether the page's address is loose."""
    changes: Counter[str] = field(default_factory=Counter)


class Loader:
    def __init__(
        self,
        database: Database,
        extractor: Extractor,
        *,
        again: bool = False,
        workers: int | None = None,
        keep_pages: bool = True,
        judges_looks: bool = True,
        progress: Callable[[LoadReport], object] | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """`meanwhile` is work on the stored offers. Done between batches, it overlaps the workers' extracting."""
        self._database, self._extractor, self._workers = database, extractor, workers
        self._again, self._keep_pages, self._judges_looks = again, keep_pages, judges_looks
        self._progress, self._meanwhile = progress, meanwhile
        self._written = written = Written()
        self._report, self._pages, self._changes = written.report, written.pages, written.changes
        self._unlisted_warnings = 0

    def extract(self, items: Iterable[Snapshot | Unreadable]) -> Iterator[Ready]:
        return self._extractor.map(items if self._again else self._unless_known(items), self._workers)

    def store(self, items: Iterable[Ready | Written]) -> LoadReport:
        with tempfile.SpooledTemporaryFile(1 << 20) as waiting:
            self._store_in_batches(sparse_pages.setting_aside(items, waiting), self._again)
            settings = self._read_empty_pages_again(is_waiting=waiting.tell() > 0)
            taught = {name for name, of_shop in settings.items() if of_shop.wrapper}
            untaught = (one for one in sparse_pages.set_aside(waiting) if one.shop not in taught)
            self._store_in_batches(untaught, self._again)
            to_reread = (one for one in sparse_pages.set_aside(waiting) if one.shop in taught)
            self._store_in_batches(
                replace(self._extractor, settings=settings).map(to_reread, self._workers), self._again
            )
        self._finish()
        return self._report

    def store_part(self, items: Iterable[Ready]) -> Iterator[Ready | Written]:
        """Store one piece of a larger load. Gives what the whole load's `store` needs of it."""
        with tempfile.SpooledTemporaryFile(1 << 20) as waiting:
            self._store_in_batches(sparse_pages.setting_aside(items, waiting), self._again)
            yield self._written
            yield from sparse_pages.set_aside(waiting)

    def _read_empty_pages_again(self, is_waiting: bool) -> dict[str, ShopSettings]:
        """Gives the shops' settings as they are now: all of them, if sparse pages are waiting."""
        with self._database.read() as connection:
            settings = shops.shop_settings(connection, None if is_waiting else self._pages, proposed=True)
        empty = sparse_pages.stored_before(self._database, list(self._pages))
        older = replace(self._extractor, settings=settings).map(empty, self._workers)
        self._store_in_batches((one for one in older if isinstance(one, PageRecord) and one.products), again=True)
        return settings

    def _unless_known(self, items: Iterable[Snapshot | Unreadable]) -> Iterator[Waiting]:
        with self._database.read() as connection:
            newest = connection.scalar(select(func.max(page.c.id)))
            company_id = shops.find(connection, self._extractor.shop) if self._extractor.shop else None
        if newest is None or (self._extractor.shop and company_id is None):
            yield from items
            return
        query = select(page.c.id, page.c.company_id, page.c.address_key)
        query = query.where(page.c.digest == bindparam("digest"), page.c.at == bindparam("at"), page.c.id <= newest)
        for item in items:
            if isinstance(item, Unreadable):
                yield item
                continue
            with self._database.read() as connection:
                copies = connection.execute(query, {"digest": digest(item.body), "at": item.at}).all()
            if url := item.url or self._extractor.url:
                copies = [one for one in copies if one.address_key == key(addresses.page_address(url))]
            copies = [one for one in copies if company_id in (None, one.company_id)]
            yield Known(copies[0].id, copies[0].company_id, item.url is None) if copies else item

    def _store_in_batches(self, items: Iterable[Ready | Written], again: bool) -> None:
        batch: list[PageRecord] = []
        size, deadline = 0, time.monotonic() + _BATCH_SECONDS
        for item in items:
            if isinstance(item, Unreadable):
                self._report.failures.append(str(item))
            elif isinstance(item, Written):
                self._add(item)
            elif isinstance(item, Known):
                self._report.known += 1
                self._pages[item.company_id][item.page_id] = item.is_loose
            else:
                batch.append(item if self._keep_pages else replace(item, deflated=None))
                size += 5 + len(item.products) + len(item.deflated or b"") // 4096
            if size >= _BATCH_ROWS or time.monotonic() >= deadline:
                self._store_batch(batch, again)
                if self._meanwhile:
                    self._meanwhile()
                batch, size, deadline = [], 0, time.monotonic() + _BATCH_SECONDS
        self._store_batch(batch, again)

    def _add(self, part: Written) -> None:
        self._report._add(part.report)
        self._warn(part.report.warnings)
        self._changes.update(part.changes)
        for company_id, page_ids in part.pages.items():
            self._pages[company_id].update(page_ids)

    def _store_batch(self, records: list[PageRecord], again: bool) -> None:
        # On PostgreSQL each shop gets a transaction, so that a writer holds up no other shop.
        batches: defaultdict[str, list[PageRecord]] = defaultdict(list)
        for one in records:
            batches["" if self._database.path else one.shop].append(one)
        for batch in batches.values():
            # A user's own tuple type may need new tables, which only one writer may make.
            with self._database.write(shared=not any(one.tuple_types for one in batch)) as connection:
                stored = store_pages(connection, batch, again)
            self._changes.update(stored.changes)
            self._report.known += stored.is_new.count(False)
            for one, page_id, company_id in zip(batch, stored.page_ids, stored.company_ids, strict=True):
                self._pages[company_id][page_id] = one.is_loose
            for one in compress(batch, stored.is_new):
                found = Counter(block.type for block in one.blocks)
                tuples = {table.removeprefix("tuple_"): found[table] for table in one.tuple_types}
                self._report._add(LoadReport(pages=1, products=len(one.products), tuples=tuples))
                self._warn(f"{one.name}: {warning}" for warning in one.warnings)
        if self._progress:
            self._progress(self._report)

    def _warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if len(self._report.warnings) < _MOST_WARNINGS:
                self._report.warnings.append(warning)
            else:
                self._unlisted_warnings += 1

    def _finish(self) -> None:
        if more := self._unlisted_warnings:
            self._report.warnings.append(f"{more:,} more warnings are in the page table's `warnings` column")
        for company_id, page_ids in self._pages.items():
            with self._database.write(shared=True) as connection:
                if self._judges_looks:
                    self._changes.update(looks.record_load(connection, company_id, page_ids))
                self._changes.update(reconsider(connection, company_id))
                adopt_wrapper(connection, company_id)
        conclude(self._report, self._database, self._pages, self._changes)


def finish_shop(database: Database, company_id: int) -> LoadReport:
    """End a crawl of a shop: read its empty pages with the templates that were learned, and adopt those."""
    return Loader(database, Extractor(), workers=1).store([Written(pages=defaultdict(dict, {company_id: {}}))])


def conclude(report: LoadReport, database: Database, company_ids: Iterable[int], changes: Counter[str]) -> None:
    """Add the shops, their changes, and a warning for the prices that wait for the user."""
    with database.read() as connection:
        names = rows.where_in(connection, select(company.c.name, company.c.id), company.c.id, company_ids)
        if any(changes[flag] > 0 for flag in FLAGS):
            report.warnings += [
                f"{name}: {note}; no price change is reported for them"
                for name, company_id in sorted(names)
                for note in flag_notes(connection, company_id)
            ]
    report.shops = sorted({*report.shops, *(row.name for row in names)})
    report.changes = {kind: count for kind, count in changes.items() if count > 0 and kind not in FLAGS}
