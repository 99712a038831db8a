"""Whether catalogue files are a shop's whole range, so that the offers they lack are gone, or only a part of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from webominer.ingest.catalogue_records import listed_offers
from webominer.ingest.page_chains import LONGEST
from webominer.sources.catalogue.entries import Entry
from webominer.sources.catalogue.report import ShopReport
from webominer.warehouse import shops
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.identity import card


def names_of(entries: Iterable[Entry]) -> set[str]:
    products = (entry.product for entry in entries)
    return {(one.sku or one.url or one.title or one.gtin or "").casefold() for one in products}


@dataclass(slots=True)
class Look:
    """The files of one load that together show a shop at one time, such as a file for each department."""

    shop: str
    at: datetime
    is_dated: bool
    names: set[str]
    reports: list[tuple[str, ShopReport]] = field(default_factory=list)
    """For each file, by its source."""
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
