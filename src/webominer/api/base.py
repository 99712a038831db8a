"""What every group of methods shares."""


class WarehouseBase:
    pass
