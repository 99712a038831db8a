"""Searching and comparing."""

from webominer.api.base import WarehouseBase


class Questions(WarehouseBase):
    pass
