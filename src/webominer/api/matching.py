"""Linking offers across shops."""

import os
from collections.abc import Callable, Iterable

from webominer.analysis.matching.linking import update_matches
from webominer.analysis.matching.naming import OfferNames, read_pairs
from webominer.analysis.matching.reports import doubtful_pairs, matched_offers, past_decisions, product_of
from webominer.api.base import WarehouseBase
from webominer.errors import UsageError
from webominer.output.rows import Rows
from webominer.warehouse.database import WarehouseBusyError
from webominer.warehouse.engines import LOCK_WAIT

_SHORT_WAIT = 2.0


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise UsageError("the limit cannot be negative")


class Matching(WarehouseBase):
    def match(
        self, *, rebuild: bool = False, wait: bool = False, progress: Callable[[int, int], None] | None = None
    ) -> int:
        """Bring the matches up to date, and return how many new or renamed offers were scored.

        `rebuild` scores all offers again. While another program is writing, new offers stay unmatched
        until the next call, unless `wait` is true. `progress` is called with the offers that are done and their total.
        """
        try:
            return update_matches(
                self._database, rebuild=rebuild, wait=LOCK_WAIT if wait else _SHORT_WAIT, progress=progress
            )
        except WarehouseBusyError:
            if wait:
                raise
            return 0

    def product_id(self, offer_id: int) -> int:
        """The smallest offer id among the offers of this one's product."""
        self.match()
        with self._read() as connection:
            return product_of(connection, offer_id)

    def matches(self, product_id: int | None = None) -> Rows:
        """Every matched offer, or one product's offers, each with the `score` and `reason` of its best link."""
        self.match()
        with self._read() as connection:
            return matched_offers(connection, product_id)

    def doubtful_matches(self, limit: int | None = 50) -> Rows:
        """The pairs that are worth a decision by `link` or `unlink`, the likeliest first."""
        _check_limit(limit)
        self.match()
        with self._read() as connection:
            return doubtful_pairs(connection, limit)

    def link(self, offer_id: int | str, other_id: int | str) -> None:
        """Make two offers one product, for good. Name each by its id, or as text by SKU, SHOP:SKU or address."""
        self.link_pairs([(offer_id, other_id)])

    def link_pairs(
        self, pairs: Iterable[tuple[int | str, int | str]] | str | os.PathLike[str], *, shop: str | None = None
    ) -> list[tuple[int, int]]:
        """Link many pairs, or those of a file, and return their offer ids.

        With `shop`, the first text of each pair is a SKU of that shop. A name that fits no offer or several is an
        error, and nothing is linked.
        """
        from webominer.analysis.matching import decisions

        named = read_pairs(pairs) if isinstance(pairs, str | os.PathLike) else list(pairs)
        self.match(wait=True)
        with self._write() as connection:
            names = OfferNames(connection, [name for pair in named for name in pair])
            found = [(names.id_of(one, shop), names.id_of(other)) for one, other in named]
            decisions.link(connection, found)
        return found

    def unlink(self, offer_id: int | str, other_id: int | str | None = None) -> None:
        """Keep two offers apart for good. With one offer, part it from all the others of its product."""
        from webominer.analysis.matching import decisions

        self.match(wait=True)
        with self._write() as connection:
            if other_id is None:
                decisions.detach(connection, self.offer_id(offer_id))
            else:
                decisions.unlink(connection, self.offer_id(offer_id), self.offer_id(other_id))

    def offer_id(self, name: int | str, *, shop: str | None = None) -> int:
        """The id of the offer with this SKU, SHOP:SKU or address."""
        with self._read() as connection:
            return OfferNames(connection, [name]).id_of(name, shop)

    def match_decisions(self, limit: int | None = None) -> Rows:
        """Your links and unlinks, the latest first. `same` is true for a link; `pairs` is over 1 for a detachment."""
        _check_limit(limit)
        with self._read() as connection:
            return past_decisions(connection, limit)

    def undo_match_decision(self, offer_id: int | str, other_id: int | str) -> bool:
        """Forget your decision about two offers, so that their score decides again. False if there was none."""
        from webominer.analysis.matching import decisions

        self.match(wait=True)
        with self._write() as connection:
            return decisions.undo(connection, self.offer_id(offer_id), self.offer_id(other_id))
