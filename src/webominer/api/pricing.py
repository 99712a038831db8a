"""Pricing answers. Each takes the filters of `search`; docs/pricing.md explains them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from webominer.analysis.amounts import Amount, read_price
from webominer.analysis.pricing.import_files import import_rows
from webominer.analysis.pricing.market import Market
from webominer.analysis.pricing.position import position
from webominer.analysis.pricing.price_moves import first_movers
from webominer.analysis.pricing.product_prices import product_prices
from webominer.analysis.pricing.rivals import missing_products, under_minimum, undercut
from webominer.analysis.pricing.sales import sales
from webominer.analysis.pricing.suggestions import Rules
from webominer.analysis.questions.filters import Filters, listed, split
from webominer.analysis.rates.currencies import common_currency, commonest
from webominer.api.questions import Questions
from webominer.garbage import collector_paused
from webominer.output.rows import Row, Rows
from webominer.warehouse import shops
from webominer.warehouse.times import When, duration, moment


class Pricing(Questions):
    def position(
        self,
        shop: str,
        words: str | None = None,
        *,
        follow: str = "lowest",
        below: Amount = None,
        min_margin: Amount = None,
        max_age: str | timedelta = "7d",
        endings: str | Iterable[str] = (),
        shipping: bool = True,
        own_shipping: Amount = None,
        tax: Amount = None,
        rivals: str | Iterable[str] | None = None,
        platform: str | None = None,
        **filters: Any,
    ) -> Rows:
        """A row for each current offer of your shop: its rank among its rivals, a suggested price and the reason.

        `below` is an amount, or a share with "%". `rivals` and `near` choose the other shops. With `platform`,
        "shopify" or "woocommerce", the rows are the changed prices in the form that it imports.
        """
        rules, age = Rules.read(follow, below, min_margin, tax, endings), duration(max_age)
        delivery = read_price("your shipping", None if own_shipping == "" else own_shipping)
        with self._market(shop, words, rivals, filters) as market, collector_paused():
            rows = position(market, rules, age, shipping, delivery.amount if delivery else None)
            return import_rows(market, rows, platform.lower()) if platform else rows

    def undercut(
        self,
        shop: str,
        words: str | None = None,
        *,
        max_age: str | timedelta = "7d",
        shipping: bool = True,
        rivals: str | Iterable[str] | None = None,
        **filters: Any,
    ) -> Rows:
        """Your shop's offers that a rival sells for less, each with its lowest rival, as `position` finds it."""
        with self._market(shop, words, rivals, filters) as market:
            return undercut(market, duration(max_age), shipping)

    def sales(self, words: str | None = None, *, verdict: str | Iterable[str] | None = None, **filters: Any) -> Rows:
        """Each offer with an old price, its `prior_lowest` and a `verdict`: real, overstated, false or unknown."""
        with self._selection(words, filters) as selection:
            return sales(selection, listed(verdict))

    def price_levels(
        self, words: str | None = None, *, since: When | None = None, currency: str | None = None, **filters: Any
    ) -> Rows:
        """Rows of shop, at, level and products. A level of 95 is 5% below other shops' prices for the same products.

        Without `currency`, a price is compared only with prices in its own currency.
        """
        from webominer.analysis.pricing.levels import price_levels

        self.match()
        with self._selection(words, filters | {"include_gone": True, "currency": currency}) as selection:
            return price_levels(selection, moment(since) if since else None)

    def price_index(
        self,
        shop: str,
        words: str | None = None,
        *,
        by: str | Iterable[str] = (),
        depth: int | None = None,
        since: When | None = None,
        rivals: str | Iterable[str] | None = None,
        **filters: Any,
    ) -> Rows:
        """Your shop's prices where each `rival` asks 100 for the same products: now, or over time.

        `by` takes "category", and one of day, week, month, quarter and year.
        """
        from webominer.analysis.pricing.levels import price_index

        with self._market(shop, words, rivals, filters | {"include_gone": True}) as market:
            return price_index(market, split(by), depth, moment(since) if since else None)

    def under_minimum(
        self, shop: str, words: str | None = None, *, rivals: str | Iterable[str] | None = None, **filters: Any
    ) -> Rows:
        """Rivals' offers below the minimum advertised prices in your catalogue, and `since` when."""
        with self._market(shop, words, rivals, filters) as market:
            return under_minimum(market)

    def missing_products(
        self,
        shop: str,
        words: str | None = None,
        *,
        rivals: str | Iterable[str] | None = None,
        limit: int | None = None,
        offset: int = 0,
        **filters: Any,
    ) -> Rows:
        """The products that rivals sell and your shop does not, those in most shops first."""
        self.match()
        if all(filters.get(name) is None for name in ("currency", "min_price", "max_price")):
            filters["currency"] = self._common_currency(words)
        with self._selection(words, filters | {"shop": rivals}) as selection:
            return missing_products(selection, shops.require(selection.connection, shop), limit, offset)

    def first_movers(
        self,
        words: str | None = None,
        *,
        involving: str | None = None,
        within_days: int = 7,
        since: When | None = None,
        **filters: Any,
    ) -> Rows:
        """For cuts and for rises, how often each `follower` moved a price within so many days after a `leader`."""
        self.match()
        with self._selection(words, filters | {"include_gone": True}, since) as selection:
            return first_movers(selection, within_days, involving)

    def product_prices(self, offer_id: int, *, since: When | None = None, currency: str | None = None) -> Row:
        """One product, by any of its offers: `offers` as in `compare`, the `cheapest`, and a price `series` for each.

        `now`, `lowest`, `highest` and `usual` are before shipping, in `currency`: by default that of most offers.
        """
        product: Row = {"product_id": self.product_id(offer_id), "include_gone": True}
        offers = sorted(self.search(None, **product), key=lambda row: (row["offer_id"] != offer_id, row["offer_id"]))
        currencies = [row["currency"] for row in offers if not row["gone"]] or [row["currency"] for row in offers]
        with self._read() as connection:
            currency = currency.strip().upper() if currency else commonest(connection, currencies)
        with self._selection(None, product | {"currency": currency}) as selection:
            return product_prices(selection, currency, moment(since) if since else None)

    def _common_currency(self, words: str | None = None, **filters: Any) -> str | None:
        """The currency in which to compare these offers' products, if some have prices in several."""
        offer_ids = self._offer_ids(words, **filters)[0] if words or filters else None
        with self._read() as connection:
            return common_currency(connection, offer_ids)

    @contextmanager
    def _market(
        self, shop: str, words: str | None, rivals: str | Iterable[str] | None, filters: Row
    ) -> Iterator[Market]:
        chosen = Filters.of(words, filters | {"shop": rivals})
        self.match()
        behind = self._update(locations=bool(chosen.near))
        with self._read() as connection:
            market = Market(connection, shop, chosen)
            if behind:
                market.own.warn(behind)
            yield market
