"""Managing shops, and reaching their stored pages."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from webominer.analysis import settings
from webominer.api.references import References
from webominer.errors import UsageError
from webominer.output.rows import Rows
from webominer.sources.snapshot import Snapshot
from webominer.warehouse import shops
from webominer.warehouse.health import SHOP_COLUMNS, shop_rows
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import company, offer
from webominer.warehouse.stored_pages import PAGE_COLUMNS, kept_snapshot, page_rows

if TYPE_CHECKING:
    from webominer.ingest.report import LoadReport

_OWN_SHOP = "web.own_shop"


class Shops(References):
    def shops(self, shop: str | None = None) -> Rows:
        """Each shop, or the one named, with its counts, its last look, and its health with a note that explains it."""
        locations = self.shop_locations()
        with self._read() as connection:
            found = shop_rows(connection, None if shop is None else [shops.require(connection, shop)])
        return Rows([row | {"location": locations.get(row["shop"])} for row in found], (*SHOP_COLUMNS, "location"))

    def rename_shop(self, shop: str, name: str) -> None:
        """Later pages from its hosts, or under its former names, still go to it."""
        name = shops.checked_name(name)
        with self._write() as connection:
            shops.rename(connection, shops.require(connection, shop), name)

    def remove_shop(self, shop: str) -> None:
        """Delete a shop with its offers, pages, history, mirror and secrets."""
        from webominer.warehouse.crawl_files import removing_crawl_files

        with self._read() as connection:
            company_id = shops.require(connection, shop, whole=True)
        with removing_crawl_files(self._database, company_id), self._write() as connection:
            connection.execute(company.delete().where(company.c.id == company_id))

    def correct_shop(self, shop: str, corrections: str | None) -> LoadReport:
        """Read a shop's pages with the text of a corrections file from now on, or with None without one.

        Its kept and mirrored pages are read again, and false changes are withdrawn. The shop may be new.
        """
        from webominer.ingest.rereading import reread

        _check(corrections)
        with self._write() as connection:
            company_id = shops.set_corrections(connection, shop, corrections)
        report = reread(self._database, company_id)
        self._catch_up()
        return report

    def preview_corrections(self, shop: str, corrections: str | None, *, pages: int = 5) -> Rows:
        """A row for each value that `correct_shop` would alter on the shop's latest `pages`. Nothing is stored."""
        from webominer.ingest.rereading import PREVIEW_COLUMNS, preview

        _check(corrections)
        with self._read() as connection:
            company_id = shops.require(connection, shop)
        return Rows(preview(self._database, company_id, corrections, pages), PREVIEW_COLUMNS)

    def corrections(self, shop: str) -> str | None:
        """The text of the shop's corrections file, if it has one."""
        with self._read() as connection:
            (settings, *_) = shops.shop_settings(connection, [shops.require(connection, shop)]).values()
        return settings.corrections

    def doubts(self, shop: str | None = None, *, offer_ids: Iterable[int] | None = None) -> Rows:
        """The new prices that wait for confirmation. Until then, each offer keeps its `previous_price`."""
        with self._read() as connection:
            return _doubts(connection, shop, offer_ids)

    def accept_doubts(self, shop: str | None = None, *, offer_ids: Iterable[int] | None = None) -> Rows:
        """Record the waiting prices of a shop, or of some offers, as changes. Returns their rows of `doubts`."""
        return self._decide(shop, offer_ids, is_accepted=True)

    def reject_doubts(self, shop: str | None = None, *, offer_ids: Iterable[int] | None = None) -> Rows:
        """Keep the old prices, and pass over these readings from now on. Returns their rows of `doubts`."""
        return self._decide(shop, offer_ids, is_accepted=False)

    def _decide(self, shop: str | None, offer_ids: Iterable[int] | None, is_accepted: bool) -> Rows:
        from webominer.warehouse.history.decisions import decide

        if shop is None and offer_ids is None:
            raise UsageError("name the shop, or the offers, whose waiting prices you mean")
        with self._write() as connection:
            doubts = _doubts(connection, shop, offer_ids)
            decide(connection, doubts, is_accepted)
        return doubts

    def pages(self, shop: str | None = None, *, limit: int | None = None, offset: int = 0) -> Rows:
        """Stored snapshots, newest first. `kept` says whether `snapshot` can give the bytes."""
        with self._read() as connection:
            return Rows(page_rows(connection, shop, limit, offset), PAGE_COLUMNS)

    def snapshot(self, page_id: int) -> Snapshot:
        """A stored page's bytes, address and time. The bytes are kept for the latest snapshot of each address."""
        with self._read() as connection:
            return kept_snapshot(connection, page_id)

    def _own_shop(self, shop: str | None = None) -> str | None:
        """The shop that is named, else the one that the user chose as their own, else the only one that has costs."""
        with self._read() as connection:
            chosen = shops.require(connection, shop) if shop else int(settings.get(connection, _OWN_SHOP) or 0)
            costed = select(offer.c.company_id).join(own_offer).where(own_offer.c.cost.is_not(None))
            for condition in (company.c.id == chosen, company.c.id.in_(costed)):
                if len(names := connection.scalars(select(company.c.name).where(condition)).all()) == 1:
                    return str(names[0])
        return None

    def _choose_own_shop(self, shop: str) -> None:
        with self._write() as connection:
            settings.put(connection, _OWN_SHOP, str(shops.require(connection, shop)))


def _check(corrections: str | None) -> None:
    from webominer.miner.corrections import read_corrections

    if corrections is not None:
        read_corrections(corrections)


def _doubts(connection: Connection, shop: str | None, offer_ids: Iterable[int] | None) -> Rows:
    from webominer.warehouse.history.decisions import DOUBT_COLUMNS, waiting

    company_id = None if shop is None else shops.require(connection, shop)
    return Rows(waiting(connection, company_id, None if offer_ids is None else list(offer_ids)), DOUBT_COLUMNS)
