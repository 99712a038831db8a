"""How the warehouse divides a product's fields."""

TERMS = ("price", "currency", "old_price", "price_is_from", "unit_price", "unit", "shipping", "availability")
"""The terms of sale, which have a history."""

DESCRIPTORS = ("title", "url", "image", "brand", "sku", "mpn", "gtin", "description", "seller", "condition")
"""The fields of which an offer keeps only the latest value."""
