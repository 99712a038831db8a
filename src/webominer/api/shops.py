"""Managing shops, and reaching their stored pages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from webominer.api.references import References
from webominer.errors import WebominerError

if TYPE_CHECKING:
    from webominer.sources.snapshot import Snapshot


class Shops(References):
    def shops(self, shop: str | None = None) -> list[dict[str, Any]]:
        """Each shop, or the one named, with its counts, its last look, and its health with a note that explains it."""
        from webominer.warehouse.health import shop_rows

        locations = self.shop_locations()
        with self._read() as connection:
            return [row | {"location": locations.get(row["shop"])} for row in shop_rows(connection, shop)]

    def rename_shop(self, shop: str, name: str) -> None:
        """Later pages from its host still go to it."""
        from webominer.warehouse import shops
        from webominer.warehouse.schema.core import company

        name = shops.checked_name(name)
        with self._write() as connection:
            company_id = shops.require(connection, shop)
            if shops.find(connection, name) not in (None, company_id):
                raise WebominerError(f"another shop is, or was, called {name!r}")
            connection.execute(company.update().where(company.c.id == company_id).values(name=name))

    def remove_shop(self, shop: str) -> None:
        """Delete a shop with its offers, pages and history. Its mirror files stay on disk."""
        from webominer.warehouse import shops
        from webominer.warehouse.schema.core import company

        with self._write() as connection:
            connection.execute(company.delete().where(company.c.id == shops.require(connection, shop, whole=True)))

    def correct_shop(self, shop: str, corrections: str | None) -> None:
        """Keep the text of a corrections file for a shop's later pages, or drop it with None. The shop may be new."""
        from webominer.miner.corrections import read_corrections
        from webominer.warehouse import shops

        if corrections is not None:
            read_corrections(corrections)
        with self._write() as connection:
            shops.set_corrections(connection, shop, corrections)

    def pages(self, shop: str | None = None, *, limit: int | None = None, offset: int = 0) -> list[dict[str, Any]]:
        """Stored snapshots, newest first. `kept` says whether `snapshot` can give the bytes."""
        from webominer.warehouse.stored_pages import page_rows

        with self._read() as connection:
            return page_rows(connection, shop, limit, offset)

    def snapshot(self, page_id: int) -> Snapshot:
        """A stored page's bytes, address and time. The bytes are kept for the latest snapshot of each address."""
        from webominer.warehouse.stored_pages import kept_snapshot

        with self._read() as connection:
            return kept_snapshot(connection, page_id)
