"""Loading catalogues: their rows by shop and time, then what they show to be gone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import select

from webominer import addresses
from webominer.errors import UsageError
from webominer.ingest.catalogues import memory, records
from webominer.ingest.catalogues.storing import Ends, FileWriter, Groups
from webominer.ingest.catalogues.wholeness import Completeness, Looks
from webominer.ingest.copies import Copies
from webominer.ingest.inputs import Table, is_frame
from webominer.ingest.loader import conclude
from webominer.ingest.report import LoadReport
from webominer.ingest.shop_names import known_spellings, shop_names
from webominer.sources.catalogue import Options
from webominer.sources.catalogue.entries import Entry
from webominer.sources.catalogue.reading import Catalogue, read, shortened
from webominer.sources.catalogue.report import CatalogueReport, ShopReport
from webominer.sources.catalogue.sheets import NoCatalogueError
from webominer.sources.catalogue.shop_systems import OWN
from webominer.sources.file_names import series_name
from webominer.sources.snapshot import Snapshot
from webominer.tuples import Product
from webominer.warehouse import shops
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import offer


def store_feed(database: Database, snapshot: Snapshot, company_id: int) -> LoadReport:
    """Store a fetched feed or catalogue as this shop's. One that cannot be read is in the report's failures."""
    with database.read() as connection:
        shop = shops.get(connection, company_id).name
    table = Table(snapshot.url or snapshot.source, snapshot.at, lambda: snapshot.body, url=snapshot.url)
    return CatalogueLoader(database, LoadReport(), shop=shop).load([table])


def store_products(database: Database, products: Any, shop: str, at: datetime, complete: bool) -> LoadReport:
    """Store `Product`s, dicts or a data frame. Unlike a file among many, rows that cannot be read raise."""
    content = products if is_frame(products) else list(products)
    if isinstance(content, list) and all(isinstance(one, Product) for one in content):
        for number, product in enumerate(content, 1):
            if not (product.title or product.sku or product.url or product.gtin):
                raise UsageError(f"product {number} has no title, SKU, GTIN or address")
        content = Catalogue(CatalogueReport(source=""), [Entry(product) for product in content])
    loader = CatalogueLoader(database, LoadReport(), shop=shop, complete=complete, are_days_complete=False)
    report = loader.load([Table("", at, content)])
    if report.failures:
        raise UsageError(report.failures[0])
    return report


@dataclass(eq=False)
class CatalogueLoader:
    database: Database
    report: LoadReport
    options: Options = Options()  # noqa: RUF009
    shop: str | None = None
    complete: Completeness = None
    again: bool = False
    dry_run: bool = False
    progress: Callable[[LoadReport, float | None], object] | None = None
    are_days_complete: bool = True
    """Whether `complete` also holds for each day of a history."""

    def __post_init__(self) -> None:
        self._copies = Copies(self.database)
        self._looks = Looks(self.database, self.complete, self.dry_run, self.report.warnings)
        self._changes: Counter[str] = Counter(self.report.changes)
        self._company_ids: set[int] = set()
        self._done = self._step = 0.0

    def load(self, tables: Sequence[Table]) -> LoadReport:
        names: dict[str, str] = {}
        if not self.shop:
            with self.database.read() as connection:
                files = [table.source for table in tables if table.source and not table.url]
                names = shop_names(connection, files, self.report.warnings)
        self._step = 1 / len(tables)
        waiting = [(table, len(tables) > 1) for table in sorted(tables, key=lambda table: table.at)]
        for table, may_wait in waiting:
            shop = self.shop or names.get(table.source) or addresses.shop_name(table.url or "")
            catalogue, options = self._read(table, shop)
            if catalogue.lacks_codes and may_wait and table.is_file:
                waiting.append((table, False))  # until an export of the offers has brought their codes
            else:
                self._load_table(catalogue, table, shop, options)
                self._done += self._step
            del catalogue
        self._changes.update(self._looks.finish())
        self.report.warnings += self._copies.warnings()
        conclude(self.report, self.database, self._company_ids, self._changes)
        return self.report

    def _read(self, table: Table, shop: str) -> tuple[Catalogue, Options]:
        with self.database.read() as connection:
            options = replace(self.options, remembered=memory.remembered(connection, shop))
        if isinstance(table.content, Catalogue):
            return table.content, options
        return read(table.content, table.source or "the table", options, table.at), options

    def _load_table(self, catalogue: Catalogue, table: Table, shop: str, options: Options) -> None:
        name = catalogue.report.source
        if isinstance(catalogue.failure, NoCatalogueError) and not table.is_named and not catalogue.has_headings:
            self.report.warnings.append(f"{name} was passed over: it has no headings of products and prices")
            return
        self.report.catalogues.append(catalogue.report)
        self.report.warnings += [f"{name}: {problem}" for problem in shortened(catalogue.report.problems)]
        if catalogue.failure:
            self.report.failures.append(f"{name}: {catalogue.failure}")
            self._looks.mark_unread([shop], table)
            return
        shop = self._own_shop(catalogue, shop)
        if catalogue.report.format == OWN:
            records.borrow_codes(self.database, catalogue.entries)
        self.report.without_currency += sum(
            bool(it.product.price and not it.product.currency) for it in catalogue.entries
        )
        entries = catalogue.entries if catalogue.has_prices else self._store_costs(catalogue, shop, table.at)
        company_ids = self._load(entries, table, shop, catalogue.report.shops)
        if company_ids:
            with self.database.write() as connection:
                memory.remember(connection, shop, company_ids, options)

    def _own_shop(self, catalogue: Catalogue, shop: str) -> str:
        """Settle the names in the rows, and give the name for rows that have none."""
        entries = catalogue.entries
        with self.database.read() as connection:
            spellings = known_spellings(connection)
        named = {entry.shop.casefold() for entry in entries if entry.shop}
        is_renamed = self.shop and len(named) == 1 and not any(entry.is_rivals for entry in entries)
        for entry in entries:
            if entry.shop:
                entry.shop = None if is_renamed else spellings.setdefault(entry.shop.casefold(), entry.shop)
        if self.shop and all(entry.shop for entry in entries):
            self.report.warnings.append(f"{catalogue.report.source}: its rows name their shops, so --shop was not used")
        if not self.shop and catalogue.is_xml:
            hosts = {addresses.shop_name(entry.product.url or "") for entry in entries} - {""}
            shop = hosts.pop() if len(hosts) == 1 else shop
        if not shop and not all(entry.shop for entry in entries):
            raise UsageError("these rows have no shop column; name their shop with shop=")
        return shop

    def _store_costs(self, catalogue: Catalogue, shop: str, at: datetime) -> list[Entry]:
        """A list of costs alone adds them to the shop's offers. Gives the rows that are still to be stored."""
        with self.database.read() as connection:
            query = select(*offer.c["id", "sku", "gtin"]).where(offer.c.company_id == shops.find(connection, shop))
            known = {code.casefold(): row.id for row in connection.execute(query) for code in row[1:] if code}
        if not known or not any(entry.private for entry in catalogue.entries):
            return catalogue.entries
        found = {}
        for entry in catalogue.entries:
            ids = (known.get((code or "").casefold()) for code in (entry.product.sku, entry.product.gtin))
            if offer_id := next(filter(None, ids), None):
                found[offer_id] = entry.private or {}
        if len(found) < len(catalogue.entries):
            catalogue.report.left_out[f"not among the offers of {shop}"] = len(catalogue.entries) - len(found)
        if not found:
            self.report.failures.append(f"{catalogue.report.source}: none of its SKUs or GTINs is an offer of {shop}")
        elif not self.dry_run:
            with self.database.write() as connection:
                records.store_private(connection, at, found, always=True)
        self.report.costs += len(found)
        return []

    def _load(self, entries: list[Entry], table: Table, shop: str, reports: list[ShopReport]) -> set[int]:
        groups: Groups = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.at or table.at):
            if entry.is_seen:
                groups[entry.shop or shop, entry.at or table.at].append(entry)
        is_history = any(entry.at for entry in entries)
        if not groups:
            return set()
        if not table.is_dated and not is_history and self._is_copy(groups, table):
            self._looks.mark_unread([name for name, _ in groups], table)
            return set()
        by_shop: dict[str, ShopReport] = {}
        for (name, at), group in groups.items():
            report = by_shop.setdefault(name, ShopReport(name=name, rows=0, first=at, last=at))
            report.rows, report.last = report.rows + len(group), at
        reports += by_shop.values()
        records.borrow_titles(self.database, entries)
        writer = FileWriter(self.database, table, self.again)
        if not self.dry_run:
            self._store(writer, groups, _ends(entries, shop))
        for (name, at), group in groups.items():
            # A log of checks lists what was looked at, and not all that the shop sold.
            if (self.complete is True and self.are_days_complete) or not (is_history or group[0].is_rivals):
                dated = table._replace(at=at, is_dated=table.is_dated or is_history)
                self._looks.add(by_shop[name], dated, group, writer.page_ids[name, at])
        return set(writer.company_ids.values())

    def _store(self, writer: FileWriter, groups: Groups, ends: Ends) -> None:
        total, before = sum(map(len, groups.values())), self.report.products
        for done in writer.store(groups, ends, replaces=bool(self.options.sheets or self.options.columns)):
            self.report.products = before + writer.products
            if self.progress:
                self.progress(self.report, self._done + self._step * done / total)
        self.report.pages += writer.is_new
        self.report.known += not writer.is_new
        self._changes.update(writer.changes)
        self._company_ids.update(writer.company_ids.values())

    def _is_copy(self, groups: Groups, table: Table) -> bool:
        parts = (part for group in groups.values() for part in records.in_pages(group))
        # A file in a copied folder may have got another shop's name from that folder.
        names = {name for name, _ in groups} | (set() if self.shop else {series_name(table.source)})
        return self._copies.is_copy(table.source, table.at, map(records.digest_of, parts), names)


def _ends(entries: list[Entry], shop: str) -> Ends:
    """When offers went away. A period that ends as the next one begins is only a change."""
    if not any(entry.gone_at for entry in entries):
        return {}
    starts = {(entry.shop, entry.id, entry.at) for entry in entries if entry.is_seen}
    ends = defaultdict(list)
    for entry in entries:
        if entry.gone_at and (entry.shop, entry.id, entry.gone_at) not in starts:
            ends[entry.gone_at].append((entry.shop or shop, entry.id))
    return dict(sorted(ends.items()))
