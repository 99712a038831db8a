"""How far each shop's data can be trusted."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from webominer.warehouse import shops
from webominer.warehouse.history.flags import flag_notes
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.rows import AnyRow
from webominer.warehouse.schema.core import company, offer, page
from webominer.warehouse.schema.crawl import crawl_target
from webominer.warehouse.schema.history import template_audit

STALE = timedelta(days=30)

_MOST_WARNINGS = 5
_SILENT = timedelta(minutes=20)  # a running crawl that stores nothing for this long has been killed
_CRAWL_TROUBLES = {
    "failed": "the last crawl failed",
    "partial": "the last crawl missed some pages",
    "stopped": "the last crawl was stopped before its end",
}
_FAILURES = {
    "empty": "empty",
    "bot_check": "a bot check",
    "needs_browser": "in need of a browser",
    "maintenance": "a maintenance notice",
    "cut_short": "cut short",
    "over_limit": "cut short by a limit",
}


SHOP_COLUMNS = ("shop", "host", "offers", "gone", "pages", "first_look", "last_look", "health", "note", "verified")


def shop_rows(connection: Connection, company_ids: list[int] | None) -> list[dict[str, Any]]:
    chosen = [] if company_ids is None else [company.c.id.in_(company_ids)]
    found = connection.execute(select(*company.c["id", "name", "host"]).where(*chosen).order_by(company.c.name))
    return [_shop_row(connection, *shop) for shop in found.all()]


def _shop_row(connection: Connection, id: int, name: str, host: str | None) -> dict[str, Any]:
    by_state = select(offer.c.gone, func.count()).where(offer.c.company_id == id).group_by(offer.c.gone)
    offers = dict(connection.execute(by_state).all())
    span = connection.execute(
        select(func.count(), func.min(page.c.at), func.max(page.c.at)).where(page.c.company_id == id)
    )
    verdicts = set(connection.scalars(select(template_audit.c.verdict).where(template_audit.c.company_id == id)))
    values = (name, host, offers.get(False, 0), offers.get(True, 0), *span.one(), *_health(connection, id))
    return dict(zip(SHOP_COLUMNS, (*values, verdicts == {"verified"} if verdicts else None), strict=True))


def missing_changes(connection: Connection, company_ids: list[int] | None) -> list[str]:
    """Warnings of the shops whose changes may be missing."""
    warnings = []
    for company_id, name in shops.names(connection).items():
        if company_ids is None or company_id in company_ids:
            health, note = _health(connection, company_id)
            if health in ("flagged", "failing"):
                warnings.append(f"{name} is {health}, so changes may be missing: {note}")
    more = len(warnings) - _MOST_WARNINGS
    return warnings[:_MOST_WARNINGS] + [f"so are {more:,} more shops; see `webominer shops`"] * (more > 0)


def _health(connection: Connection, company_id: int) -> tuple[str, str | None]:
    last = connection.scalar(select(func.max(page.c.at)).where(page.c.company_id == company_id))
    crawled = select(*crawl_target.c["url", "status", "message", "active_at"]).where(
        crawl_target.c.company_id == company_id
    )
    crawls = connection.execute(crawled.order_by(crawl_target.c.active_at.desc())).all()
    troubles = [(crawl.status, trouble) for crawl in crawls if (trouble := _trouble(crawl, named=len(crawls) > 1))]
    failed = [trouble for status, trouble in troubles if status == "failed"]
    if failed and len(failed) == len(crawls) and (last is None or crawls[0].active_at >= last):
        return "failing", failed[0]
    if last is None:
        return "empty", "no page is stored yet"
    if notes := flag_notes(connection, company_id):
        return "flagged", "; ".join(notes)
    query = select(page.c.address_key, page.c.products, page.c.failure, page.c.drifted).order_by(page.c.at)
    visit = connection.execute(query.where(page.c.company_id == company_id, page.c.at >= last - SAME_VISIT)).all()
    latest = list({one.address_key: one for one in visit}.values())
    failures = [one.failure for one in latest if one.failure and one.failure != "loads_more"]
    if 2 * len(failures) >= len(latest):
        cause = _FAILURES.get(failures[-1], failures[-1])
        if len(latest) == 1:
            return "failing", f"the last look's only page was {cause}"
        return "failing", f"{len(failures):,} of the last look's {len(latest):,} pages failed; the latest was {cause}"
    if not any(one.products for one in latest):
        offers = connection.scalar(select(offer.c.id).where(offer.c.company_id == company_id, ~offer.c.gone).limit(1))
        return "failing" if offers else "empty", "the last look found no products"
    if any(one.drifted for one in latest):
        return "drifted", "its layout changed; check a few prices"
    if troubles:
        more = f"; {len(troubles):,} of its {len(crawls):,} addresses were not read whole" * (len(troubles) > 1)
        return "partial", [*failed, troubles[0][1]][0] + more
    if (age := datetime.now(UTC) - last) > STALE:
        return "stale", f"last seen {age.days:,} days ago"
    return "ok", None


def _trouble(crawl: AnyRow, named: bool) -> str | None:
    is_abandoned = crawl.status == "running" and datetime.now(UTC) - crawl.active_at > _SILENT
    if (usual := _CRAWL_TROUBLES.get("stopped" if is_abandoned else crawl.status)) is None:
        return None
    message: str = crawl.message or usual
    return f"{crawl.url}: {message}" if named and crawl.url not in message else message
