"""Filling a warehouse with invented offers."""

from decimal import Decimal

from webominer import Product

BLACK = "Aurelo Hush AH700B Wireless Headphones Black"
MONITOR = 'Norvane Desk ND1710 17" LCD Monitor'
GTIN = "9520041032880"


def stock(warehouse, shop, *listed, at="2025-01-01"):
    """Store titles or dicts of fields as the shop's catalogue, and return their offer ids."""
    fields = [each if isinstance(each, dict) else {"title": each} for each in listed]
    defaults = {"price": Decimal(100), "currency": "USD"}
    products = [Product(**defaults | {"sku": f"{shop}{number}"} | each) for number, each in enumerate(fields)]
    warehouse.load_products(products, shop=shop, at=at)
    ids = {row["sku"]: row["offer_id"] for row in warehouse.sql("SELECT sku, offer_id FROM product")}
    return [ids[product.sku] for product in products]


def groups(warehouse):
    found = {}
    for row in warehouse.matches():
        found.setdefault(row["product_id"], set()).add(row["offer_id"])
    return sorted(found.values(), key=min)
