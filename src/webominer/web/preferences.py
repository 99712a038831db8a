"""What the user has chosen in the browser. It is kept in the warehouse, so it outlasts the server."""

import json
from typing import Any

from webominer.analysis import settings
from webominer.api.warehouse import Warehouse
from webominer.warehouse import shops


class Preferences:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def get(self, name: str) -> Any:
        with self._warehouse._read() as connection:
            return json.loads(settings.get(connection, f"web.{name}") or "null")

    def put(self, name: str, value: object) -> None:
        with self._warehouse._write() as connection:
            settings.put(connection, f"web.{name}", json.dumps(value))

    def shop_id(self, shop: str) -> int:
        with self._warehouse._read() as connection:
            return shops.require(connection, shop)
