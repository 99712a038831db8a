"""Looks at shops that are recent enough to cause events."""

from datetime import UTC, datetime, timedelta

START = datetime.now(UTC).replace(microsecond=0) - timedelta(days=6)


def look(warehouse, shop, day, *products):
    """Store one complete look at a shop, `day` days after START."""
    warehouse.load_products(products, shop=shop, at=START + timedelta(days=day))
