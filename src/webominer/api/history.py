"""Prices over time."""

from webominer.api.base import WarehouseBase


class History(WarehouseBase):
    pass
