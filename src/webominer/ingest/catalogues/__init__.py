"""From catalogues to the warehouse. Their prices are stated, so nothing is extracted."""

from webominer.ingest.catalogues.loader import CatalogueLoader, store_feed, store_products

__all__ = ["CatalogueLoader", "store_feed", "store_products"]
