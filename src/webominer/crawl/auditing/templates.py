"""A shop's templates as the warehouse knows them, and the log of their audits."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, func, select

from webominer.crawl.auditing.verdict import Verdict
from webominer.output.rows import Rows
from webominer.warehouse.schema.core import company, observation, offer, page, page_body
from webominer.warehouse.schema.crawl import audit, crawl_page
from webominer.warehouse.schema.history import reading_method

_COLUMNS = "template verdict cards checked agreed corrected slot note url at checks".split()
_RETRY_AFTER = timedelta(days=7)
_PAGES = 2


class Template(NamedTuple):
    key: str
    cards: int
    pages: list[tuple[int, str]]
    """The ids and addresses of the kept lists to take a sample from."""
    has_drifted: bool
    doubtful_urls: frozenset[str]


def templates_of(connection: Connection, company_id: int, target_id: int | None = None) -> list[Template]:
    """Those of the shop's current offers, or only those on the pages of one address's crawl. The largest is first."""
    seen, method = observation.c, reading_method.c
    doubt = func.max(case((offer.c.flag == "doubtful", offer.c.url))).label("doubt")
    of_page = method.template, page.c.id, page.c.url, page.c.drifted
    query = (
        select(*of_page, func.count().label("cards"), func.max(method.amounts).label("amounts"), doubt)
        .select_from(page_body.join(page).join(observation).join(offer, offer.c.id == seen.offer_id))
        .join(reading_method, (method.company_id == company_id) & (method.key == seen.method_key))
        .where(page_body.c.company_id == company_id, page.c.kind == "list", page.c.url.is_not(None))
        .where(method.template != "", ~offer.c.gone, offer.c.url.is_not(None), seen.price.is_not(None))
        .group_by(*of_page)
    )
    if target_id is not None:
        query = query.where(page.c.id.in_(select(crawl_page.c.page_id).where(crawl_page.c.target_id == target_id)))
    by_template = defaultdict(list)
    for row in connection.execute(query):
        by_template[row.template].append(row)
    found = []
    for key, rows in by_template.items():
        rows.sort(key=lambda row: (not row.doubt, not row.drifted, -row.amounts, -row.cards, row.url))
        pages = [(row.id, row.url) for row in rows[: 1 if rows[0].cards > 5 else _PAGES]]
        doubts = frozenset(row.doubt for row in rows if row.doubt)
        found.append(Template(key, sum(row.cards for row in rows), pages, any(row.drifted for row in rows), doubts))
    return sorted(found, key=lambda template: (-template.cards, template.key))


def due(connection: Connection, company_id: int, templates: list[Template], since: datetime) -> list[Template]:
    """Those that a crawl begun at `since` should audit."""
    query = select(audit.c.template, audit.c.verdict, audit.c.at).where(audit.c.company_id == company_id)
    latest = {row.template: row for row in connection.execute(query.order_by(audit.c.id))}

    def is_due(template: Template) -> bool:
        last = latest.get(template.key)
        if last is None or last.at >= since:
            return last is None
        is_old = last.verdict == Verdict.UNVERIFIED and datetime.now(UTC) - last.at > _RETRY_AFTER
        return is_old or last.verdict == Verdict.FAILED or template.has_drifted or bool(template.doubtful_urls)

    return list(filter(is_due, templates))


def audit_rows(connection: Connection, *conditions: Any, limit: int | None = None) -> Rows:
    query = select(company.c.name.label("shop"), *audit.c[*_COLUMNS]).select_from(audit.join(company))
    rows = connection.execute(query.where(*conditions).order_by(audit.c.at.desc(), audit.c.id.desc()).limit(limit))
    return Rows(map(dict, rows.mappings()), rows.keys())
