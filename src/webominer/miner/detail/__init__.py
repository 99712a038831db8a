"""Product pages: whether a page is one, and its own product."""

from webominer.miner.detail.reading import ProductPage, read_product_page

__all__ = ["ProductPage", "read_product_page"]
