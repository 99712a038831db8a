"""Whether catalogue files are a shop's whole range, so that the offers they lack are gone, or only a part of it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from webominer.ingest import looks
from webominer.ingest.catalogues.records import listed_offers
from webominer.ingest.inputs import Table
from webominer.ingest.page_chains import LONGEST
from webominer.sources.catalogue.entries import Entry
from webominer.sources.catalogue.report import ShopReport
from webominer.warehouse import shops
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.identity import card

Completeness = bool | Callable[[ShopReport], bool] | None


def _names_of(entries: Iterable[Entry]) -> set[str]:
    products = (entry.product for entry in entries)
    return {(one.sku or one.url or one.title or one.gtin or "").casefold() for one in products}


@dataclass(slots=True)
class Look:
    """The files of one load that together show a shop at one time, such as a file for each department."""

    shop: str
    at: datetime
    is_dated: bool
    names: set[str]
    source: str
    """The first file."""
    reports: list[ShopReport] = field(default_factory=list)
    page_ids: list[int] = field(default_factory=list)

    def takes(self, at: datetime, is_dated: bool, names: set[str]) -> bool:
        """A file that mostly repeats these products is a later look."""
        is_other_part = 2 * len(names & self.names) < min(len(names), len(self.names))
        return at == self.at or (is_other_part and self.is_near(at, is_dated))

    def is_near(self, at: datetime, is_dated: bool) -> bool:
        return abs(at - self.at) <= LONGEST / 2 or not (is_dated or self.is_dated)

    def count_missing(self, connection: Connection) -> tuple[int, int]:
        """How many current offers the shop's earlier catalogues gave, and how many of them this look lacks."""
        company_id = shops.find(connection, self.shop)
        listed = listed_offers().where(card.c.company_id == company_id)
        query = select(*offer.c["sku", "url", "title", "gtin"]).where(~offer.c.gone)
        query = query.where(offer.c.id.in_(listed.where(card.c.first_seen < self.at)))
        current = missing = 0
        for row in connection.execute(query):
            current += 1
            missing += not any(name and name.casefold() in self.names for name in row)
        return current, missing


class Looks:
    """Gathers a load's files into looks, oldest first, and judges each look when the shop's next one begins."""

    def __init__(self, database: Database, complete: Completeness, dry_run: bool, warnings: list[str]) -> None:
        self._database, self._complete, self._dry_run, self._warnings = database, complete, dry_run, warnings
        self._open: dict[str, Look] = {}
        self._unread: list[tuple[str, Table]] = []
        self._changes: Counter[str] = Counter()

    def add(self, shop: ShopReport, table: Table, entries: list[Entry], page_ids: list[int]) -> None:
        look, names = self._open.get(shop.name), _names_of(entries)
        if look and look.takes(table.at, table.is_dated, names):
            look.names |= names
        else:
            if look:
                self._judge(look)
            look = self._open[shop.name] = Look(shop.name, table.at, table.is_dated, names, table.source or "the table")
        look.reports.append(shop)
        look.page_ids += page_ids

    def mark_unread(self, shop_names: Iterable[str], table: Table) -> None:
        """A file that was refused or skipped may hold the offers that the others lack."""
        self._unread += [(name, table) for name in shop_names]

    def finish(self) -> Counter[str]:
        for look in self._open.values():
            self._judge(look)
        return self._changes

    def _judge(self, look: Look) -> None:
        with self._database.read() as connection:
            current, missing = look.count_missing(connection)
        for report in look.reports:
            report.current, report.missing = current, missing
        has_gap = any(name == look.shop and look.is_near(one.at, one.is_dated) for name, one in self._unread)
        is_complete, is_doubtful = not has_gap and self._complete is not False, False
        if is_complete and self._complete is not True and 2 * missing > current:
            if callable(self._complete) and not self._dry_run:
                is_complete = self._complete(look.reports[0])
            else:
                is_complete, is_doubtful = False, True
                self._warnings.append(
                    f"{look.source} lacks {missing:,} of the {current:,} offers of {look.shop}, so it is taken for a "
                    "part of the catalogue, and none is gone. If it is the whole catalogue, load it with --whole."
                )
        for report in look.reports:
            report.is_complete, report.is_doubtful = is_complete, is_doubtful
        if is_complete and look.page_ids:
            with self._database.write() as connection:
                self._changes.update(looks.record_look(connection, look.page_ids, looks.Ending.LAST_PAGE).changes)
