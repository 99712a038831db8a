"""The offers that undercut a shop."""

from collections.abc import Set

from sqlalchemy import Connection, select

from webominer.analysis.alerts.conditions import Offer
from webominer.warehouse import shops
from webominer.warehouse.schema.core import company, offer
from webominer.warehouse.schema.matching import offer_match


def rivals(connection: Connection, shop: str, wanted: Set[int]) -> list[Offer]:
    """Each such offer once, with the own offer that it undercuts, if either of the two is wanted.

    Unlike `Warehouse.undercut`, not only the cheapest: one that is outbid for a while must not be told of again.
    """
    own, own_match, company_id = offer.alias("own"), offer_match.alias("own_match"), shops.require(connection, shop)
    query = (
        select(
            offer.c.id.label("offer_id"), company.c.name.label("shop"), *offer.c["title", "price", "currency", "url"]
        )
        .add_columns(*(own.c[name].label(f"own_{name}") for name in ("id", "title", "price")))
        .join_from(own, own_match, own_match.c.offer_id == own.c.id)
        .join(offer_match, offer_match.c.product_id == own_match.c.product_id)
        .join(offer, offer.c.id == offer_match.c.offer_id)
        .join(company, company.c.id == offer.c.company_id)
        .where(own.c.company_id == company_id, ~own.c.gone, own.c.flag.is_(None))
        .where(offer.c.company_id != company_id, ~offer.c.gone, offer.c.flag.is_(None))
        .where(offer.c.currency == own.c.currency, offer.c.price < own.c.price)
        .where(offer.c.availability.is_distinct_from("OutOfStock"), offer.c.price_is_from.is_not(True))
        .order_by(own_match.c.product_id, offer.c.price, own.c.price.desc())
    )
    rows = connection.execute(query)
    return list(
        {row.offer_id: row._asdict() for row in rows if row.offer_id in wanted or row.own_id in wanted}.values()
    )
