"""Which currency to use when the user names none."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, func, select

from webominer.analysis.amounts import Typed
from webominer.analysis.rates.lookup import Rates
from webominer.errors import UsageError
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import offer_match

CONVERT = "choose a currency to convert them (`--currency`)"
NAME_A_CURRENCY = "load that shop's file again and name its currency (`load --currency`)"

SAMPLED_OFFERS = 1000


def named(currencies: Iterable[str | None]) -> str:
    return ", ".join(sorted({code or "unknown" for code in currencies}))


def by_frequency(connection: Connection) -> list[str]:
    """The currencies of the current prices. The first is the warehouse's main currency."""
    query = select(offer.c.currency).where(~offer.c.gone, offer.c.price.is_not(None), offer.c.currency.is_not(None))
    return list(connection.scalars(query.group_by(offer.c.currency).order_by(func.count().desc(), offer.c.currency)))


def limit_currency(
    connection: Connection, limits: Sequence[Typed], offered: Collection[str | None], chosen: str | None
) -> tuple[str | None, str | None]:
    """The currency of price limits on offers in the `offered` currencies, and a remark if it had to be assumed."""
    signs = [limit.currencies for limit in limits if limit.currencies]
    if chosen:
        signs.append((chosen.strip().upper(),))
    meant = [code for code in signs[0] if all(code in sign for sign in signs)] if signs else []
    if signs and not meant:
        raise UsageError(f"the amounts and the currency disagree: {named(sign[0] for sign in signs)}")
    if len(meant) == 1:
        return meant[0], None
    if set(offered) == {None} and not meant:
        return None, None
    known = by_frequency(connection)
    only = [code for code in offered if code] if len(offered) == 1 else []
    candidates = [*only, *known, *sorted(filter(None, offered)), *meant]
    currency = next((code for code in candidates if not meant or code in meant), None)
    if currency is None or {*known[:1], *offered} <= {currency}:
        return currency, None
    why = "the currency of these offers" if [currency] == only else "the warehouse's main currency"
    why = "the likeliest meaning of its sign" if meant and [currency] != only else why
    return currency, f"the price limit is taken to be in {currency}, {why}; you can choose another (`--currency`)"


def commonest(connection: Connection, currencies: Iterable[str | None]) -> str | None:
    """Of those to which most of the prices can be converted."""
    counts = Counter(filter(None, currencies))
    if len(counts) < 2:
        return next(iter(counts), None)
    rates, today = Rates(connection), datetime.now(UTC).date()

    def reach(target: str) -> tuple[int, int]:
        convertible = (code for code in counts if code == target or rates.between(code, target, today))
        return sum(counts[code] for code in convertible), counts[target]

    return max(counts, key=reach)


def common_currency(connection: Connection, offer_ids: Select[Any] | None) -> str | None:
    """The commonest among the products that are priced in several, judged on a sample; None if there are none."""
    sample = select(offer_match.c.product_id).where(offer_match.c.score.is_not(None))
    if offer_ids is not None:
        sample = sample.where(offer_match.c.offer_id.in_(offer_ids))
    sample = sample.order_by(offer_match.c.offer_id).limit(SAMPLED_OFFERS).correlate(None)
    rows = select(offer_match.c.product_id, offer.c.currency).join(offer, offer.c.id == offer_match.c.offer_id)
    rows = rows.where(offer_match.c.product_id.in_(sample), ~offer.c.gone, offer.c.currency.is_not(None))
    products = defaultdict(list)
    for product_id, currency in connection.execute(rows.order_by(offer_match.c.product_id, offer.c.id)):
        products[product_id].append(currency)
    return commonest(connection, (code for codes in products.values() if len(set(codes)) > 1 for code in codes))
