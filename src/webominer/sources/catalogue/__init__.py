"""A user's own catalogue, from a CSV or xlsx file as a spreadsheet or a shop system saves it."""

from webominer.sources.catalogue.products import is_catalogue, read_catalogue

__all__ = ["is_catalogue", "read_catalogue"]
