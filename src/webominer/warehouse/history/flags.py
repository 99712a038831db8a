"""Why an offer's price is flagged, in words."""

from sqlalchemy import Connection, func, select

from webominer.warehouse.schema.core import offer

FLAGS = {
    "hundredfold": "jumped about a hundredfold",
    "doubtful": "may have been misread",
    "audit": "came from cards that the product pages contradict",
    "currency": "switched currency",
}

WAITING = ("hundredfold", "doubtful")
"""Under these flags an offer keeps its last price, until the new one is confirmed."""
NET = "net"
"""The price is without tax. That is no trouble, so it is not among the `FLAGS` that warnings count."""
BELIEVED = ("currency", NET)
"""The flags that cast no doubt on the price."""


def flag_notes(connection: Connection, company_id: int) -> list[str]:
    """A sentence for each flag that some of the shop's current offers have."""
    query = select(offer.c.flag, func.count().filter(~offer.c.gone)).where(
        offer.c.company_id == company_id, offer.c.flag.is_not(None), offer.c.flag != NET
    )
    return [
        f"{count:,} of its prices {FLAGS[flag]}" + " (unconfirmed: see `webominer doubts`)" * (flag in WAITING)
        for flag, count in connection.execute(query.group_by(offer.c.flag).order_by(offer.c.flag))
        if count
    ]
