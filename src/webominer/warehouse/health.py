"""How far each shop's data can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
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
    "cut_short": "cut short",
    "over_limit": "cut short by a limit",
}


def shop_rows(connection: Connection, name: str | None) -> list[dict[str, Any]]:
    by_state = select(offer.c.company_id, offer.c.gone, func.count()).group_by(offer.c.company_id, offer.c.gone)
    offers = {(company_id, gone): count for company_id, gone, count in connection.execute(by_state)}
    spans = select(page.c.company_id, func.count(), func.min(page.c.at), func.max(page.c.at)).group_by(
        page.c.company_id
    )
    looks: dict[int, Sequence[Any]] = {company_id: span for company_id, *span in connection.execute(spans)}
    crawls: defaultdict[int, list[AnyRow]] = defaultdict(list)
    crawled = select(*crawl_target.c["company_id", "url", "status", "message", "active_at"])
    for crawl in connection.execute(crawled.order_by(crawl_target.c.active_at.desc())):
        crawls[crawl.company_id].append(crawl)
    verdicts = select(template_audit.c.company_id, func.min(template_audit.c.verdict)).group_by(
        template_audit.c.company_id
    )
    verified = {company_id: worst == "verified" for company_id, worst in connection.execute(verdicts)}
    chosen = [] if name is None else [company.c.id == shops.require(connection, name)]
    found = []
    for shop in connection.execute(
        select(company.c.id, company.c.name, company.c.host).where(*chosen).order_by(company.c.name)
    ).all():
        pages, first, last = looks.get(shop.id, (0, None, None))
        current, gone = (offers.get((shop.id, is_gone), 0) for is_gone in (False, True))
        health, note = _health(connection, shop.id, current, last, crawls[shop.id])
        counts = {"offers": current, "gone": gone, "pages": pages, "first_look": first, "last_look": last}
        found.append({"shop": shop.name, "host": shop.host, **counts, "health": health, "note": note})
        found[-1]["verified"] = verified.get(shop.id)
    return found


def _health(
    connection: Connection, company_id: int, offers: int, last: datetime | None, crawls: list[AnyRow]
) -> tuple[str, str | None]:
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
