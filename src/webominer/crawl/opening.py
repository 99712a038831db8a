"""A warehouse, however the caller names it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from webominer.api.warehouse import Warehouse

WarehouseLike = Warehouse | str | os.PathLike[str]


@contextmanager
def opened(warehouse: WarehouseLike, create: bool = True) -> Iterator[Warehouse]:
    """One that the caller opened stays open."""
    if isinstance(warehouse, Warehouse):
        yield warehouse
    else:
        with Warehouse(warehouse, create=create) as store:
            yield store
