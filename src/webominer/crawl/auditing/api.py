"""Audits as programs see them."""

import math
from collections.abc import Iterable
from threading import Event
from typing import Any

from sqlalchemy import Connection, func, select

from webominer import addresses
from webominer.crawl.auditing.auditor import Auditor
from webominer.crawl.auditing.templates import Template, audit_rows, templates_of
from webominer.crawl.jobs import Job, job_again
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.options import CrawlOptions
from webominer.crawl.runner import work_off
from webominer.crawl.target import stored_targets
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.credentials import require_one_site
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.sites import parse_address
from webominer.output.rows import Rows
from webominer.warehouse import shops as shop_table
from webominer.warehouse.schema.crawl import audit as audit_log
from webominer.warehouse.schema.crawl import crawl_target


def audit(
    warehouse: WarehouseLike, shops: str | Iterable[str] = (), *, stop: Event | None = None, **options: Any
) -> Rows:
    """Check a few cards of each template against their product pages now, and act on the answer.

    With no `shops`, all crawled shops are audited. `options` replace the stored ones, as in `refresh`.
    """
    CrawlOptions.of(**options)
    names = [shops] if isinstance(shops, str) else list(shops)
    plans: dict[Job, tuple[int, Template]] = {}
    logged, warnings = list[int](), list[str]()

    async def audit_template(job: Job, visitor: Visitor) -> None:
        company_id, template = plans[job]
        with store._read() as connection:
            visitor.shop = shop_table.get(connection, company_id).name
            visitor.settings = shop_table.shop_settings(connection, [company_id], proposed=True)[visitor.shop]
        if row := await Auditor(store._database, company_id, visitor).audit(template, math.inf, fetches_lists=True):
            logged.append(row["id"])

    with opened(warehouse, create=False) as store:
        with store._read() as connection:
            ids = [shop_table.require(connection, name) for name in names]
            if not (ids := ids or [target.company_id for target in stored_targets(connection)]):
                warnings.append("No shop has been crawled. To audit a shop whose pages were loaded, name it.")
            for company_id in dict.fromkeys(ids):
                plans |= _plans(connection, company_id, options, warnings)
        require_one_site((job.url for job in plans), options, "name that shop")
        run_blocking(work_off(list(plans), audit_template, 1, stop))
        store._catch_up()
        with store._read() as connection:
            rows = audit_rows(connection, audit_log.c.id.in_(logged))
    return Rows(sorted(rows, key=lambda row: (row["shop"], -row["cards"])), rows.columns, warnings=warnings)


def audits(warehouse: WarehouseLike, shop: str | None = None, *, latest: bool = True, limit: int | None = None) -> Rows:
    """The stored audits, newest first: each template's latest, or all of them."""
    newest = select(func.max(audit_log.c.id)).group_by(audit_log.c.company_id, audit_log.c.template)
    with opened(warehouse, create=False) as store, store._read() as connection:
        conditions = [] if shop is None else [audit_log.c.company_id == shop_table.require(connection, shop)]
        return audit_rows(connection, *conditions, *[audit_log.c.id.in_(newest)] * latest, limit=limit)


def _plans(
    connection: Connection, company_id: int, options: dict[str, Any], warnings: list[str]
) -> dict[Job, tuple[int, Template]]:
    """A job for each of the shop's templates, with the options of the crawl that is nearest to the template's list."""
    name, plans = shop_table.get(connection, company_id).name, {}
    targets = stored_targets(connection, crawl_target.c.company_id == company_id)
    templates = [each for each in templates_of(connection, company_id) if parse_address(each.pages[0][1])]
    if not templates:
        warnings.append(f"{name}: there is nothing to audit, since no stored list has priced cards with links")
    for template in templates:
        url = template.pages[0][1]
        near = [each for each in targets if addresses.host(each.landed_url or each.url) == addresses.host(url)]
        target = max(near, key=lambda each: (url.startswith(each.url), len(each.url)), default=None)
        try:
            job = job_again(connection, target, options) if target else Job(url, name, CrawlOptions.of(**options))
            plans[job] = company_id, template
        except WebominerError as error:
            warnings.append(f"{name}: {error}")
    return plans
