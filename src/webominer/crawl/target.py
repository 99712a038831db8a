"""A crawled address, with the state of its latest crawl."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from webominer.crawl.report import CrawlReport
from webominer.warehouse.schema.crawl import COUNTS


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
    misses: int = 0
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
    mirror_file: str | None = None
    mirror_size: int = 0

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
