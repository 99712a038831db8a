"""The user's shop and three rivals over 50 days."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from webominer import Product

TRAP = "<img src=x onerror=alert(1)> Toaster"
SECRETS = ("61.37", "88.13")
KETTLE = {"sku": "kettle", "title": "Tern Kettle K100", "gtin": "4006381333931"}
LAMP = {"sku": "lamp", "title": "Tern Lamp L200", "gtin": "5901234123457"}


def fill(warehouse):
    def look(shop, days_ago, *products):
        rows = [{"sku": row["title"], "currency": "EUR", "availability": "InStock"} | row for row in products]
        # A catalogue's markup is stripped as it is read, and a product's title is kept as it is.
        if shop != "mine":
            rows = [
                Product(**row | {it: Decimal(row[it]) for it in ("price", "old_price") if it in row}) for row in rows
            ]
        warehouse.load_products(rows, shop=shop, at=datetime.now(UTC) - timedelta(days=days_ago, minutes=1))

    fan, iron = {"title": "Fan", "price": 20}, {"title": "Iron", "price": 30}
    mixer, toaster = {"title": "Mixer", "price": 9}, {"title": TRAP, "price": 5, "url": "javascript:alert(1)"}
    for days_ago in (50, 1):
        look(
            "mine",
            days_ago,
            KETTLE | {"price": 90, "cost": "61.37", "min_advertised_price": "88.13"},
            LAMP | {"price": 52},
        )
    for days_ago in (50, 35, 20, 8):
        look("north", days_ago, KETTLE | {"price": 100}, LAMP | {"price": 50}, fan, iron, mixer)
    look(
        "north",
        4,
        KETTLE | {"price": 80},
        LAMP | {"price": 50},
        fan,
        iron,
        mixer | {"price": 8, "availability": "OutOfStock"},
    )
    sold_out = fan | {"availability": "OutOfStock"}
    look("north", 1, KETTLE | {"price": 75}, LAMP | {"price": 55, "old_price": 70}, sold_out, mixer, toaster)
    look("old", 40, KETTLE | {"price": 10})
    look("late", 2, {"title": "Radio", "price": 40})
    return warehouse
