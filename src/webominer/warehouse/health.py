"""How far each shop's data can be trusted."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from webominer.warehouse import shops
from webominer.warehouse.history.flags import FLAGS
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.rows import AnyRow
from webominer.warehouse.schema.core import anomaly, company, offer, page
from webominer.warehouse.schema.crawl import crawl_target

STALE = timedelta(days=30)

_FAILURES = {
    "empty": "empty",
    "bot_check": "a bot check",
    "needs_browser": "in need of a browser",
    "cut_short": "cut short",
}


def shop_rows(connection: Connection, name: str | None) -> list[dict[str, Any]]:
    by_state = select(offer.c.company_id, offer.c.gone, func.count()).group_by(offer.c.company_id, offer.c.gone)
    offers = {(company_id, gone): count for company_id, gone, count in connection.execute(by_state)}
    spans = select(page.c.company_id, func.count(), func.min(page.c.at), func.max(page.c.at)).group_by(
        page.c.company_id
    )
    looks: dict[int, Sequence[Any]] = {company_id: span for company_id, *span in connection.execute(spans)}
    crawled = select(*(crawl_target.c[name] for name in ("company_id", "status", "message", "active_at")))
    crawls = {row.company_id: row for row in connection.execute(crawled.order_by(crawl_target.c.active_at))}
    chosen = [] if name is None else [company.c.id == shops.require(connection, name)]
    found = []
    for shop in connection.execute(
        select(company.c.id, company.c.name, company.c.host).where(*chosen).order_by(company.c.name)
    ).all():
        pages, first, last = looks.get(shop.id, (0, None, None))
        current, gone = (offers.get((shop.id, is_gone), 0) for is_gone in (False, True))
        health, note = _health(connection, shop.id, current, last, crawls.get(shop.id))
        counts = {"offers": current, "gone": gone, "pages": pages, "first_look": first, "last_look": last}
        found.append({"shop": shop.name, "host": shop.host, **counts, "health": health, "note": note})
    return found


def _health(
    connection: Connection, company_id: int, offers: int, last: datetime | None, crawl: AnyRow | None
) -> tuple[str, str | None]:
    if crawl and crawl.status == "failed" and (last is None or crawl.active_at >= last):
        return "failing", crawl.message or "the last crawl failed"
    if last is None:
        return "empty", "no page is stored yet"
    ever_flagged = select(anomaly.c.offer_id).where(anomaly.c.company_id == company_id)
    flagged = select(offer.c.flag, func.count()).where(
        offer.c.id.in_(ever_flagged), offer.c.flag.is_not(None), ~offer.c.gone
    )
    if flags := connection.execute(flagged.group_by(offer.c.flag).order_by(offer.c.flag)).all():
        return "flagged", "; ".join(f"{count:,} of its prices {FLAGS[flag]}" for flag, count in flags)
    query = select(page.c.address_key, page.c.products, page.c.failure, page.c.drifted).order_by(page.c.at)
    visit = connection.execute(query.where(page.c.company_id == company_id, page.c.at >= last - SAME_VISIT)).all()
    latest = list({one.address_key: one for one in visit}.values())
    failures = [one.failure for one in latest if one.failure]
    if 2 * len(failures) >= len(latest):
        cause = _FAILURES.get(failures[-1], failures[-1])
        if len(latest) == 1:
            return "failing", f"the last look's only page was {cause}"
        return "failing", f"{len(failures):,} of the last look's {len(latest):,} pages failed; the latest was {cause}"
    if not any(one.products for one in latest):
        return "failing" if offers else "empty", "the last look found no products"
    if any(one.drifted for one in latest):
        return "drifted", "its layout changed; check a few prices"
    if crawl and crawl.status == "partial" and crawl.active_at >= last:
        return "partial", crawl.message or "the last crawl missed some pages"
    if (age := datetime.now(UTC) - last) > STALE:
        return "stale", f"last seen {age.days:,} days ago"
    return "ok", None
