"""What the user has chosen in the browser. It is kept in the warehouse, so it outlasts the server."""

import json
from typing import Any

from sqlalchemy import select

from webominer.analysis import settings
from webominer.api.warehouse import Warehouse
from webominer.warehouse import shops
from webominer.warehouse.schema.catalogues import own_offer
from webominer.warehouse.schema.core import company, offer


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

    def own_shop(self) -> str | None:
        """The shop that the user chose as their own, or else the first whose catalogue has costs."""
        chosen = select(company.c.name).where(company.c.id == self.get("own_shop"))
        costed = select(company.c.name).select_from(own_offer.join(offer).join(company))
        costed = costed.where(own_offer.c.cost.is_not(None))
        with self._warehouse._read() as connection:
            name: str | None = connection.scalar(chosen) or connection.scalar(costed.order_by(offer.c.id).limit(1))
        return name

    def choose_own_shop(self, shop: str) -> None:
        self.put("own_shop", self.shop_id(shop))
