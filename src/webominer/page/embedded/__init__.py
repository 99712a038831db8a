"""Data that a page carries for machines: JSON-LD, microdata, RDFa, Open Graph and the state of its scripts."""

from webominer.page.embedded.data import EmbeddedData
from webominer.page.embedded.item import Item

__all__ = ["EmbeddedData", "Item"]
