"""A crawl's state in the warehouse. A page and its entry commit together, so a crash at any moment can be resumed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Select, Table, case, delete, func, select, update

from webominer.crawl import own_pages
from webominer.crawl.discovery.scope import PRODUCT
from webominer.crawl.entries import Entry, Role, State
from webominer.crawl.jobs import Job
from webominer.crawl.stored_options import reads_same_pages
from webominer.crawl.target import RESUMABLE_FOR, Target, add_target, find_target, stored_targets
from webominer.errors import WebominerError
from webominer.fetch.responses import Response
from webominer.fetch.warc_records import read_response
from webominer.ingest import storing
from webominer.warehouse import shops
from webominer.warehouse.crawl_files import append, file_name, folder_name
from webominer.warehouse.database import Database, close_to_others
from webominer.warehouse.records import PageRecord, ShopSettings
from webominer.warehouse.rows import put
from webominer.warehouse.schema.core import company, observation, offer
from webominer.warehouse.schema.crawl import COUNTS, crawl_copy, crawl_offer, crawl_page, crawl_target

_CHANGES = ("new", "gone", "back", "price", "stock")
_ENTRY_FIELDS = [spec.name for spec in fields(Entry)]


@dataclass
class Batch:
    pages: dict[int, PageRecord] = field(default_factory=dict)
    records: list[tuple[int | None, bytes]] = field(default_factory=list)
    entries: list[dict[str, Any]] = field(default_factory=list)

    def take_entries(self, changed: dict[int, Entry]) -> None:
        self.entries = [{name: getattr(entry, name) for name in _ENTRY_FIELDS} for entry in changed.values()]
        changed.clear()


class RemovedShopError(WebominerError):
    def __init__(self) -> None:
        super().__init__("the shop was removed while it was being crawled")


class CrawlState:
    def __init__(self, database: Database, job: Job) -> None:
        """Find the job's target, or add it."""
        self.database = database
        self.tracked: own_pages.KnownOffer | None = None
        self.variant_urls: Sequence[str] = ()
        with database.write() as connection:
            if job.target_id is None:
                self.target = find_target(connection, job.url, job.shop) or add_target(connection, job.url, job.shop)
            else:
                self.target = self._stored_target(connection, job.target_id)
            own = shops.get(connection, self.target.company_id)
            self._folder = own.first_name or own.name
            self.settings = ShopSettings(own.next_wrapper or own.wrapper, own.corrections)
            self._has_copies = connection.scalar(self._own(crawl_copy).limit(1)) is not None

    def begin(self, job: Job) -> None:
        """Go on with an unfinished crawl, or start a new one from the known listings."""
        now = datetime.now(UTC)
        with self.database.write() as connection:
            # Read again: another process may have held the target until now.
            target = self.target = self._stored_target(connection, self.target.id)
            if target.mirror_file and target.finished_at is None:
                target.mirror_size = append(self._mirror_path(), target.mirror_size, b"")
            options = job.stored or target.options
            if options.get("withheld"):  # a PostgreSQL warehouse's upgrade may not have found its mirror
                close_to_others(self.database.mirror / folder_name(self._folder))
            is_recent = target.finished_at is None and now - target.active_at < RESUMABLE_FOR
            if job.restart or not is_recent or not reads_same_pages(options, target.options):
                own_pages.remember_offers(connection, target)
                if any(options[name] != target.options.get(name) for name in ("include", "exclude")):
                    connection.execute(delete(crawl_offer).where(crawl_offer.c.target_id == target.id))
                self._requeue_listings(connection)
                target.started_at, target.mirror_file, target.mirror_size, target.warnings = now, None, 0, []
                for name in COUNTS:
                    setattr(target, name, 0)
            target.scope = None if job.restart and job.stored else target.scope
            if target.scope == PRODUCT:
                self.tracked = own_pages.tracked_offer(connection, target)
            else:
                variants = offer.c.company_id == target.company_id, ~offer.c.gone, offer.c.url.contains("variant=")
                self.variant_urls = connection.scalars(select(offer.c.url).where(*variants)).all()
            target.url, target.options, target.links = job.url, options, job.links or target.links
            target.finished_at, target.status, target.message = None, "running", None
            self.save_target(connection, target)

    def check_not_removed(self) -> None:
        with self.database.read() as connection:
            self._stored_target(connection, self.target.id)

    @staticmethod
    def _stored_target(connection: Connection, target_id: int) -> Target:
        for target in stored_targets(connection, crawl_target.c.id == target_id):
            return target
        raise RemovedShopError

    def entries(self, *conditions: Any) -> Iterator[Entry]:
        with self.database.read() as connection:
            query = self._entries().where(*conditions).order_by(crawl_page.c.number)
            for row in connection.execute(query.execution_options(yield_per=500)).mappings():
                yield Entry(**row)

    def entry(self, connection: Connection, key: int) -> Entry | None:
        row = connection.execute(self._entries().where(crawl_page.c.key == key)).mappings().first()
        return Entry(**row) if row else None

    def earlier_copy(self, entry: Entry) -> Response | None:
        if not self._has_copies:
            return None
        with self.database.read() as connection:
            copy = connection.execute(self._own(crawl_copy).where(crawl_copy.c.key == entry.key)).first()
        return copy and read_response(self.database.mirror / copy.file, copy.start)

    def save(self, batch: Batch, target: Target) -> int:
        """Store a batch with the target's counts as they stood then. Returns the number of changes."""
        self.check_not_removed()
        copies = self._mirror(batch)
        target.mirror_file, target.mirror_size = self.target.mirror_file, self.target.mirror_size
        with self.database.write(shared=True) as connection:
            for record in batch.pages.values():
                record.company_id = target.company_id
            stored = storing.store_pages(connection, list(batch.pages.values()))
            page_ids = dict(zip(batch.pages, stored.page_ids, strict=True))
            for row in batch.entries:
                row["page_id"] = page_ids.get(row["key"])
            for table, rows in ((crawl_page, batch.entries), (crawl_copy, copies)):
                put(connection, table, [row | {"target_id": target.id} for row in rows])
            changes = sum(stored.changes[kind] for kind in _CHANGES)
            target.changes += changes
            self.save_target(connection, target)
        return changes

    def save_target(self, connection: Connection, target: Target) -> None:
        target.active_at = datetime.now(UTC)
        target.shop = connection.scalar(select(company.c.name).where(company.c.id == target.company_id)) or target.shop
        connection.execute(update(crawl_target).where(crawl_target.c.id == target.id).values(target.row()))

    def mark_stopped(self) -> None:
        with self.database.write(wait=2) as connection:
            connection.execute(update(crawl_target).where(crawl_target.c.id == self.target.id).values(status="stopped"))

    def offers_seen(self, connection: Connection) -> int:
        pages = select(crawl_page.c.page_id).where(crawl_page.c.target_id == self.target.id)
        query = select(func.count(observation.c.offer_id.distinct())).where(observation.c.page_id.in_(pages))
        return connection.scalar(query) or 0

    def _mirror(self, batch: Batch) -> list[dict[str, Any]]:
        """The records go first. Those of a batch that never commits are cut off by the next `append`."""
        if not batch.records:
            return []
        target, copies = self.target, []
        target.mirror_file = target.mirror_file or file_name(self._folder, target.id, target.started_at)
        content = b"".join(record for _, record in batch.records)
        target.mirror_size = append(self._mirror_path(), target.mirror_size, content)
        start = target.mirror_size - len(content)
        for key, record in batch.records:
            copies += [] if key is None else [{"key": key, "file": target.mirror_file, "start": start}]
            start += len(record)
        return copies

    def _mirror_path(self) -> Path:
        return self.database.mirror / (self.target.mirror_file or "")

    def _requeue_listings(self, connection: Connection) -> None:
        own = crawl_page.c.target_id == self.target.id
        connection.execute(delete(crawl_page).where(own, ~crawl_page.c.is_listing))
        cleared = dict.fromkeys(("listing", "next_key", "page_id", "reason", "at"))
        # A page is given up only when it is missing twice in a row.
        cleared["outcome"] = case((crawl_page.c.outcome == "missing", "missing"))
        connection.execute(update(crawl_page).where(own).values(**cleared, state=State.QUEUED.value, products=b""))
        later = crawl_page.c.role.not_in([Role.START.value, Role.FEED.value])
        connection.execute(update(crawl_page).where(own, later).values(role=Role.LISTING.value))

    def _own(self, table: Table) -> Select[Any]:
        return select(table).where(table.c.target_id == self.target.id)

    def _entries(self) -> Select[Any]:
        return self._own(crawl_page).with_only_columns(*(crawl_page.c[name] for name in _ENTRY_FIELDS))
