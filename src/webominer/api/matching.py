"""Linking offers across shops."""

from webominer.api.base import WarehouseBase


class Matching(WarehouseBase):
    pass
