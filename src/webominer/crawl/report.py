"""How a crawl is going, or how it went."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class CrawlReport:
    shop: str
    url: str
    status: str = "running"
    """Then "done"; "partial" if some pages failed; "failed" if no product was read; "stopped" if it can be resumed."""
    pages: int = 0
    queued: int = 0
    requests: int = 0
    """With robots.txt, sitemaps, audits, redirects and retries."""
    products: int = 0
    changes: int = 0
    """New, gone, back, repriced and restocked offers."""
    failures: int = 0
    dead_links: int = 0
    """Pages that the shop links to and does not have. They are not failures."""
    kept_pages: int = 0
    """Of `pages`, those that a stopped crawl had read, and that were not fetched again."""
    linked: tuple[str, ...] = ()
    """The user's own offers, as SHOP:SKU, that this run has linked to the address's product."""
    warnings: tuple[str, ...] = ()
    started_at: datetime | None = None
    finished_at: datetime | None = None

    @property
    def ok(self) -> bool:
        return self.status == "done"


def refusal(shop: str, url: str, reason: str) -> CrawlReport:
    """For a crawl that could not start."""
    return CrawlReport(shop=shop, url=url, status="failed", warnings=(reason,))
