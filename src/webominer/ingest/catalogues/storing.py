"""Writing one catalogue file, in batches."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import Connection, select

from webominer.ingest import looks
from webominer.ingest.catalogues import records
from webominer.ingest.inputs import Table
from webominer.ingest.storing import store_pages
from webominer.sources.catalogue.entries import Entry
from webominer.warehouse import rows
from webominer.warehouse.database import Database
from webominer.warehouse.keys import CATALOGUE
from webominer.warehouse.schema.core import page

Groups = dict[tuple[str, datetime], list[Entry]]
"""A file's rows, by shop and time."""

Ends = dict[datetime, list[tuple[str, str | None]]]
"""The shops and ids of the offers that went away, by time."""


Part = tuple[str, datetime, list[Entry]]


class FileWriter:
    def __init__(self, database: Database, table: Table, again: bool) -> None:
        self.page_ids: defaultdict[tuple[str, datetime], list[int]] = defaultdict(list)
        self.company_ids: dict[str, int] = {}
        self.changes: Counter[str] = Counter()
        self.products = 0
        self.is_new = False
        self._database, self._table, self._again = database, table, again
        self._places: dict[tuple[str, str | None], tuple[int, int]] = {}

    def store(self, groups: Groups, ends: Ends, replaces: bool) -> Iterator[int]:
        """Yields how many rows are done. With `replaces`, nothing is left of an earlier reading of the file."""
        done = 0
        for batch in _batches(groups):
            with self._database.write() as connection:
                self._store_batch(connection, batch, bool(ends))
            yield (done := done + sum(len(part) for *_, part in batch))
        with self._database.write() as connection:
            if self.is_new and self._table.source and self._table.is_file:
                self._drop_other_readings(connection, replaces)
            for at, ended in ends.items():
                gone = records.offers_at(connection, [self._places[one] for one in ended if one in self._places])
                self.changes.update(looks.record_gone(connection, gone, at))

    def _store_batch(self, connection: Connection, batch: list[Part], keeps_places: bool) -> None:
        pages = [records.as_page(part, shop, at, self._table.source) for shop, at, part in batch]
        stored = store_pages(connection, pages, self._again)
        self.changes.update(stored.changes)
        self.is_new |= any(stored.is_new)
        for number, (shop, at, part) in enumerate(batch):
            page_id, self.company_ids[shop] = stored.page_ids[number], stored.company_ids[number]
            self.page_ids[shop, at].append(page_id)
            self.products += len(part) * stored.is_new[number]
            if any(entry.private for entry in part):
                offers = zip(records.offer_ids(connection, page_id), part, strict=True)
                records.store_private(connection, at, {key: entry.private for key, entry in offers if entry.private})
            if keeps_places:
                self._places |= {(shop, entry.id): (page_id, position) for position, entry in enumerate(part)}

    def _drop_other_readings(self, connection: Connection, always: bool) -> None:
        """A corrected file replaces what it said of the same offers at the same time."""
        kept = {(self.company_ids[shop], at): page_ids for (shop, at), page_ids in self.page_ids.items()}
        query = select(*page.c["id", "company_id", "at", "digest", "address_key"])
        query = query.where(page.c.source == self._table.source, page.c.listing_key == CATALOGUE)
        found = rows.where_in(connection, query, page.c.company_id, set(self.company_ids.values()))
        others = [row for row in found if row.id not in kept.get((row.company_id, row.at), [row.id])]
        shown = {
            key: {offer_id for page_id in kept[key] for offer_id in records.offer_ids(connection, page_id)}
            for key in {(row.company_id, row.at) for row in others}
        }
        for row in others:
            if always or not shown[row.company_id, row.at].isdisjoint(records.offer_ids(connection, row.id)):
                emptied = records.as_page([], "", row.at, "")
                emptied.company_id, emptied.digest, emptied.address_key = row.company_id, row.digest, row.address_key
                self.changes.update(store_pages(connection, [emptied], again=True).changes)
                rows.delete_in(connection, page.c.id, [row.id])


def _batches(groups: Groups) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size = 0
    for (shop, at), group in groups.items():
        for part in records.in_pages(group):
            batch.append((shop, at, part))
            if (size := size + 5 + len(part)) >= records.PAGE_ROWS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
