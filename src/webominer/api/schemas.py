"""The schemas that shops' pages follow."""

from collections import Counter
from typing import Any

from sqlalchemy import select

from webominer.api.base import WarehouseBase
from webominer.output.rows import Rows
from webominer.warehouse import shops
from webominer.warehouse.schema.core import company


class Schemas(WarehouseBase):
    def schema(self, shop: str | None = None) -> Rows:
        """The product schema of one shop; or of each shop and then the integrated one, whose `shop` is None.

        A row has `shop`, `type`, `role`, `cardinality` ("1", "0..1", "1..*" or "0..*"), and the `records` and the
        `share` of the shop's cards that had the role. It comes from the automaton of the paths that its cards took.
        """
        from webominer.automata import cardinalities, learned
        from webominer.miner.seeds import seed

        order = seed("product").automaton.roles
        rows = []
        for name, paths in self._with_integrated(shop):
            found = cardinalities(learned("product", paths))
            for role in dict.fromkeys(role for role in [*order, *found] if role in found):
                records = sum(count for path, count in paths.items() if role in path.split())
                row = {"shop": name, "type": "product", "role": role, "cardinality": str(found[role])}
                rows.append(row | _support(records, paths))
        return Rows(rows, ("shop", "type", "role", "cardinality", "records", "share"))

    def schema_paths(self, shop: str | None = None) -> Rows:
        """The orders of roles behind `schema`, commonest first: `shop`, `path`, `records` and `share`."""
        rows = [
            {"shop": name, "path": path} | _support(records, paths)
            for name, paths in self._with_integrated(shop)
            for path, records in paths.most_common()
        ]
        return Rows(rows, ("shop", "path", "records", "share"))

    def _with_integrated(self, shop: str | None) -> list[tuple[str | None, Counter[str]]]:
        paths = self._paths_by_shop(shop)
        return [*paths.items(), *([] if shop else [(None, sum(paths.values(), Counter[str]()))])]

    def _paths_by_shop(self, shop: str | None) -> dict[str, Counter[str]]:
        from webominer.miner.wrapper import Wrapper

        query = select(company.c.name, company.c.wrapper).order_by(company.c.name)
        with self._read() as connection:
            if shop:
                query = query.where(company.c.id == shops.require(connection, shop))
            return {name: Wrapper.from_json(wrapper).paths for name, wrapper in connection.execute(query)}


def _support(records: int, paths: Counter[str]) -> dict[str, Any]:
    return {"records": records, "share": round(records / paths.total(), 3)}
