"""Storing watches. A watch names shops and products by id, so that renaming or removing others cannot move it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from webominer.analysis.alerts.conditions import Condition
from webominer.analysis.matching.reports import product_of
from webominer.analysis.questions.filters import listed
from webominer.errors import UsageError, WebominerError
from webominer.warehouse import shops
from webominer.warehouse.schema.alerts import watch, watch_mark, watch_offer
from webominer.warehouse.schema.core import change
from webominer.warehouse.schema.matching import offer_match

REMOVED = "(removed)"


@dataclass(frozen=True, kw_only=True)
class Watch:
    """With today's names in place of the stored ids."""

    name: str
    search: dict[str, Any]
    condition: Condition
    currency: str | None = None
    """That of its price limits. It is settled once, so that loading other shops cannot change what a limit means."""
    id: int = 0
    started_at: datetime = datetime.max
    after_change_id: int = 0
    checks: int = 0
    checked_at: datetime | None = None
    paused: bool = False
    problem: str | None = None
    missing: str | None = None
    """Says so if what it watches has been removed."""

    @property
    def default_name(self) -> str:
        return f"{describe_search(self.search)} {self.condition.describe(self.search.get('currency'))}"


def checked_search(search: Mapping[str, Any]) -> dict[str, Any]:
    """The filters that are given, as JSON has them."""
    given = {name: value for name, value in search.items() if value is not None and value not in ("", [], ())}
    if wrong := sorted(given.keys() & {"as_of", "sort", "limit", "offset"}):
        raise UsageError(f"a watch follows every present offer that fits, so it takes no {wrong[0]}")
    for switch in ("on_sale", "include_gone"):
        if given.get(switch) is False:
            del given[switch]
    if "include_gone" in given:
        raise UsageError("a watch follows only offers that are still listed")
    plain = json.dumps(given, default=lambda value: list(value) if isinstance(value, Iterable) else str(value))
    return dict(json.loads(plain))


def describe_search(search: Mapping[str, Any]) -> str:
    parts = []
    for name, value in search.items():
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        label = name.removesuffix("_id").replace("_", " ")
        if isinstance(value, bool):
            parts.append(label if value else f"not {label}")
        elif name != "currency" or search.keys() & {"min_price", "max_price"}:
            parts.append(text if name in ("words", "brand", "category", "attributes") else f"{label} {text}")
    return ", ".join(parts) or "any offer"


def saved(connection: Connection) -> list[Watch]:
    names = shops.names(connection)
    members = select(*watch_offer.c["watch_id", "offer_id"])
    chosen_last = members.order_by(watch_offer.c.is_chosen, watch_offer.c.offer_id.desc())
    products: dict[int, int] = dict(connection.execute(chosen_last).all())
    return [_named(row, names, products.get(row.id)) for row in connection.execute(select(watch).order_by(watch.c.id))]


def find(connection: Connection, watch_id: int) -> Watch:
    found = next((each for each in saved(connection) if each.id == watch_id), None)
    if found is None:
        raise WebominerError(f"there is no watch {watch_id}; see the list of watches (`webominer watch`)")
    return found


def alike(connection: Connection, new: Watch) -> list[Watch]:
    """The saved watches that look for the same thing."""
    wanted = _meaning(connection, new)
    return [each for each in saved(connection) if not each.missing and _meaning(connection, each) == wanted]


def add(connection: Connection, new: Watch) -> int:
    values = _stored(connection, new) | _fresh_start(connection)
    added = insert(watch).values(name=new.name, created_at=values["started_at"], **values)
    id: int = connection.execute(added.returning(watch.c.id)).scalar_one()
    note_product(connection, id, new.search.get("product_id"))
    return id


def edit(connection: Connection, old: Watch, new: Watch) -> None:
    """A watch that now looks for something else starts anew. It keeps its past events."""
    values: dict[str, Any] = {"name": new.name, "checks": watch.c.checks + 1}
    if old.missing or _meaning(connection, old) != _meaning(connection, new):
        values |= _stored(connection, new) | _fresh_start(connection) | {"problem": None}
        connection.execute(delete(watch_mark).where(watch_mark.c.watch_id == old.id))
        note_product(connection, old.id, new.search.get("product_id"))
    connection.execute(update(watch).where(watch.c.id == old.id).values(values))


def pause(connection: Connection, old: Watch, paused: bool) -> None:
    if paused != old.paused:
        values = {"paused": paused, "checks": watch.c.checks + 1, **({} if paused else _fresh_start(connection))}
        connection.execute(update(watch).where(watch.c.id == old.id).values(values))


def remove(connection: Connection, watch_id: int) -> None:
    connection.execute(delete(watch).where(watch.c.id == find(connection, watch_id).id))


def note_problem(connection: Connection, watch_id: int, problem: str) -> None:
    connection.execute(update(watch).where(watch.c.id == watch_id).values(problem=problem))


def note_product(connection: Connection, watch_id: int, offer_id: int | None) -> None:
    """Keep all the offers of a watched product, so that the watch outlives the shop of the chosen one."""
    connection.execute(delete(watch_offer).where(watch_offer.c.watch_id == watch_id))
    if offer_id is not None:
        mates = select(offer_match.c.offer_id).where(offer_match.c.product_id == product_of(connection, offer_id))
        ids = {offer_id, *connection.scalars(mates)}
        rows = [{"watch_id": watch_id, "offer_id": id, "is_chosen": id == offer_id} for id in ids]
        connection.execute(insert(watch_offer), rows)


def _fresh_start(connection: Connection) -> dict[str, Any]:
    last = connection.scalar(select(func.max(change.c.id))) or 0
    return {"started_at": datetime.now(UTC).replace(microsecond=0), "after_change_id": last}


def _stored(connection: Connection, new: Watch) -> dict[str, Any]:
    search, condition = dict(new.search), new.condition
    if "shop" in search:
        ids = [shops.require(connection, name) for name in listed(search["shop"])]
        search["shop"] = ids[0] if ids and isinstance(search["shop"], str) else ids
    value = str(shops.require(connection, condition.value)) if condition.kind == "undercuts" else condition.value
    return {"search": search, "condition": condition.kind, "value": value, "currency": new.currency}


def _meaning(connection: Connection, each: Watch) -> object:
    stored = _stored(connection, each)
    search = {name: value if isinstance(value, list) else [value] for name, value in stored["search"].items()}
    if "product_id" in search:
        search["product_id"] = [product_of(connection, *search["product_id"])]
    filters = {name: sorted(str(value).casefold() for value in values) for name, values in search.items()}
    return filters, stored["condition"], float(stored["value"] or 0), each.currency


def _named(row: Any, names: Mapping[int, str], offer_id: int | None) -> Watch:
    search, value, missing = dict(row.search), row.value, None
    if (ids := search.get("shop")) not in (None, []):
        left = [names[id] for id in (ids if isinstance(ids, list) else [ids]) if id in names]
        search["shop"] = (left or [REMOVED]) if isinstance(ids, list) else next(iter(left), REMOVED)
        missing = None if left else "the shop that it watches has been removed"
    if row.condition == "undercuts":
        value = names.get(int(value), REMOVED)
        missing = missing if int(row.value) in names else "your own shop, with which it compares, has been removed"
    if "product_id" in search:
        search["product_id"] = offer_id or search["product_id"]
        missing = missing if offer_id else "every offer of the product that it watches has been removed"
    kept = ("id", "name", "currency", "started_at", "after_change_id", "checks", "checked_at", "paused", "problem")
    stored = {name: getattr(row, name) for name in kept}
    return Watch(search=search, condition=Condition(row.condition, value), missing=missing, **stored)
