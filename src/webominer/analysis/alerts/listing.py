"""Watches and their events, as rows."""

from collections import defaultdict

from sqlalchemy import ColumnElement, Connection, and_, exists, func, or_, select

from webominer.analysis.alerts import watches
from webominer.output.rows import Rows
from webominer.warehouse.schema.alerts import alert, unsent_message, watch, watch_address
from webominer.warehouse.schema.core import change, company, offer, period

WATCH_COLUMNS = (
    *("watch_id", "name", "search", "condition", "notify", "alerts", "unsent", "checked_at", "problem"),
    *("paused", "condition_kind", "condition_value"),
)


def is_standing() -> ColumnElement[bool]:
    """Whether the history still bears an event out. One whose change or price turns out to be false is withdrawn."""
    has_change = exists().where(
        change.c.offer_id == alert.c.offer_id, change.c.at == alert.c.changed_at, change.c.kind == alert.c.change_kind
    )
    has_price = exists().where(
        period.c.offer_id == alert.c.offer_id,
        period.c.valid_from <= alert.c.changed_at,
        or_(period.c.valid_to.is_(None), period.c.valid_to > alert.c.changed_at),
        period.c.price == alert.c.price,
        period.c.flag.is_distinct_from("audit"),
    )
    is_about_stock = alert.c.watch_id.in_(
        select(watch.c.id).where(watch.c.condition == "back_in_stock").correlate(None)
    )
    is_borne_out = and_(or_(alert.c.change_kind.is_(None), has_change), or_(is_about_stock, has_price))
    return or_(alert.c.changed_at.is_(None), is_borne_out)


def watch_rows(connection: Connection) -> Rows:
    standing = select(alert.c.watch_id, func.count()).where(is_standing()).group_by(alert.c.watch_id)
    counts = dict(connection.execute(standing).all())
    services, unsent, errors = defaultdict(list), defaultdict[int, int](int), {}
    waiting = select(watch_address, func.count(unsent_message.c.id).label("n"), func.max(unsent_message.c.error))
    waiting = waiting.outerjoin(unsent_message).group_by(*watch_address.c).order_by(watch_address.c.id)
    for row in connection.execute(waiting):
        services[row.watch_id].append(row.service)
        unsent[row.watch_id] += row.n
        if row[-1]:
            errors[row.watch_id] = f"{row.service}: {row[-1]}"
    rows = [
        {
            "watch_id": each.id,
            "name": each.name,
            "search": each.search,
            "condition": each.condition.describe(each.search.get("currency") or each.currency),
            "notify": services[each.id],
            "alerts": counts.get(each.id, 0),
            "unsent": unsent[each.id],
            "checked_at": each.checked_at,
            "problem": each.missing or each.problem or errors.get(each.id),
            "paused": each.paused,
            "condition_kind": each.condition.kind,
            "condition_value": each.condition.value,
        }
        for each in watches.saved(connection)
    ]
    return Rows(rows, WATCH_COLUMNS)


def event_rows(connection: Connection, *tests: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> Rows:
    """The newest first."""
    query = select(
        *alert.c["at", "watch_id"],
        watch.c.name.label("watch"),
        company.c.name.label("shop"),
        offer.c.title,
        *alert.c["price", "currency", "event", "offer_id"],
        *offer.c["url", "image", "sku"],
        *alert.c["id", "previous_price", "own_sku"],
    ).select_from(alert.join(watch).join(offer).join(company))
    query = query.where(is_standing(), *tests).order_by(alert.c.id.desc()).limit(limit).offset(offset)
    return Rows(map(dict, connection.execute(query).mappings()), query.selected_columns.keys())
