"""The schemas that shops' pages follow."""

from webominer.api.base import WarehouseBase


class Schemas(WarehouseBase):
    pass
