"""Which currency to show prices in, when they come in several."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Select, select

from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import offer_match

SAMPLED_OFFERS = 1000


def commonest(currencies: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, currencies))
    return max(counts, key=counts.__getitem__, default=None)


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
    return commonest(code for codes in products.values() if len(set(codes)) > 1 for code in codes)
