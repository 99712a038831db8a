"""Shops: adding one, following its crawl, its failures and its schema."""

from dataclasses import asdict
from datetime import datetime

from pydantic import Field

from webominer import crawl
from webominer.errors import UsageError
from webominer.warehouse.shops import checked_name
from webominer.web.routing import Answer, Input, NotFound, Routes
from webominer.web.shapes import Done, Shape, Shop, StoredPage
from webominer.web.site import Site

LISTED_PAGES = 10
LISTED_PATHS = 3
LISTED_FAILURES = 200

routes = Routes("Shops")


class Crawl(Shape):
    shop: str
    url: str
    status: str = Field(description="running, done, partial, failed or stopped.")
    pages: int
    queued: int
    products: int
    changes: int
    failures: int
    kept_pages: int = Field(description="Pages that a resumed crawl did not fetch again, so their prices are older.")
    warnings: list[str]
    started_at: datetime | None
    finished_at: datetime | None
    job: str | None = Field(description="What stops it, while this server is running it.")


class Shops(Shape):
    shops: list[Shop]
    crawls: list[Crawl] = Field(description="The latest crawl of each address, the newest first.")
    errors: list[str] = Field(description="Why crawls that this server started broke off.")
    is_crawling: bool
    every: str | None = Field(description="How often this server refreshes the shops.")


@routes.view("/shops", "shops.html", Shops)
def shops(site: Site, query: Input) -> Answer:
    """Every shop with its health, and the progress of crawls."""
    return {**crawling(site), "shops": list(site.shops()), "every": site.schedule.every}


class WhichShop(Input):
    name: str


class FailedPage(Shape):
    url: str
    kind: str
    reason: str


class Role(Shape):
    role: str
    cardinality: str
    share: float


class RolePath(Shape):
    path: str = Field(description="Roles, in the order in which a card has them.")
    share: float


class ShopDetails(Shape):
    shop: Shop
    crawls: list[Crawl]
    failures: list[FailedPage] = Field(description=f"Of the latest crawls; {LISTED_FAILURES} at most.")
    roles: list[Role] = Field(description="The schema that its pages follow.")
    paths: list[RolePath] = Field(description=f"The {LISTED_PATHS} commonest.")
    pages: list[StoredPage]
    corrections: str | None = Field(description="The text of its corrections file.")


@routes.view("/shop", "shop.html", ShopDetails)
def shop(site: Site, query: WhichShop) -> Answer:
    """One shop: its crawls, their failures, its schema and its latest pages."""
    progress = crawling(site, query.name)
    found = next((row for row in site.shops() if row["shop"] == query.name), None)
    if found is None:
        raise NotFound(f"there is no shop called {query.name}")
    return {
        **progress,
        "shop": found,
        "failures": crawl.failures(site.warehouse, query.name)[:LISTED_FAILURES],
        "roles": site.warehouse.schema(query.name),
        "paths": site.warehouse.schema_paths(query.name)[:LISTED_PATHS],
        "corrections": site.warehouse.corrections(query.name),
        "pages": list(site.warehouse.pages(query.name, limit=LISTED_PAGES)),
    }


class NewCrawl(Input):
    url: str = Field(description="A shop's home page, a category or a product.")
    name: str | None = Field(None, description="By default, its host.")
    max_pages: int | None = Field(None, ge=1, lt=2**31)
    delay: float = Field(1.0, ge=0, le=3600, description="Seconds between requests.")
    details: bool = Field(False, description="Also read product pages.")
    render: bool = Field(False, description="Draw the pages in Chromium.")


class Started(Shape):
    job: str = Field(description="Its progress is in /api/shops.")


@routes.action("/shops/crawl", Started, "/shops")
def start_crawl(site: Site, given: NewCrawl) -> Answer:
    """Add a shop by its address, and crawl it in the background."""
    url, options = given.url.strip(), given.model_dump(exclude={"url", "name"}, exclude_none=True)
    site.jobs.start_crawl(url, crawl.crawl, site.warehouse, url, shop=given.name, **options)
    return {"job": url}


class Refresh(Input):
    name: str | None = Field(None, description="By default, every crawled shop.")


@routes.action("/shops/refresh", Started, "/shops")
def refresh(site: Site, given: Refresh) -> Answer:
    """Crawl again in the background."""
    job = f"refresh {given.name or 'all'}"
    site.jobs.start_crawl(job, crawl.refresh, site.warehouse, given.name or ())
    return {"job": job}


class WhichJob(Input):
    job: str


@routes.action("/shops/stop", Done, "/shops")
def stop_crawl(site: Site, given: WhichJob) -> Answer:
    """Stop a crawl. What it stored is kept, and crawling the address again resumes it."""
    job = next((job for job in site.jobs.crawls() if job.subject == given.job), None)
    if job is None:
        raise NotFound("this server has started no such crawl")
    job.stop.set()
    return {}


class NewName(WhichShop):
    new_name: str


class Renamed(Shape):
    name: str


@routes.action("/shops/rename", Renamed, "/shop?name={name}")
def rename_shop(site: Site, given: NewName) -> Answer:
    """Rename a shop."""
    site.warehouse.rename_shop(given.name, given.new_name)
    return {"name": checked_name(given.new_name)}


class NewPlace(WhichShop):
    place: str | None = Field(None, description="Such as Toronto or 43.65,-79.38. Without it, the place is forgotten.")


@routes.action("/shops/locate", Renamed, "/shop?name={name}")
def locate_shop(site: Site, given: NewPlace) -> Answer:
    """Set a shop's place, for searches near one."""
    found = site.warehouse.locate_shop(given.name, given.place)
    notice = f"{given.name} is in {found}." if found else f"{given.name} has no place now."
    return {"name": given.name, "notice": notice}


@routes.action("/shops/remove", Done, "/shops")
def remove_shop(site: Site, given: WhichShop) -> Answer:
    """Remove a shop with its offers and their history. This cannot be undone."""
    if any(report["job"] for report in crawling(site, given.name)["crawls"]):
        raise UsageError(f"{given.name} is being crawled: stop that first")
    site.warehouse.remove_shop(given.name)
    return {}


def crawling(site: Site, name: str | None = None) -> Answer:
    # Jobs are read before the warehouse, so that a page which says "finished" shows all that was stored.
    running = [job for job in site.jobs.crawls() if not job.outcome.done()]
    reports = {report.url: asdict(report) | {"job": None} for report in crawl.crawls(site.warehouse)}
    for job in running:
        reports |= {url: asdict(report) | {"job": job.subject} for url, report in job.reports.items()}
    crawls = [report for report in reports.values() if name in (None, report["shop"])]
    crawls.sort(key=lambda report: (report["status"] == "running", str(report["started_at"])), reverse=True)
    return {
        "crawls": crawls,
        "errors": [error for job in site.jobs.crawls() for error in job.errors()],
        "is_crawling": bool(running) or any(report["status"] == "running" for report in crawls),
    }
