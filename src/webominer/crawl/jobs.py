"""From a call of `crawl` or `refresh` to the addresses to work on, each with its own options and secrets."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection
from yarl import URL

from webominer.crawl import stored_options
from webominer.crawl.entries import address_key
from webominer.crawl.options import CrawlOptions
from webominer.crawl.target import Target, find_target, stored_targets
from webominer.errors import UsageError
from webominer.fetch.credentials import PROXY_HEADER, hide_keys, public_headers, require_one_site, secret_names
from webominer.fetch.rendering import require_browser
from webominer.fetch.sites import start_address
from webominer.warehouse.database import Database
from webominer.warehouse.secrets import SecretStore
from webominer.warehouse.shops import checked_name


@dataclass(frozen=True, eq=False)
class Job:
    """It holds its secrets in memory, so a cluster's worker needs no secrets store."""

    url: str
    shop: str | None
    options: CrawlOptions
    restart: bool = False
    stored: dict[str, Any] | None = None
    """The options for later refreshes. None leaves those that the address has."""
    target_id: int | None = None
    links: dict[str, Any] | None = None
    public: bool | None = None
    """These two are as in `Target`."""


def new_jobs(urls: str | Iterable[str], shop: str | None, restart: bool, given: dict[str, Any]) -> list[Job]:
    options = CrawlOptions.of(**given)
    starts = {address_key(url): url for url in map(start_address, [urls] if isinstance(urls, str) else urls)}
    if not starts:
        raise UsageError("name a shop's address, such as https://shop.example/")
    require_one_site(starts.values(), given)
    if options.render:
        require_browser()
    return [Job(url, None if shop is None else checked_name(shop), options, restart) for url in starts.values()]


@contextmanager
def with_stored_options(database: Database, jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Put the jobs' secrets into the store. Afterwards, delete those that no address refers to any more."""
    references: set[str] = set()
    ready = []
    with database.read() as connection:
        secrets = SecretStore(connection)
        for job in (_without_keys(connection, job) for job in jobs):
            earlier = target.options if (target := find_target(connection, job.url, job.shop)) else {}
            stored = stored_options.to_store(job.url, job.options, secrets, earlier)
            references.update(options["secret"] for options in (earlier, stored) if "secret" in options)
            ready.append(replace(job, stored=stored, public=target.public if target else None))
    try:
        yield ready
    finally:
        if references:
            with database.read() as connection:
                secrets.delete(*references - {target.options.get("secret") for target in stored_targets(connection)})


def _without_keys(connection: Connection, job: Job) -> Job:
    url, keys = hide_keys(job.url)
    if not keys or find_target(connection, job.url, job.shop):  # its history hangs on the address that it has
        return job
    fetching = replace(job.options.fetching, _address_keys=keys)
    return replace(job, url=url, options=replace(job.options, fetching=fetching))


def overrides_for(targets: Sequence[Target], given: dict[str, Any], are_named: bool) -> list[dict[str, Any]]:
    """The options of a refresh, for each target. A secret goes only to the one origin that it can be meant for."""
    CrawlOptions.of(**given)
    names = secret_names(given) - {PROXY_HEADER}
    meant = {URL(target.url).origin() for target in targets if names & set(target.options.get("withheld", ()))}
    urls = [str(origin) for origin in meant] or [target.url for target in targets]
    require_one_site(urls, given, "crawl that address with it, and it is kept" if are_named else "name that shop")
    headers = given.get("headers", {})
    for_all = public_headers(headers) | {name: text for name, text in headers.items() if name.lower() == PROXY_HEADER}
    for_others = given | {"headers": for_all, "cookies": {}} if meant else given
    return [given if URL(target.url).origin() in meant else for_others for target in targets]


def job_again(connection: Connection, target: Target, overrides: dict[str, Any], restart: bool = False) -> Job:
    options = stored_options.restore(target.url, target.options, SecretStore(connection), overrides)
    if options.render:
        require_browser()
    changed = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(options).items()}
    is_same = stored_options.reads_same_pages(target.options, target.options | changed) and not overrides.get("cookies")
    return Job(target.url, target.shop, options, restart or not is_same, target_id=target.id, public=target.public)
