"""Completing a product from another reading of it."""

from collections.abc import Iterable

from webominer.tuples import Product


def fill_missing(product: Product, source: Product, fields: Iterable[str]) -> None:
    for name in fields:
        if getattr(product, name) is None:
            setattr(product, name, getattr(source, name))
