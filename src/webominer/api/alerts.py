"""Saved searches that send a message."""

from webominer.api.base import WarehouseBase


class Alerts(WarehouseBase):
    pass
