"""Linking tracked products of rivals to the user's own offers, by the SKUs that came with their addresses."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection, select, update

from webominer import addresses
from webominer.api.warehouse import Warehouse
from webominer.crawl.discovery.scope import PRODUCT
from webominer.crawl.jobs import Job
from webominer.crawl.own_pages import tracked_offer
from webominer.crawl.report import CrawlReport
from webominer.crawl.target import stored_targets
from webominer.errors import UsageError
from webominer.fetch.sites import start_address
from webominer.warehouse import rows, shops
from webominer.warehouse.schema.core import company, offer
from webominer.warehouse.schema.crawl import crawl_target

_NO_SUCH_SKU = "your catalogue has no offer with that SKU; load it"


def with_skus(store: Warehouse, jobs: list[Job], pairs: Iterable[tuple[str, str]], own_shop: str | None) -> list[Job]:
    """Give each job the links to make. A link that cannot be made today waits for a later refresh."""
    skus = defaultdict[str, list[str]](list)
    for sku, url in pairs:
        skus[addresses.page_address(start_address(url))].append(str(sku))
    if not skus:
        return jobs
    with store._read() as connection:
        hosts = {addresses.shop_name(job.url) for job in jobs}
        every_sku = {sku for each in skus.values() for sku in each}
        owner = shops.require(connection, own_shop) if own_shop else _owner(connection, every_sku, hosts)
    wanted = (skus.get(addresses.page_address(job.url)) for job in jobs)
    return [
        replace(job, links={"company_id": owner, "skus": own} if own else None)
        for job, own in zip(jobs, wanted, strict=True)
    ]


def link_waiting(store: Warehouse, reports: Sequence[CrawlReport]) -> list[CrawlReport]:
    """Make the links that wait at these reports' addresses, and say in each report what became of them."""
    position = {(report.shop, report.url): at for at, report in enumerate(reports)}
    linked, warnings, wanted = defaultdict(list), defaultdict(list), []
    with store._read() as connection:
        targets = stored_targets(connection, crawl_target.c.links.is_not(None))
        waiting = [target for target in targets if (target.shop, target.url) in position]
        if not waiting:
            return list(reports)
        every_sku = {sku for each in waiting for sku in (each.links or {})["skus"]}
        guess = _owner(connection, every_sku, {addresses.shop_name(each.url) for each in waiting}, is_strict=False)
        query = select(offer.c.company_id, offer.c.sku, offer.c.id, company.c.name).join(company)
        found = rows.where_in(connection, query.order_by(~offer.c.gone), offer.c.sku, every_sku)
        own_offers = {(row.company_id, row.sku): row for row in found}
        left = {}
        for target in waiting:
            assert target.links
            at, rival = position[target.shop, target.url], tracked_offer(connection, target)
            unlinked = []
            for sku in target.links["skus"]:
                own = own_offers.get((target.links["company_id"] or guess, sku))
                if own and rival and target.scope == PRODUCT:
                    wanted += [(own.id, rival.id)] * (own.id != rival.id)
                    linked[at].append(f"{own.name}:{sku}")
                    continue
                unlinked.append(sku)
                cause = "no single product was read there" if own else _NO_SUCH_SKU
                warnings[at].append(f"{target.url} is not linked to SKU {sku} yet: {cause}")
            left[target.id] = target.links | {"skus": unlinked} if unlinked else None
    if wanted:
        store.link_pairs(wanted)
    with store._write() as connection:
        for target_id, links in left.items():
            connection.execute(update(crawl_target).where(crawl_target.c.id == target_id).values(links=links))
    return [
        replace(each, linked=tuple(linked[at]), warnings=(*each.warnings, *warnings[at]))
        for at, each in enumerate(reports)
    ]


def _owner(
    connection: Connection, skus: Collection[str], rival_hosts: Collection[str], is_strict: bool = True
) -> int | None:
    """The shop that has most of these SKUs. A rival may happen to use some of them too."""
    query = select(company.c.id, company.c.name, company.c.host, offer.c.sku).join(offer).distinct()
    found = rows.where_in(connection, query, offer.c.sku, skus)
    counts = Counter((row.id, row.name) for row in found if row.host not in rival_hosts)
    best = [shop for shop, count in counts.items() if count == max(counts.values())]
    if len(best) > 1 and is_strict:
        raise UsageError(f"{best[0][1]} and {best[1][1]} both have these SKUs; name yours with --own-shop")
    return int(best[0][0]) if len(best) == 1 else None
