"""Ready-made products, such as a user's own catalogue, as one page of a shop."""

from collections.abc import Iterable
from datetime import datetime

from webominer.errors import UsageError
from webominer.ingest.cleaning import clean, clean_product
from webominer.tuples import Product
from webominer.warehouse.identity.cards import showings
from webominer.warehouse.keys import digest, key
from webominer.warehouse.records import PageRecord

_LISTING = key("catalogue")


def as_page(products: Iterable[Product], shop: str, at: datetime, source: str, complete: bool) -> PageRecord:
    cleaned = [clean_product(product) for product in products]
    for number, product in enumerate(cleaned, 1):
        if not (product.title or product.sku or product.url):
            raise UsageError(f"product {number} has no title, SKU or address")
    return PageRecord(
        shop=clean(shop),
        at=at,
        source=clean(source),
        digest=digest(repr([(one, one.variants, one.specifications, one.reviews) for one in cleaned]).encode()),
        kind="list",
        address_key=_LISTING,
        listing_key=_LISTING,
        is_first=complete,
        products=cleaned,
        showings=showings(cleaned, "list", _LISTING),
    )
