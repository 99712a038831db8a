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

    def _currencies(self) -> list[str]:
        """The currencies of the offers, the commonest first."""
        from sqlalchemy import func, select

        from webominer.warehouse.schema.core import offer

        counted = select(offer.c.currency).where(offer.c.currency.is_not(None)).group_by(offer.c.currency)
        with self._read() as connection:
            return list(connection.scalars(counted.order_by(func.count().desc())))
