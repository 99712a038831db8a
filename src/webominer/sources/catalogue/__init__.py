"""Catalogues, feeds and price histories, as spreadsheets, shop systems and ERP systems write them."""

from webominer.sources.catalogue.options import FIELDS, Options
from webominer.sources.kinds import is_catalogue

__all__ = ["FIELDS", "Options", "is_catalogue"]
