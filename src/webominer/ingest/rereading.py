"""Reading a shop's kept pages again, after an upgrade, a correction or an audit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from webominer.addresses.listings import SHOPIFY_FEED
from webominer.errors import WebominerError
from webominer.fetch.responses import snapshot_of
from webominer.fetch.warc_records import read_records
from webominer.ingest.extraction import Extractor
from webominer.ingest.kept_pages import kept_pages
from webominer.ingest.loader import Loader
from webominer.ingest.report import LoadReport
from webominer.ingest.wrappers import pin_slot
from webominer.sources.snapshot import Snapshot
from webominer.warehouse import rows, shops
from webominer.warehouse.crawl_files import folder_name, mirror_folder
from webominer.warehouse.database import Database
from webominer.warehouse.identity.cards import Sign
from webominer.warehouse.keys import digest
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company, page, page_body

PREVIEW_COLUMNS = ("page_id", "page_url", "url", "title", "field", "before", "after")
_PREVIEWED = ("title", "price", "currency", "old_price", "availability", "image", "brand", "sku", "shipping")


def reread(
    database: Database,
    company_id: int,
    pin: tuple[str, str, str] | None = None,
    workers: int | None = None,
) -> LoadReport:
    """Replace what the shop's mirror and kept pages said, and mend the history. No look is judged anew.

    `pin` is a template, a role and the slot that the shop's wrapper is to use for it from now on.
    """
    if pin:
        with database.write(shared=True) as connection:
            pin_slot(connection, company_id, *pin)
    extractor = _extractor(database, company_id)
    mirrored: set[int] = set()

    def snapshots() -> Iterator[Snapshot | PageRecord]:
        yield from _mirrored(database, company_id, mirrored)
        with database.read() as connection:
            kept = connection.scalars(select(page_body.c.page_id).where(page_body.c.company_id == company_id)).all()
        for chunk in rows.chunks(sorted(set(kept) - mirrored)):
            yield from kept_pages(database.read, page.c.id.in_(chunk))

    pages = extractor.map((one for one in snapshots() if not is_fitted_feed(one.url)), workers)
    return Loader(database, extractor, again=True, workers=workers, judges_looks=False).store(pages)


def is_fitted_feed(url: str | None) -> bool:
    """A crawl fits this feed to the shop's pages, which give its currency. Read again by itself, it would lose that."""
    return f"/{SHOPIFY_FEED}" in (url or "")


def _mirrored(database: Database, company_id: int, page_ids: set[int]) -> Iterator[Snapshot]:
    """The mirror's copies of stored pages, oldest first. Their ids are added to `page_ids`."""
    with database.read() as connection:
        shop = connection.execute(select(company).where(company.c.id == company_id)).one()
        query = select(page.c.digest, page.c.at, page.c.id).where(page.c.company_id == company_id)
        stored = {(row.digest, row.at): row.id for row in connection.execute(query)}
    for path in sorted((mirror_folder(database) / folder_name(shop.first_name or shop.name)).glob("*.warc.gz")):
        with path.open("rb") as file:
            for response in filter(None, (record.response for record in read_records(file))):
                if page_id := stored.get((digest(response.body), response.at)):
                    page_ids.add(page_id)
                    yield snapshot_of(response)


def preview(database: Database, company_id: int, corrections: str | None, most_pages: int) -> Iterator[dict[str, Any]]:
    """Each value that these corrections would alter on the shop's latest pages. Nothing is stored."""
    now = _extractor(database, company_id)
    assert now.shop
    wrapper = now.settings[now.shop].wrapper
    settings = now.settings[now.shop]._replace(wrapper=wrapper and wrapper | {"selectors": {}}, corrections=corrections)
    then = replace(now, settings={now.shop: settings})
    with database.read() as connection:
        latest = select(page.c.id).where(page.c.company_id == company_id, page.c.kind != "other").join(page_body)
        page_ids = connection.scalars(latest.order_by(page.c.at.desc(), page.c.id).limit(most_pages)).all()
    for page_id in page_ids:
        for kept in kept_pages(database.read, page.c.id == page_id):
            before, after = (_by_product(extractor(kept)) for extractor in (now, then))
            for name in before | after:
                old, new = before.get(name), after.get(name)
                about = {"page_id": page_id, "page_url": kept.url, "url": (new or old).url, "title": (new or old).title}
                for field in _PREVIEWED if old and new else ("title",):
                    if (was := getattr(old, field, None)) != (will_be := getattr(new, field, None)):
                        yield about | {"field": field, "before": was, "after": will_be}


def _by_product(read: object) -> Any:
    if not isinstance(read, PageRecord):
        raise WebominerError(str(read))
    signs: list[Sign] = [showing.sign for showing in read.showings]
    urls = [sign.url_key for sign in signs]
    is_unique = None not in urls and len(set(urls)) == len(urls)
    return dict(zip(urls if is_unique else range(len(urls)), read.products, strict=True))


def _extractor(database: Database, company_id: int) -> Extractor:
    with database.read() as connection:
        name = connection.execute(select(company.c.name).where(company.c.id == company_id)).scalar_one()
        return Extractor(shops.shop_settings(connection, [company_id], proposed=True), name)
