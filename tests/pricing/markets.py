"""Small markets whose answers can be worked out by hand."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from webominer import Product
from webominer.warehouse.schema.catalogues import own_offer

NOW = datetime.now(UTC).replace(microsecond=0)

_AMOUNTS = ("price", "old_price", "shipping")


def item(number, price, currency="USD", **fields):
    """An offer of product `number`, which a GTIN matches across shops."""
    digits = f"952{number:09}"
    check = -sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10
    fields = {"title": f"Veltra K{number}00 kettle", "sku": f"K{number}", "price": price, **fields}
    fields |= {name: Decimal(str(fields[name])) for name in _AMOUNTS if fields.get(name) is not None}
    return Product(currency=currency, gtin=f"{digits}{check}", **fields)


def look(warehouse, shop, *items, days_ago=0):
    warehouse.load_products(items, shop=shop, at=NOW - timedelta(days=days_ago))


def set_own(warehouse, shop, **by_sku):
    """Give the shop's offers what only a catalogue says, such as `K1={"cost": 60}`."""
    ids = {row["sku"]: row["offer_id"] for row in warehouse.search(shop=shop)}
    with warehouse._write() as connection:
        for sku, fields in by_sku.items():
            connection.execute(own_offer.delete().where(own_offer.c.offer_id == ids[sku]))
            connection.execute(own_offer.insert().values(offer_id=ids[sku], at=NOW, **fields))


def table(rows, *names):
    """The rows' values, with amounts as floats."""
    return [tuple(float(row[it]) if isinstance(row[it], Decimal) else row[it] for it in names) for row in rows]
