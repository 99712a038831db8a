"""What every group of methods shares."""

import os
from contextlib import AbstractContextManager
from typing import Self

from sqlalchemy import Connection

from webominer.warehouse.database import Database


class WarehouseBase:
    def __init__(self, path_or_url: str | os.PathLike[str] | None = None, *, create: bool = True) -> None:
        """Open a SQLite file or a `postgresql://` address: by default `$WEBOMINER_DB`, else webominer.db.

        A missing file is made, unless `create` is false. An older warehouse is upgraded. Threads may share the object.
        """
        if path_or_url is None:
            path_or_url = os.environ.get("WEBOMINER_DB") or "webominer.db"
        self._database = Database(path_or_url, create=create)

    def close(self) -> None:
        """Release the connections."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Warehouse({self._database.name!r})"

    def _read(self) -> AbstractContextManager[Connection]:
        return self._database.read()

    def _write(self) -> AbstractContextManager[Connection]:
        return self._database.write()
