"""Saved searches, as they are stored and listed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from webominer.analysis.alerts.conditions import Condition
from webominer.errors import WebominerError
from webominer.warehouse.schema.alerts import alert, unsent_message, watch, watch_address
from webominer.warehouse.schema.core import company, offer


@dataclass(frozen=True)
class Watch:
    id: int
    name: str
    search: Mapping[str, Any]
    condition: Condition
    checks: int = 0


def add(
    connection: Connection, name: str, search: Mapping[str, Any], condition: Condition, services: Mapping[str, str]
) -> Watch:
    now = datetime.now(UTC).replace(microsecond=0)
    new = insert(watch).values(
        name=name, search=search, condition=condition.kind, value=condition.value, created_at=now
    )
    id = connection.execute(new.returning(watch.c.id)).scalar_one()
    for address, service in services.items():
        connection.execute(insert(watch_address).values(watch_id=id, address=address, service=service))
    return Watch(id, name, search, condition)


def remove(connection: Connection, watch_id: int) -> None:
    connection.execute(delete(watch).where(watch.c.id == find(connection, watch_id).id))


def saved(connection: Connection) -> list[Watch]:
    rows = connection.execute(select(watch).order_by(watch.c.id))
    return [Watch(row.id, row.name, row.search, Condition(row.condition, row.value), row.checks) for row in rows]


def find(connection: Connection, watch_id: int) -> Watch:
    found = next((each for each in saved(connection) if each.id == watch_id), None)
    if found is None:
        raise WebominerError(f"there is no watch {watch_id}; `webominer watch` lists them")
    return found


def addresses(connection: Connection, watch_id: int) -> dict[str, str]:
    """Each address of a watch, with the name that may be shown for it."""
    rows = connection.execute(select(watch_address).where(watch_address.c.watch_id == watch_id))
    return {row.address: row.service for row in rows}


def note_problem(connection: Connection, watch_id: int, problem: str) -> None:
    connection.execute(update(watch).where(watch.c.id == watch_id).values(problem=problem))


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


def listing(connection: Connection) -> list[dict[str, Any]]:
    counts = dict(connection.execute(select(alert.c.watch_id, func.count()).group_by(alert.c.watch_id)).all())
    services, unsent, errors = defaultdict(list), defaultdict[int, int](int), {}
    waiting = select(watch_address, func.count(unsent_message.c.id).label("n"), func.max(unsent_message.c.error))
    waiting = waiting.outerjoin(unsent_message).group_by(*watch_address.c).order_by(watch_address.c.id)
    for row in connection.execute(waiting):
        services[row.watch_id].append(row.service)
        unsent[row.watch_id] += row.n
        if row[-1]:
            errors[row.watch_id] = f"{row.service}: {row[-1]}"
    return [
        {
            "watch_id": row.id,
            "name": row.name,
            "search": row.search,
            "condition": Condition(row.condition, row.value).describe(row.search.get("currency")),
            "notify": services[row.id],
            "alerts": counts.get(row.id, 0),
            "unsent": unsent[row.id],
            "checked_at": row.checked_at,
            "problem": row.problem or errors.get(row.id),
        }
        for row in connection.execute(select(watch).order_by(watch.c.id))
    ]


def told(connection: Connection, watch_id: int | None, limit: int | None, offset: int) -> list[dict[str, Any]]:
    rows = select(
        *alert.c["at", "watch_id"],
        watch.c.name.label("watch"),
        company.c.name.label("shop"),
        offer.c.title,
        *alert.c["price", "currency", "event", "offer_id"],
        *offer.c["url", "image"],
    ).select_from(alert.join(watch).join(offer).join(company))
    if watch_id is not None:
        rows = rows.where(alert.c.watch_id == watch_id)
    newest_first = rows.order_by(alert.c.id.desc()).limit(limit).offset(offset)
    return [dict(row) for row in connection.execute(newest_first).mappings()]
