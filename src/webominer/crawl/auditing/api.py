"""Audits as programs see them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AsyncExitStack
from functools import partial
from threading import Event
from typing import Any

from sqlalchemy import Connection, func, select

from webominer import addresses
from webominer.crawl.auditing.auditor import Auditor
from webominer.crawl.auditing.templates import Template, audit_rows, templates_of
from webominer.crawl.jobs import Job, job_again
from webominer.crawl.opening import WarehouseLike, opened
from webominer.crawl.options import CrawlOptions
from webominer.crawl.page_reading import Extractors
from webominer.crawl.runner import Fetchers, side_by_side
from webominer.crawl.target import Target, stored_targets
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.credentials import require_one_site
from webominer.fetch.event_loop import run_blocking
from webominer.fetch.rendering import Renderer
from webominer.fetch.sites import parse_address
from webominer.output.rows import Rows
from webominer.warehouse import shops as shop_table
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import company
from webominer.warehouse.schema.crawl import audit as audit_log


def audit(
    warehouse: WarehouseLike, shops: str | Iterable[str] = (), *, stop: Event | None = None, **options: Any
) -> Rows:
    """Check a few cards of each template against their product pages now, and act on the answer.

    With no `shops`, all crawled shops are audited. `options` replace the stored ones, as in `refresh`.
    """
    CrawlOptions.of(**options)
    names = [shops] if isinstance(shops, str) else list(shops)
    with opened(warehouse, create=False) as store:
        with store._read() as connection:
            targets = stored_targets(connection)
            ids = [shop_table.require(connection, name) for name in names] or [each.company_id for each in targets]
            audits_of = _Audits(store._database, options)
            for company_id in dict.fromkeys(ids):
                audits_of.plan(connection, company_id, [each for each in targets if each.company_id == company_id])
        if not ids:
            audits_of.warnings.append("No shop has been crawled. To audit a shop whose pages were loaded, name it.")
        run_blocking(audits_of.run(stop))
        store._catch_up()
        with store._read() as connection:
            rows = audit_rows(connection, audit_log.c.id.in_(audits_of.logged))
    return Rows(sorted(rows, key=lambda row: (row["shop"], -row["cards"])), rows.columns, warnings=audits_of.warnings)


def audits(warehouse: WarehouseLike, shop: str | None = None, *, latest: bool = True, limit: int | None = None) -> Rows:
    """The stored audits, newest first: each template's latest, or all of them."""
    newest = select(func.max(audit_log.c.id)).group_by(audit_log.c.company_id, audit_log.c.template)
    with opened(warehouse, create=False) as store, store._read() as connection:
        conditions = [] if shop is None else [audit_log.c.company_id == shop_table.require(connection, shop)]
        return audit_rows(connection, *conditions, *[audit_log.c.id.in_(newest)] * latest, limit=limit)


class _Audits:
    def __init__(self, database: Database, options: dict[str, Any]) -> None:
        self.logged: list[int] = []
        self.warnings: list[str] = []
        self._database = database
        self._options = options
        self._plans = defaultdict[str, list[tuple[int, Job, bool | None, Template]]](list)

    def plan(self, connection: Connection, company_id: int, targets: list[Target]) -> None:
        """A template is fetched with the options of the crawl that is nearest to its list."""
        name = connection.execute(select(company.c.name).where(company.c.id == company_id)).scalar_one()
        templates = [each for each in templates_of(connection, company_id) if parse_address(each.pages[0][1])]
        if not templates:
            self.warnings.append(f"{name}: there is nothing to audit, since no stored list has priced cards with links")
        for template in templates:
            url = template.pages[0][1]
            near = [each for each in targets if addresses.host(each.landed_url or each.url) == addresses.host(url)]
            target = max(near, key=lambda each: (url.startswith(each.url), len(each.url)), default=None)
            try:
                job = (
                    job_again(connection, target, self._options)
                    if target
                    else Job(url, name, CrawlOptions.of(**self._options))
                )
            except WebominerError as error:
                self.warnings.append(f"{name}: {error}")
            else:
                self._plans[addresses.host(url)].append((company_id, job, target.public if target else None, template))
        urls = (job.url for plans in self._plans.values() for _, job, _, _ in plans)
        require_one_site(urls, self._options, "name that shop")

    async def run(self, stop: Event | None) -> None:
        renderer = Renderer()
        try:
            with Extractors(1) as extractors:
                await side_by_side([partial(self._host, host, renderer, extractors) for host in self._plans], stop)
        finally:
            await renderer.close()

    async def _host(self, host: str, renderer: Renderer, extractors: Extractors) -> None:
        async with AsyncExitStack() as stack:
            fetchers = Fetchers(stack)
            for company_id, job, public, template in self._plans[host]:
                with self._database.read() as connection:
                    name, settings = next(
                        iter(shop_table.shop_settings(connection, [company_id], proposed=True).items())
                    )
                visitor = Visitor(
                    name, settings, job.options, await fetchers.for_job(job, public), renderer, extractors
                )
                auditor = Auditor(self._database, company_id, visitor)
                if row := await auditor.audit(template, math.inf, fetches_lists=True):
                    self.logged.append(row["id"])
