"""A crawled address, with the state of its latest crawl."""

import re
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, insert, select

from webominer.addresses import page_address, same_page, shop_name
from webominer.crawl.report import CrawlReport
from webominer.warehouse import shops
from webominer.warehouse.schema.core import company
from webominer.warehouse.schema.crawl import COUNTS, crawl_target

RESUMABLE_FOR = timedelta(hours=12)
"""After that, the pages that a crawl had read are too old to count as today's."""


@dataclass(kw_only=True)
class Target:
    """A row of `crawl_target`, and its shop's name."""

    id: int = 0
    company_id: int
    shop: str
    url: str
    options: dict[str, Any]
    scope: str | None = None
    landed_url: str | None = None
    public: bool | None = None
    edition: str | None = None
    """The locale folder, language and currency of the first list that was found."""
    links: dict[str, Any] | None = None
    """The `skus` of the user's own shop, `company_id`, that still wait to be linked to the address's product."""
    started_at: datetime
    active_at: datetime
    finished_at: datetime | None = None
    status: str = "running"
    message: str | None = None
    warnings: list[str] = field(default_factory=list)
    pages: int = 0
    requests: int = 0
    products: int = 0
    changes: int = 0
    failures: int = 0
    dead_links: int = 0
    kept_pages: int = 0
    mirror_file: str | None = None
    mirror_size: int = 0

    def row(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name not in ("id", "shop")}

    def report(self, queued: int = 0) -> CrawlReport:
        return CrawlReport(
            shop=self.shop,
            url=self.url,
            status=self.status,
            queued=queued,
            warnings=tuple(self.warnings),
            started_at=self.started_at,
            finished_at=self.finished_at,
            **{name: getattr(self, name) for name in COUNTS},
        )


def stored_targets(connection: Connection, *conditions: Any) -> list[Target]:
    query = select(crawl_target, company.c.name.label("shop")).join(company).where(*conditions)
    return [Target(**row) for row in connection.execute(query.order_by(company.c.name, crawl_target.c.id)).mappings()]


def find_target(connection: Connection, url: str, shop: str | None) -> Target | None:
    """The one at this address, however it is spelled."""
    # Every spelling holds the same words, so thousands of tracked products need not be compared one by one.
    words = sorted(set(re.findall("[A-Za-z0-9]+", page_address(url))), key=len)[-8:]
    known = select(crawl_target.c.id, crawl_target.c.url).where(*map(crawl_target.c.url.icontains, words))
    ids = [row.id for row in connection.execute(known) if same_page(row.url, url)]
    conditions = [crawl_target.c.company_id == shops.find(connection, shop)] if shop else []
    return next(iter(stored_targets(connection, crawl_target.c.id.in_(ids), *conditions)), None)


def add_target(connection: Connection, url: str, shop: str | None) -> Target:
    company_id = shops.find_or_add(connection, shop or shop_name(url), url)
    name = shops.get(connection, company_id).name
    now = datetime.now(UTC)
    target = Target(company_id=company_id, shop=name, url=url, options={}, started_at=now, active_at=now)
    target.id = connection.execute(insert(crawl_target).values(target.row()).returning(crawl_target.c.id)).scalar_one()
    return target
