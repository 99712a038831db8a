"""Patterns in the warehouse."""

from webominer.api.base import WarehouseBase


class Mining(WarehouseBase):
    pass
