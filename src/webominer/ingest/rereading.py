"""Reading a shop's kept pages again, after an upgrade, a correction or an audit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import select

from webominer.errors import WebominerError
from webominer.fetch.responses import snapshot_of
from webominer.fetch.warc_records import read_records
from webominer.ingest.extraction import Extractor, Waiting
from webominer.ingest.kept_pages import kept_pages
from webominer.ingest.loader import Loader
from webominer.ingest.report import LoadReport
from webominer.ingest.wrappers import pin_slot
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse import rows, shops
from webominer.warehouse.crawl_files import shop_folder
from webominer.warehouse.database import Database
from webominer.warehouse.keys import digest
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import page, page_body

Sizes = Mapping[Path, int]
"""Files of the mirror, oldest first, each with the size up to which it should be whole."""
PREVIEW_COLUMNS = ("page_id", "page_url", "url", "title", "field", "before", "after")
_PREVIEWED = ("title", "price", "currency", "old_price", "availability", "image", "brand", "sku", "shipping")


def reread(
    database: Database, company_id: int, pin: tuple[str, str, str] | None = None, workers: int | None = None
) -> LoadReport:
    """Replace what the shop's mirror and kept pages said, and mend the history. No look is judged anew.

    `pin` is a template, a role and the slot that the shop's wrapper is to use for it from now on.
    """
    if pin:
        with database.write(shared=True) as connection:
            pin_slot(connection, company_id, *pin)
    files = dict.fromkeys(sorted(shop_folder(database, company_id).glob("*.warc.gz")), 0)

    def snapshots() -> Iterator[Waiting]:
        mirrored: set[int] = set()
        yield from _mirrored(database, company_id, files, mirrored)
        with database.read() as connection:
            kept = connection.scalars(select(page_body.c.page_id).where(page_body.c.company_id == company_id)).all()
        for chunk in rows.chunks(sorted(set(kept) - mirrored)):
            yield from kept_pages(database.read, page.c.id.in_(chunk))

    extractor = _extractor(database, company_id)
    loader = Loader(database, extractor, again=True, workers=workers, judges_looks=False)
    return loader.store(extractor.map(snapshots(), workers))


def reread_mirror(database: Database, files: Mapping[int, Sizes], workers: int | None) -> LoadReport:
    """As `reread`, for some of the mirror's files, which are given by shop."""
    pages = (
        record
        for company_id, of_shop in files.items()
        for record in _extractor(database, company_id).map(_mirrored(database, company_id, of_shop, set()), workers)
    )
    return Loader(database, Extractor(), again=True, workers=workers, judges_looks=False).store(pages)


def _mirrored(database: Database, company_id: int, files: Sizes, page_ids: set[int]) -> Iterator[Snapshot | Unreadable]:
    """The mirror's copies of stored pages. Their ids are added to `page_ids`."""
    with database.read() as connection:
        query = select(page.c.digest, page.c.at, page.c.id).where(page.c.company_id == company_id)
        stored = {(row.digest, row.at): row.id for row in connection.execute(query)}
    for path, size in files.items():
        end = 0
        with path.open("rb") as file:
            for record in read_records(file):
                response, end = record.response, record.end
                if response and (page_id := stored.get((digest(response.body), response.at))):
                    page_ids.add(page_id)
                    yield snapshot_of(response)
        if end < size:
            yield Unreadable(str(path), f"it is damaged from byte {end} on")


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
    urls = [showing.sign.url_key for showing in read.showings]
    is_unique = None not in urls and len(set(urls)) == len(urls)
    return dict(zip(urls if is_unique else range(len(urls)), read.products, strict=True))


def _extractor(database: Database, company_id: int) -> Extractor:
    with database.read() as connection:
        name = shops.get(connection, company_id).name
        return Extractor(shops.shop_settings(connection, [company_id], proposed=True), name)
