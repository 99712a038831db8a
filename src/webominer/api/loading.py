"""Storing pages, and managing shops."""

from webominer.api.base import WarehouseBase


class Loading(WarehouseBase):
    pass
