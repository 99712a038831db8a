"""Catalogues, feeds and price histories, as spreadsheets, shop systems and ERP systems write them."""

from webominer.sources.catalogue.options import FIELDS, Options

__all__ = ["FIELDS", "Options"]
