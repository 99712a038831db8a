"""Shops' prices against each other, over time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from webominer.api.base import WarehouseBase

if TYPE_CHECKING:
    from webominer.analysis.rows import Rows
    from webominer.api.warehouse import Warehouse
    from webominer.warehouse.times import When


class Trends(WarehouseBase):
    def price_levels(
        self, words: str | None = None, *, since: When | None = None, currency: str | None = None, **filters: Any
    ) -> Rows:
        """Rows of shop, at, level and products. A level of 95 is 5% below other shops' prices for the same products.

        Without `currency`, a price is compared only with prices in its own currency.
        """
        from webominer.analysis.trends.levels import price_levels
        from webominer.warehouse.times import moment

        whole = cast("Warehouse", self)
        whole.match()
        offer_ids = whole._offer_ids(words, **{"include_gone": True, **filters}) if words or filters else None
        with self._read() as connection:
            return price_levels(connection, offer_ids, moment(since) if since else None, currency)

    def _common_currency(self, words: str | None = None, **filters: Any) -> str | None:
        """The currency in which to compare these offers' products, if some have prices in several."""
        from webominer.analysis.trends.currencies import common_currency

        offer_ids = cast("Warehouse", self)._offer_ids(words, **filters) if words or filters else None
        with self._read() as connection:
            return common_currency(connection, offer_ids)
