"""What questions rest on, and a user can correct: attributes, categories, shops' locations and exchange rates."""

import os
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from webominer.analysis import indexing, settings
from webominer.analysis.attributes import read_definitions
from webominer.analysis.categories import corrections
from webominer.analysis.indexing import stored_attributes, update_profiles
from webominer.analysis.places.nearby import town
from webominer.analysis.places.shops import place_names, set_location, update_locations
from webominer.analysis.rates.currencies import by_frequency
from webominer.analysis.rates.ecb import ADDRESS
from webominer.analysis.rates.lookup import own_rows, rate_rows, set_rate, store_published
from webominer.api.base import WarehouseBase
from webominer.errors import WebominerError
from webominer.output.rows import Rows
from webominer.warehouse import shops
from webominer.warehouse.times import When

_LOCK_WAIT = 2.0
"""Seconds. A question would rather be answered a little behind than wait for a long write."""


class References(WarehouseBase):
    def attributes(self, offer_id: int) -> dict[str, list[str]]:
        """An offer's attributes, such as `{"screen_size": ["17 in"]}`."""
        self._update()
        with self._read() as connection:
            return stored_attributes(connection, offer_id)

    def define_attributes(self, toml: str) -> None:
        """Extend the built-in definitions (docs/attributes.md). This replaces the last extension; "" removes it."""
        read_definitions(toml)
        with self._write() as connection:
            if settings.get(connection, settings.ATTRIBUTES) != toml:
                settings.put(connection, settings.ATTRIBUTES, toml)
                indexing.forget_profiles(connection)
        self._update()

    def move_category(self, category: str, new_path: str) -> None:
        """Rename, move or merge a category with all below it. The path "" lifts those below it to the top."""
        self._update()
        with self._write() as connection:
            corrections.move(connection, category, new_path)

    def set_category(self, offer_ids: Iterable[int], path: str) -> None:
        """File these offers in this category, whatever their shop says."""
        self._update()
        with self._write() as connection:
            corrections.assign(connection, offer_ids, path)

    def reset_categories(self) -> None:
        """Undo every `move_category` and `set_category`."""
        with self._write() as connection:
            corrections.reset(connection)
        self._update()

    def locate_shop(self, shop: str, place: str | None) -> str | None:
        """Set a shop's place ("Toronto", "London, Ontario", "43.65,-79.38"), or forget it. Returns its whole name."""
        found = town(place) if place else None
        with self._write() as connection:
            set_location(connection, shops.require(connection, shop), found, by_user=True)
        return found.name if found else None

    def shop_locations(self) -> dict[str, str]:
        """The place of each shop that has one."""
        self._update(locations=True)
        with self._read() as connection:
            return place_names(connection)

    def main_currency(self) -> str | None:
        """The currency of most current prices. A price limit is read in it where the offers have several."""
        with self._read() as connection:
            return next(iter(by_frequency(connection)), None)

    def rates(self, on: When | None = None, *, base: str = "EUR") -> Rows:
        """What one `base` buys of each currency on a day (by default today), with the rate's own day and source."""
        with self._read() as connection:
            return rate_rows(connection, base, on)

    def set_rate(self, base: str, quote: str, rate: Decimal | float | str | None, on: When | None = None) -> None:
        """One `base` is `rate` of `quote`, from the day `on` or else always. `None` forgets the pair's rates."""
        with self._write() as connection:
            set_rate(connection, base, quote, rate, on)

    def load_rates(self, ecb_file: bytes) -> int:
        """Store the contents of one of the ECB's CSV or zip files of rates. Returns the number of days in it."""
        with self._write() as connection:
            return store_published(connection, ecb_file)

    def update_rates(self, url: str | None = None, **fetching: Any) -> int:
        """Fetch the ECB's rates and store them. It takes `proxy` (else `$WEBOMINER_PROXY`) and the like."""
        from webominer.fetch import FetchSettings, fetch

        defaults: dict[str, Any] = {"delay": 0, "proxy": os.environ.get("WEBOMINER_PROXY") or None}
        return self.load_rates(fetch(url or ADDRESS, FetchSettings(**defaults | fetching)).body)

    def own_rates(self) -> Rows:
        """The rates that you have set: `base`, `quote`, `rate`, and the `day` from which each holds."""
        with self._read() as connection:
            return own_rows(connection)

    def _catch_up(self) -> None:
        """Bring whatever is worked out from the offers up to date."""
        self._update(locations=True)

    def _update(self, *, locations: bool = False) -> str | None:
        """Work out what is missing for new offers. Returns a warning if the warehouse cannot be written to now."""
        try:
            update_profiles(self._database, _LOCK_WAIT)
            if locations:
                update_locations(self._database, _LOCK_WAIT)
        except WebominerError as error:
            return f"the newest offers cannot yet be found by words, attributes, category or place: {error}"
        return None
