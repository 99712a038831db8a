"""Each shop's lowest competing price for each shared product, at a series of moments."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, Connection, Text, case, cast, func, select

from webominer.analysis.questions.selection import Query
from webominer.analysis.rates.conversion import Conversion
from webominer.warehouse.competition import STALE_AFTER, competed
from webominer.warehouse.money import PLACES
from webominer.warehouse.schema.core import company, offer, page, period
from webominer.warehouse.schema.matching import offer_match
from webominer.warehouse.sql_times import epoch_seconds

Integers = NDArray[np.int64]

_NEVER = 2**62


class Prices(NamedTuple):
    """At one moment, one entry for each product, currency and shop."""

    group: Integers
    """Equal for prices that can be compared: those of one product, in one currency."""
    product: Integers
    shop: Integers
    log_price: NDArray[np.float64]


class PriceGrid:
    def __init__(self, connection: Connection, offer_ids: Query | None, conversion: Conversion | None) -> None:
        """Holds the products of these offers, or all, that have several offers."""
        self._connection, self._conversion = connection, conversion
        shared = select(offer_match.c.product_id).group_by(offer_match.c.product_id).having(func.count() > 1)
        if offer_ids is not None:
            chosen = select(offer_match.c.product_id).where(offer_match.c.offer_id.in_(offer_ids))
            shared = shared.where(offer_match.c.product_id.in_(chosen.correlate(None)))
        members = select().select_from(offer_match.join(offer, offer.c.id == offer_match.c.offer_id))
        self._members = members.where(offer_match.c.product_id.in_(shared.correlate(None)))
        seen = [epoch_seconds(offer.c.first_seen), epoch_seconds(offer.c.last_seen)]
        found = _arrays(connection, self._members, offer.c.id, offer_match.c.product_id, offer.c.company_id, *seen)
        self._ids, self._products, self._shops, first, self._last_seen = np.array(found)[:, np.argsort(found[0])]
        self.span = (_time(first.min()), _time(self._last_seen.max())) if len(first) else None
        """From the first to the last observation of these offers."""
        priced = self._members.with_only_columns(offer.c.currency).where(offer.c.price.is_not(None))
        self.currencies: list[str | None] = list(connection.scalars(priced.distinct()))

    def at(self, moments: Sequence[datetime], own_shop: int | None = None) -> Iterator[Prices]:
        """The user's own prices hold until the user changes them, so they do not become stale."""
        if not moments:
            return
        offers, starts, ends, amounts, codes, currencies = self._periods(moments[0])
        shops, last_seen = self._shops[offers], self._last_seen[offers]
        product_ids, products = np.unique(self._products, return_inverse=True)
        products, width = products[offers], int(self._shops.max()) + 1
        groups = products if self._conversion else products * len(currencies) + codes
        cells, cell_of = np.unique(groups * width + shops, return_inverse=True)
        cell_product = np.zeros(len(cells), np.int64)
        cell_product[cell_of] = product_ids[products]
        logs, stale = np.log(amounts), STALE_AFTER.total_seconds()
        ends = np.where((ends == _NEVER) & (shops != own_shop), last_seen + stale, ends)
        for moment in moments:
            held = np.flatnonzero((starts <= moment.timestamp()) & (ends > moment.timestamp()))
            seen, of = np.minimum(last_seen[held], self._last_looks(moment, width)[shops[held]]), products[held]
            freshest = np.zeros(len(product_ids), np.int64)
            np.maximum.at(freshest, of, seen)
            held = held[(seen + stale > freshest[of]) | (shops[held] == own_shop)]
            lowest = np.full(len(cells), np.inf)
            np.minimum.at(lowest, cell_of[held], logs[held] + self._log_rates(currencies, codes[held], moment))
            found = np.flatnonzero(np.isfinite(lowest))
            yield Prices(cells[found] // width, cell_product[found], cells[found] % width, lowest[found])

    def _periods(self, since: datetime) -> tuple[Integers, Integers, Integers, Integers, Integers, list[str]]:
        """The competing periods: their offers' places, starts, ends, prices and places in the list of currencies."""
        periods = self._members.join(period, period.c.offer_id == offer.c.id)
        periods = periods.where(period.c.valid_to.is_(None) | (period.c.valid_to > since), competed())
        named = select(period.c.currency).where(period.c.currency.is_not(None)).distinct()
        currencies = list(self._connection.scalars(named)) or [""]
        ids, starts, ends, amounts, codes = _arrays(
            self._connection,
            periods.where(period.c.currency.is_not(None)),
            offer.c.id,
            epoch_seconds(period.c.valid_from),
            func.coalesce(epoch_seconds(period.c.valid_to), _NEVER),
            cast(func.round(period.c.price * 10**PLACES), BigInteger),
            case({code: place for place, code in enumerate(currencies)}, value=period.c.currency),
        )
        return np.searchsorted(self._ids, ids), starts, ends, amounts, codes, currencies

    def _last_looks(self, moment: datetime, width: int) -> Integers:
        latest = select(func.max(page.c.at)).where(
            page.c.company_id == company.c.id, page.c.at < moment + timedelta(seconds=1)
        )
        looks = np.full(width, int(moment.timestamp()))
        for id, at in self._connection.execute(select(company.c.id, latest.scalar_subquery())):
            if at and id < width:
                looks[id] = at.timestamp()
        return looks

    def _log_rates(self, currencies: list[str], codes: Integers, moment: datetime) -> Any:
        if not self._conversion:
            return 0
        rates = np.full(len(currencies), np.inf)
        for code in np.flatnonzero(np.bincount(codes)):
            rates[code] = self._conversion.factor(currencies[code], moment.date()) or np.inf
        return np.log(rates)[codes]


def _arrays(connection: Connection, query: Query, *columns: ColumnElement[Any]) -> list[Integers]:
    """Columns of whole numbers. One string for each is several times quicker to fetch than rows."""
    joined = query.with_only_columns(*(func.aggregate_strings(cast(column, Text), " ") for column in columns))
    return [np.fromstring(text or "", np.int64, sep=" ") for text in connection.execute(joined).one()]


def _time(seconds: Any) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
