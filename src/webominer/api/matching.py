"""Linking offers across shops."""

from typing import Any

from webominer.api.base import WarehouseBase
from webominer.errors import UsageError

_SHORT_WAIT = 2.0


class Matching(WarehouseBase):
    def match(self, *, rebuild: bool = False, wait: bool = False) -> int:
        """Bring the matches up to date, and return how many new or renamed offers were scored.

        `rebuild` scores all offers again. While another program is writing, new offers stay unmatched
        until the next call, unless `wait` is true.
        """
        from webominer.analysis.matching.linking import update_matches
        from webominer.warehouse.database import WarehouseBusyError
        from webominer.warehouse.engines import LOCK_WAIT

        try:
            return update_matches(self._database, rebuild=rebuild, wait=LOCK_WAIT if wait else _SHORT_WAIT)
        except WarehouseBusyError:
            if wait:
                raise
            return 0

    def product_id(self, offer_id: int) -> int:
        """The smallest offer id among the offers of this one's product."""
        from webominer.analysis.matching.reports import product_of

        self.match()
        with self._read() as connection:
            return product_of(connection, offer_id)

    def matches(self, product_id: int | None = None) -> list[dict[str, Any]]:
        """Every matched offer, or one product's offers, each with the `score` and `reason` of its best link."""
        from webominer.analysis.matching.reports import matched_offers

        self.match()
        with self._read() as connection:
            return matched_offers(connection, product_id)

    def doubtful_matches(self, limit: int | None = 50) -> list[dict[str, Any]]:
        """The pairs that are worth a decision by `link` or `unlink`, the likeliest first."""
        from webominer.analysis.matching.reports import doubtful_pairs

        if limit is not None and limit < 0:
            raise UsageError("the limit cannot be negative")
        self.match()
        with self._read() as connection:
            return doubtful_pairs(connection, limit)

    def link(self, offer_id: int, other_id: int) -> None:
        """Make two offers one product, for good."""
        from webominer.analysis.matching.decisions import link

        self.match(wait=True)
        with self._write() as connection:
            link(connection, offer_id, other_id)

    def unlink(self, offer_id: int, other_id: int | None = None) -> None:
        """Keep two offers apart for good; with one offer, part it from all the others of its product."""
        from webominer.analysis.matching.decisions import unlink

        self.match(wait=True)
        with self._write() as connection:
            unlink(connection, offer_id, other_id)

    def undercut(self, shop: str) -> list[dict[str, Any]]:
        """The shop's offers that another shop has in stock for less, each with its cheapest rival."""
        from webominer.analysis.matching.reports import undercut

        self.match()
        with self._read() as connection:
            return undercut(connection, shop)
